// Lays out a command's reply, which dsh can store only as plain text. Its first line is a summary.
import { Fragment } from 'react'
import { openFromChat } from '../navigation.js'
import { Diff, splitLines } from '../shared/Lines.jsx'
import { InlineLink } from '../shared/Row.jsx'

/** Captures a unified diff, the lines of a usage text, or a paragraph that starts with `key=value`. */
const BLOCK_PATTERN =
  /^((?:@@ -[\d,]+ \+[\d,]+ @@\n(?:[ +-].*\n)+)+|(?:\/(?:memory|prolong)\b.* {2}.*\n)+|file=.*\n(?:.+\n)*)/m
/** Captures a note's virtual path or a session id, with an optional line number, unless it is part of a real path. */
const REFERENCE_PATTERN =
  /(?<![\w./\\~-])((?:\/memories\/[^\s"'`，。：；（）]*\.\w+|(?:session-)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?::\d+)?)/
/** All of a session id but its first group, which is enough for the commands that take an id. */
const ID_TAIL_PATTERN = /(?:-[\da-f]{4}){3}-[\da-f]{12}/

/** @param {{ text: string, sessionId: string }} props */
export function ReplyText({ text, sessionId }) {
  return `${text.trimEnd()}\n`.split(BLOCK_PATTERN).map((block, index) => {
    if (index % 2 === 0) return block && <Prose key={index} text={block} sessionId={sessionId} />
    if (block.startsWith('@@')) return <Diff key={index} diff={block} />
    if (block.startsWith('/')) return <Usage key={index} text={block} />
    return (
      <pre key={index} className="code muted">
        {block}
      </pre>
    )
  })
}

/** @param {{ text: string, sessionId: string }} props */
function Prose({ text, sessionId }) {
  return splitLines(text).map((line, index) => {
    const quotation = /^ {2}\|(?: |$)(.*)/.exec(line)
    const className = quotation ? 'code quotation' : line.startsWith('  ') ? 'indented' : undefined
    return (
      <p key={index} className={className}>
        {quotation ? quotation[1] : linkReferences(line.replace(/^ {2}/, ''), sessionId)}
      </p>
    )
  })
}

/** @param {{ text: string }} props */
function Usage({ text }) {
  return (
    <dl>
      {splitLines(text).map((line) => {
        const [syntax, ...description] = line.split(/ {2,}/)
        return (
          <Fragment key={line}>
            <dt className="code">{syntax}</dt>
            <dd>{description.join(' ')}</dd>
          </Fragment>
        )
      })}
    </dl>
  )
}

/** @param {string} text @param {string} sessionId */
function linkReferences(text, sessionId) {
  return text.split(REFERENCE_PATTERN).map((part, index) => {
    if (index % 2 === 0) return part
    const [target, lineNumber] = part.split(':')
    const line = Number(lineNumber) || undefined
    const isNote = target.startsWith('/')
    /** @type {import('../types.js').View} */
    const view = isNote ? { kind: 'note', path: target, line } : { kind: 'session', session: target, line }
    return (
      <InlineLink key={index} onClick={() => openFromChat(view, sessionId)}>
        {isNote ? part : part.replace(ID_TAIL_PATTERN, '')}
      </InlineLink>
    )
  })
}
