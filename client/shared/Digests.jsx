// A list of session digests.
import { t } from '../locale.js'
import { formatAgent, formatTime, formatTitle } from './format.js'

/** @import { SessionDigest, View } from '../types.js' */

/** @param {{ digests: SessionDigest[], onOpen(view: View): void }} props */
export function DigestList({ digests, onOpen }) {
  return (
    <ul className="card items">
      {digests.map((digest) => {
        const { project, session, ended, lastReply, firstRequest } = digest
        return (
          <li key={session}>
            <button type="button" className="item" onClick={() => onOpen({ kind: 'session', project, session })}>
              <span className="line wrapping">
                <strong className="truncated">{formatTitle(digest)}</strong>
                <DigestBadges digest={digest} />
                <span className="hint end">{formatTime(ended)}</span>
              </span>
              {firstRequest !== digest.title && <span className="truncated">{firstRequest}</span>}
              <span className="hint truncated">{lastReply}</span>
            </button>
          </li>
        )
      })}
    </ul>
  )
}

/** @param {{ digest: SessionDigest }} props */
export function DigestBadges({ digest: { agent, parent, isArchived, repeatCount, openTodos, unresolvedFailure } }) {
  return (
    <>
      {agent !== 'dsh' && <span className="badge">{formatAgent(agent)}</span>}
      {parent && <span className="badge">{t(parent.isSubagent ? 'session.subagent' : 'session.fork')}</span>}
      {isArchived && <span className="badge">{t('session.archived')}</span>}
      {repeatCount > 0 && <span className="badge">{t('session.similar', { count: repeatCount })}</span>}
      {openTodos.length > 0 && <span className="badge warning">{t('session.todos', { count: openTodos.length })}</span>}
      {unresolvedFailure && <span className="badge failure">{t('failed')}</span>}
    </>
  )
}
