// One entry of a transcript. Messages are shown, and everything else is folded into a row.
import { memo, useState } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { formatKind, formatTime } from '../shared/format.js'
import { NumberedLines } from '../shared/Lines.jsx'
import { CommandIcon, NoticeIcon, ThinkIcon } from '../shared/primitives.js'
import { Row } from '../shared/Row.jsx'
import { ErrorMessage, SmallButton } from './components.jsx'
import { useAction } from './hooks.js'

/** @import { TextExcerpt, TranscriptEntry } from '../types.js' */
/** @typedef {{ session: string, targetLine?: number }} Context */

/** How many lines one click adds to a long text. */
const LINE_STEP = 500

export const TranscriptItem = memo(
  /** @param {Context & { entry: TranscriptEntry, result?: TranscriptEntry }} props */
  function TranscriptItem({ entry, result, ...context }) {
    const { targetLine = 0 } = context
    const isTarget = [entry, result].some((part) => part && part.line <= targetLine && targetLine <= part.lastLine)
    const { exitCode, isFailure } = result ?? entry
    const status = exitCode ? t('transcript.exit', { code: exitCode }) : isFailure && t('failed')
    return (
      <div data-target={isTarget || undefined} data-kind={entry.kind}>
        {entry.kind === 'user' || entry.kind === 'assistant' ? (
          <Message {...context} entry={entry} />
        ) : (
          <Row
            icon={entry.tool || entry.kind === 'command' ? CommandIcon : NoticeIcon}
            title={entry.tool ?? formatKind(entry.kind)}
            summary={entry.summary}
            suffix={status && <span className={isFailure ? 'failure' : undefined}>{status}</span>}
            isInitiallyOpen={isTarget}
          >
            <Excerpt {...context} excerpt={entry.body} renderLines={NumberedLines} />
            {result && <Excerpt {...context} excerpt={result.body} renderLines={NumberedLines} />}
          </Row>
        )}
      </div>
    )
  },
)

/** @param {Context & { entry: TranscriptEntry }} props */
function Message({ entry: { kind, time, reasoning, body }, ...context }) {
  const { targetLine = 0 } = context
  return (
    <>
      {reasoning && (
        <Row
          icon={ThinkIcon}
          title={t('transcript.reasoning')}
          summary={reasoning.lines[0]}
          isInitiallyOpen={reasoning.startLine <= targetLine && targetLine <= reasoning.endLine}
        >
          <Excerpt {...context} excerpt={reasoning} renderLines={NumberedLines} />
        </Row>
      )}
      {kind === 'user' && <p className="hint time">{formatTime(time)}</p>}
      <Excerpt {...context} excerpt={body} renderLines={MessageLines} />
    </>
  )
}

/** @type {typeof NumberedLines} */
function MessageLines({ lines, firstLine, currentLine }) {
  return (
    <p className="message">
      {lines.map((line, index) => (
        <span key={index} aria-current={firstLine + index === currentLine || undefined}>
          {index < lines.length - 1 ? `${line}\n` : line}
        </span>
      ))}
    </p>
  )
}

/**
 * The loaded lines of a text, with buttons that load the others.
 * @param {Context & { excerpt: TextExcerpt, renderLines: typeof NumberedLines }} props
 */
function Excerpt({ session, targetLine, excerpt, renderLines: Lines }) {
  const { startLine, endLine } = excerpt
  const [{ firstLine, lines }, setLoaded] = useState({ firstLine: excerpt.firstLine, lines: excerpt.lines })
  const { error, runAction } = useAction()
  const nextLine = firstLine + lines.length

  async function loadEarlier() {
    const first = Math.max(startLine, firstLine - LINE_STEP)
    const earlier = await callEngine('lines', { id: session, firstLine: first, lastLine: firstLine - 1 })
    // The engine returns fewer lines if they are very long.
    const isContiguous = first + earlier.length === firstLine
    setLoaded({ firstLine: first, lines: isContiguous ? [...earlier, ...lines] : earlier })
  }

  async function loadLater() {
    const lastLine = Math.min(endLine, nextLine + LINE_STEP - 1)
    const later = await callEngine('lines', { id: session, firstLine: nextLine, lastLine })
    setLoaded({ firstLine, lines: [...lines, ...later] })
  }

  if (startLine === endLine && !lines[0]) return null
  return (
    <div className="stack excerpt">
      {firstLine > startLine && (
        <SmallButton onClick={() => runAction(loadEarlier)}>
          {t('transcript.earlierLines', { count: firstLine - startLine })}
        </SmallButton>
      )}
      <Lines lines={lines} firstLine={firstLine} currentLine={targetLine} />
      {nextLine <= endLine && (
        <SmallButton onClick={() => runAction(loadLater)}>
          {t('transcript.laterLines', { count: endLine - nextLine + 1 })}
        </SmallButton>
      )}
      <ErrorMessage error={error} />
    </div>
  )
}
