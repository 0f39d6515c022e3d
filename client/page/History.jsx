// Changes to notes, newest first. One entry is one command, which may have changed a whole directory.
import { useCallback, useState } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { invalidateData, openView } from '../navigation.js'
import { formatAuthor, formatPath, formatTime } from '../shared/format.js'
import { Diff } from '../shared/Lines.jsx'
import { InlineLink } from '../shared/Row.jsx'
import { ErrorMessage, LoadingState, SmallButton } from './components.jsx'
import { focusElement, useAction, useLoad } from './hooks.js'

/** @import { HistoryEntry, Selection, VersionSide } from '../types.js' */

/** The History tab. @param {{ project?: string }} props */
export const History = ({ project }) => <ChangeList project={project} />

/** @param {Selection & { path?: string }} props without `path`, the changes to the user's and the project's notes */
export function ChangeList({ project, session, path }) {
  const [message, setMessage] = useState({ text: '', count: 0 })
  /** @param {string} text */
  function reportRestore(text) {
    setMessage({ text, count: message.count + 1 })
    invalidateData()
  }
  return (
    <div className="stack">
      {message.text && (
        <p className="callout succeeded" role="status" tabIndex={-1} key={message.count} ref={focusElement}>
          {message.text}
        </p>
      )}
      <ChangePage project={project} session={session} path={path ?? null} skip={0} onRestored={reportRestore} />
    </div>
  )
}

/** @param {Selection & { path: string | null, skip: number, onRestored(message: string): void }} props */
function ChangePage(props) {
  const { project, session, path, skip } = props
  const history = useLoad(
    useCallback(() => callEngine('history', { project, session, path, skip }), [project, session, path, skip]),
  )
  const [isExpanded, setExpanded] = useState(false)
  if (!history.value) return <LoadingState {...history} />
  const { changes, next, damagedCount } = history.value
  if (changes.length + damagedCount === 0 && skip === 0) return <p className="empty">{t('history.empty')}</p>
  return (
    <>
      {damagedCount > 0 && <p className="warning">{t('history.damaged', { count: damagedCount })}</p>}
      {changes.map((change) => (
        <ChangeEntry key={`${change.id}${change.path}`} {...props} change={change} />
      ))}
      {next !== null && isExpanded && <ChangePage {...props} skip={next} />}
      {next !== null && !isExpanded && <SmallButton onClick={() => setExpanded(true)}>{t('history.more')}</SmallButton>}
    </>
  )
}

/** @param {Selection & { change: HistoryEntry, path: string | null, onRestored(message: string): void }} props */
function ChangeEntry({ project, session, path: selectedPath, change, onRestored }) {
  const { id, time, path, currentPath, action, from, diff, noteCount, notes } = change
  const { error, runAction } = useAction()

  /** @param {VersionSide} side */
  async function restoreVersion(side) {
    const { paths } = await callEngine('restore', { project, session, path, id, side })
    const subject = paths.length === 1 ? formatPath(paths[0]) : t('count.notes', { count: paths.length })
    onRestored(t(`history.restored.${side}`, { subject, time: formatTime(time) }))
  }

  const openNote = () => openView({ kind: 'note', project, session, path: currentPath })
  const openSession = () => openView({ kind: 'session', project: null, session: change.session ?? '' })
  const author = formatAuthor(change)
  return (
    <article className="card padded stack" aria-label={`${path} ${t(`action.${action}`)}`}>
      <div className="line wrapping">
        <strong className="truncated">
          {currentPath === selectedPath ? (
            formatPath(path)
          ) : (
            <InlineLink onClick={openNote}>{formatPath(path)}</InlineLink>
          )}
        </strong>
        <span className="badge">{t(`action.${action}`)}</span>
        {noteCount > 1 && <span className="badge">{t('count.notes', { count: noteCount })}</span>}
        <span className="line wrapping end">
          {change.restorable && (
            <SmallButton onClick={() => runAction(() => restoreVersion('before'))}>
              {t(`history.revert.${action}`)}
            </SmallButton>
          )}
          {change.afterRestorable && (
            <SmallButton onClick={() => runAction(() => restoreVersion('after'))}>{t('history.after')}</SmallButton>
          )}
        </span>
      </div>
      <p className="hint">
        {formatTime(time)} · {change.session ? <InlineLink onClick={openSession}>{author}</InlineLink> : author}
        {from && ` · ${t('history.from', { path: formatPath(from) })}`}
      </p>
      {diff && <Diff diff={diff} />}
      {notes.length > 0 && (
        <code className="muted">
          {notes.map((note) => formatPath(note.path)).join(', ')}
          {noteCount > notes.length && ', …'}
        </code>
      )}
      <ErrorMessage error={error} />
    </article>
  )
}
