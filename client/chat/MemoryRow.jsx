// A call of the `memory` tool.
import { t, useLanguage } from '../locale.js'
import { openFromChat } from '../navigation.js'
import { formatPath } from '../shared/format.js'
import { Diff, NumberedLines, splitLines } from '../shared/Lines.jsx'
import { NoteIcon } from '../shared/primitives.js'
import { InlineLink, Row } from '../shared/Row.jsx'
import { PlainToolRow, parseArguments, parsePresentation } from './tool-call.jsx'

/** @import { MemoryAction, MemoryRow as MemoryRowData, ToolRowProps } from '../types.js' */

/** @type {Map<unknown, MemoryAction>} */
const COMMAND_ACTIONS = new Map([
  ['view', 'read'],
  ['create', 'create'],
  ['str_replace', 'edit'],
  ['insert', 'edit'],
  ['rename', 'rename'],
  ['delete', 'delete'],
])

/** @param {ToolRowProps} props */
export function MemoryRow({ block, sessionId }) {
  useLanguage()
  const { command, path, old_path: oldPath } = parseArguments(block)
  const data = parsePresentation(block)
  const action = COMMAND_ACTIONS.get(command)
  const subject = String(path ?? oldPath ?? '').replace(/^\/memories\/(?=.)/, '')
  return (
    <div className="prolong chat" data-tool="memory">
      {data ? (
        <CompletedRow data={data} sessionId={sessionId} />
      ) : (
        <PlainToolRow
          block={block}
          icon={NoteIcon}
          title={t(action ? `memory.${action}` : 'title')}
          subject={subject}
        />
      )}
    </div>
  )
}

/** @param {{ data: MemoryRowData, sessionId: string }} props */
function CompletedRow({ data: { project, action, path, from, body }, sessionId }) {
  /** @param {string} target */
  const renderLink = (target) => (
    <InlineLink onClick={() => openFromChat({ kind: 'note', project, path: target }, sessionId)}>
      {formatPath(target)}
    </InlineLink>
  )
  const row = { icon: NoteIcon, title: t(`memory.${action}`), summary: renderLink(path) }
  if (from)
    row.summary = (
      <>
        {row.summary} ← {formatPath(from)}
      </>
    )

  if (body.kind === 'lines')
    return <Row {...row}>{body.text && <NumberedLines lines={splitLines(body.text)} firstLine={body.firstLine} />}</Row>
  if (body.kind === 'diff') {
    const counts = (
      <code className="counts">
        <span>+{body.addedCount}</span> <span>-{body.removedCount}</span>
      </code>
    )
    return (
      <Row {...row} suffix={counts}>
        {body.diff && <Diff diff={body.diff} />}
      </Row>
    )
  }
  if (body.paths[0] === path) return <Row {...row} />
  const omittedCount = body.noteCount - body.paths.length
  return (
    <Row {...row} suffix={t('count.notes', { count: body.noteCount })}>
      {body.noteCount > 0 && (
        <ul className="code padded">
          {body.paths.map((notePath) => (
            <li key={notePath}>{renderLink(notePath)}</li>
          ))}
          {omittedCount > 0 && <li className="muted">{t('count.more', { count: omittedCount })}</li>}
        </ul>
      )}
    </Row>
  )
}
