// A list of notes.
import { useState } from 'react'
import { t } from '../locale.js'
import { openView } from '../navigation.js'
import { formatSize, formatTime, getNoteName } from '../shared/format.js'
import { SmallButton } from './components.jsx'
import { draftStore, getDraftKey } from './drafts.js'

/** @import { ListedNote } from '../types.js' */

const PAGE_SIZE = 50

/** @param {{ notes: ListedNote[], project?: string | null, session?: string | null, filter?: string,
 *   formatName?(path: string): string }} props */
export function NoteList({ notes, project, session, filter = '', formatName = getNoteName }) {
  const { drafts } = draftStore.useState()
  const [visibleCount, setVisibleCount] = useState(PAGE_SIZE)
  const filterText = filter.trim().toLowerCase()
  const matches = notes.filter(({ path, summary }) =>
    `${getNoteName(path)} ${summary}`.toLowerCase().includes(filterText),
  )
  if (matches.length === 0) return <p className="empty">{t('filter.none')}</p>
  return (
    <>
      <ul className="card items">
        {matches.slice(0, visibleCount).map((note) => (
          <li key={note.path}>
            <button className="item" onClick={() => openView({ kind: 'note', project, session, path: note.path })}>
              <span className="line wrapping">
                <strong className="truncated">{formatName(note.path)}</strong>
                <LoadBadge note={note} />
                {note.isMasked && <span className="badge warning">{t('note.masked')}</span>}
                {drafts.has(getDraftKey({ project, session, path: note.path })) && (
                  <span className="badge warning">{t('note.unsaved')}</span>
                )}
                <span className="hint end">
                  {formatSize(note.bytes)} · {formatTime(note.time)}
                </span>
              </span>
              <span className={note.problem ? 'warning' : 'hint truncated'}>{note.problem ?? note.summary}</span>
            </button>
          </li>
        ))}
      </ul>
      {matches.length > visibleCount && (
        <SmallButton onClick={() => setVisibleCount(visibleCount + 4 * PAGE_SIZE)}>
          {t('notes.more', { count: matches.length - visibleCount })}
        </SmallButton>
      )}
    </>
  )
}

/** @param {{ note: ListedNote }} props */
function LoadBadge({ note: { load, listingReason } }) {
  if (load) return <span className={load === 'whole' ? 'badge' : 'badge warning'}>{t(`load.${load}`)}</span>
  if (!listingReason) return null
  return (
    <span className="badge muted" title={t(`listed.${listingReason}`)}>
      {t('listed')}
    </span>
  )
}
