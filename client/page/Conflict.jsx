// Explains what happened to a note while it had a draft, and offers the ways to resolve that.
import { useCallback } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { formatAuthor, formatPath, formatTime, getNoteName } from '../shared/format.js'
import { Diff } from '../shared/Lines.jsx'
import { LoadingState, SmallButton } from './components.jsx'
import { revealElement, useLoad } from './hooks.js'

/** @import { Draft, NoteConflict } from '../types.js' */
/** @typedef {{ keepsBoth: boolean, conflict: NoteConflict }} Resolution */

/** @param {{ draft: Draft, onResolve(resolution: Resolution): void }} props */
export function Conflict({ draft, onResolve }) {
  const description = useLoad(useCallback(() => callEngine('conflict', draft), [draft]))
  const conflict = description.value
  if (!conflict) return <LoadingState {...description} />
  const { current, renamedTo, change, diff } = conflict
  const author = change ? `${formatAuthor(change)} · ${formatTime(change.time)}` : t('author.external')
  let message = t(current ? 'conflict.changed' : 'conflict.deleted')
  if (renamedTo) message = t('conflict.renamed', { path: formatPath(renamedTo) })
  return (
    <div className="callout warned" role="alert" ref={revealElement}>
      <p>{message}</p>
      <p className="hint">{t('conflict.author', { author })}</p>
      {current && diff && (
        <>
          <Diff diff={diff} />
          <p className="hint">{t('conflict.legend')}</p>
        </>
      )}
      <div className="line wrapping">
        {current && (
          <SmallButton onClick={() => onResolve({ keepsBoth: true, conflict })}>{t('conflict.merge')}</SmallButton>
        )}
        <SmallButton onClick={() => onResolve({ keepsBoth: false, conflict })}>
          {t(current ? 'conflict.overwrite' : 'conflict.recreate')}
        </SmallButton>
      </div>
    </div>
  )
}

/**
 * Returns the draft that replaces the version which the user was shown, so a later change is a conflict again.
 * @param {Draft} draft @param {Resolution} resolution @returns {Promise<Draft>}
 */
export async function resolveConflict(draft, { keepsBoth, conflict: { current } }) {
  if (!current) return { ...draft, revision: null }
  // The description may predate the last keystroke.
  const text = keepsBoth ? (await callEngine('conflict', draft)).mergedText : draft.text
  const name = draft.name === getNoteName(draft.path) ? getNoteName(current.path) : draft.name
  return { ...draft, path: current.path, revision: current.revision, name, text }
}
