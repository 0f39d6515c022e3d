// Search results, grouped by session or note.
import { t } from '../locale.js'
import { formatAgent, formatKind, formatPath, formatTime, formatTitle } from './format.js'

/** @import { Hit, HitGroup, SearchResults, View } from '../types.js' */

/** @param {{ results: SearchResults, problems: string[], getProjectLabel?(project: string): string, onOpen(view: View): void }} props */
export function HitGroups({ results, problems, getProjectLabel, onOpen }) {
  const { groups, missingWords, isPhraseRelaxed } = results
  return (
    <div className="stack">
      {isPhraseRelaxed && <p className="hint">{t('search.relaxed')}</p>}
      {missingWords.length > 0 && <p className="hint">{t('search.missing', { words: missingWords.join(', ') })}</p>}
      {problems.map((problem) => (
        <p className="warning" key={problem}>
          {problem}
        </p>
      ))}
      {groups.map((group) => (
        <section className="card" key={`${group.project}:${group.session}:${group.note}`}>
          <header className="line wrapping">
            <strong className="truncated">{group.note ? formatPath(group.note) : formatTitle(group)}</strong>
            {listBadges(group, getProjectLabel).map((badge) => (
              <span className="badge" key={badge}>
                {badge}
              </span>
            ))}
            <span className="hint end">{formatTime(group.hits[0].time)}</span>
          </header>
          {group.hits.map((hit) => (
            <HitRow key={hit.line} hit={hit} onClick={() => onOpen(createView(group, hit))} />
          ))}
        </section>
      ))}
    </div>
  )
}

/** @param {SearchResults} results */
export const countHits = ({ groups }) => groups.reduce((count, { hits }) => count + hits.length, 0)

/** @param {{ hit: Hit, onClick(): void }} props */
function HitRow({ hit: { kind, isFailure, command, snippet, duplicateCount, isSuperseded }, onClick }) {
  return (
    <button type="button" className="item hit" onClick={onClick}>
      <span className={isFailure ? 'failure kind' : 'hint kind'}>{isFailure ? t('failed') : formatKind(kind)}</span>
      <span className="grow">
        {command && <code className="muted truncated">$ {command}</code>}
        <code>
          {trimSnippet(snippet).map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part))}
        </code>
        {isSuperseded && <span className="hint">{t('search.superseded')}</span>}
        {duplicateCount > 0 && <span className="hint">{t('search.duplicates', { count: duplicateCount })}</span>}
      </span>
    </button>
  )
}

/** Keeps the lines with matches, and one more on each side. @param {string[]} snippet every second part is a match */
function trimSnippet(snippet) {
  if (snippet.length < 3) return snippet
  const before = snippet[0].split('\n').slice(-2).join('\n')
  const after = snippet[snippet.length - 1].split('\n', 2).join('\n')
  return snippet.length % 2 === 1 ? [before, ...snippet.slice(1, -1), after] : snippet.with(0, before)
}

/** @param {HitGroup} group @param {((project: string) => string) | undefined} getProjectLabel */
function listBadges({ project, agent, isCurrent, staleRemark, similarSessionCount }, getProjectLabel) {
  const badges = []
  if (project && getProjectLabel) badges.push(getProjectLabel(project))
  if (agent && agent !== 'dsh') badges.push(formatAgent(agent))
  if (isCurrent) badges.push(t('session.current'))
  if (staleRemark) badges.push(t('search.stale'))
  if (similarSessionCount > 0) badges.push(t('session.similar', { count: similarSessionCount }))
  return badges
}

/** @param {HitGroup} group @param {Hit} hit @returns {View} */
function createView({ project, session, note }, { line }) {
  if (note) return { kind: 'note', project, session, path: note, line }
  return { kind: 'session', project, session: session ?? '', line }
}
