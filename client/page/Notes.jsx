// The Notes tab.
import { useCallback, useState } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { openView } from '../navigation.js'
import { SCOPE_ROOTS, formatPath, formatTitle, getNoteName, getScope } from '../shared/format.js'
import { Budgets } from './Budget.jsx'
import { LoadingState, SmallButton } from './components.jsx'
import { draftStore } from './drafts.js'
import { useLoad } from './hooks.js'
import { ImportOffers } from './ImportOffers.jsx'
import { NoteList } from './NoteList.jsx'

/** @import { ScopeListing } from '../types.js' */

/** The filter input is shown above this note count. */
const FILTER_THRESHOLD = 12
const SESSION_PAGE_SIZE = 3

/** @param {{ project?: string }} props */
export function Notes({ project }) {
  const overview = useLoad(useCallback(() => callEngine('notes', { project }), [project]))
  const [filter, setFilter] = useState('')
  if (!overview.value) return <LoadingState {...overview} />
  const { user, repo } = overview.value
  const noteCount = user.notes.length + repo.notes.length
  const isFirstVisit = noteCount === 0 && !user.problem && !repo.problem
  return (
    <>
      <DraftList project={project} />
      {isFirstVisit && <Introduction />}
      {isFirstVisit && <ImportOffers />}
      <div className="card padded stack">
        <div className="line">
          <h3 className="grow">{t('next')}</h3>
          <button className="link" onClick={() => openView({ kind: 'next' })}>
            {t('next.open')}
          </button>
        </div>
        <Budgets overview={overview.value} />
      </div>
      {(filter || noteCount > FILTER_THRESHOLD) && (
        <input
          type="search"
          aria-label={t('filter')}
          placeholder={t('filter')}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <ScopeSection scope="user" overview={user} project={project} filter={filter} />
      {project ? (
        <>
          <ScopeSection scope="repo" overview={repo} project={project} filter={filter} />
          <SessionNotes project={project} filter={filter} />
        </>
      ) : (
        <p className="empty">{t('project.none')}</p>
      )}
    </>
  )
}

function Introduction() {
  return (
    <div className="callout">
      <h3>{t('welcome')}</h3>
      <ul className="bullets">
        <li>{t('welcome.ask')}</li>
        <li>{t('welcome.write')}</li>
        <li>{t('welcome.logs')}</li>
      </ul>
    </div>
  )
}

/** Lists every draft, so that one is reachable after its note is renamed or deleted. @param {{ project?: string }} props */
function DraftList({ project }) {
  const drafts = [...draftStore.useState().drafts].filter(
    ([, draft]) => getScope(draft.path) === 'user' || draft.project === project,
  )
  if (drafts.length === 0) return null
  return (
    <section className="callout warned" aria-label={t('drafts')}>
      <h3>{t('drafts')}</h3>
      {drafts.map(([key, { path, session, name }]) => (
        <button
          className="link"
          key={key}
          onClick={() => openView({ kind: 'note', path, session, isNew: !getNoteName(path) })}
        >
          {getNoteName(path) ? formatPath(path) : `${t('note.new')} ${name}`}
        </button>
      ))}
    </section>
  )
}

/** @param {{ scope: 'user' | 'repo', overview: ScopeListing, project?: string, filter: string }} props */
function ScopeSection({ scope, overview: { notes, problem }, project, filter }) {
  return (
    <section className="stack" aria-label={t(`${scope}.title`)}>
      <div className="line">
        <h3>{t(`${scope}.title`)}</h3>
        <span className="hint truncated grow">{t(`${scope}.hint`)}</span>
        <SmallButton onClick={() => openView({ kind: 'note', path: SCOPE_ROOTS[scope], isNew: true })}>
          {t('note.new')}
        </SmallButton>
      </div>
      {problem && <p className="callout warned">{problem}</p>}
      {notes.length > 0 && <NoteList notes={notes} project={project} filter={filter} />}
      {notes.length === 0 && !problem && <p className="empty">{t(`${scope}.empty`)}</p>}
    </section>
  )
}

/** @param {{ project: string, filter: string }} props */
function SessionNotes({ project, filter }) {
  const [limit, setLimit] = useState(SESSION_PAGE_SIZE)
  const listing = useLoad(useCallback(() => callEngine('sessionNotes', { project, limit }), [project, limit]))
  if (listing.error) return <LoadingState {...listing} />
  if (!listing.value?.sessions.length) return null
  return (
    <section className="stack" aria-label={t('session.title')}>
      <div className="line">
        <h3>{t('session.title')}</h3>
        <span className="hint truncated grow">{t('session.hint')}</span>
      </div>
      {listing.value.sessions.map((entry) => (
        <div className="stack" key={entry.session}>
          <p className="hint truncated">{formatTitle(entry)}</p>
          <NoteList notes={entry.notes} project={project} session={entry.session} filter={filter} />
        </div>
      ))}
      {listing.value.hasMore && <SmallButton onClick={() => setLimit(4 * limit)}>{t('more')}</SmallButton>}
    </section>
  )
}
