// Reads dsh's live and stored sessions.
import { HostError } from '../host-error.js'

/** @import { Event, Header, Session } from './types.js' */

/**
 * @param {{ header: Header, inheritedEventCount?: number }} session
 * @returns {import('../../native/binding.cjs').SessionHeader}
 */
export function describeSession({ header, inheritedEventCount }) {
  return {
    id: header.id,
    cwd: header.cwd ?? process.cwd(),
    parentId: header.parentSession,
    isSubagent: header.origin === 'subagent',
    inheritedEventCount: inheritedEventCount ?? header.seedLength ?? 0,
    formatVersion: header.version,
  }
}

/** Whether `session` made a request of its own before it was opened. @param {Session} session */
export function isResumed(session) {
  const { inheritedEventCount } = describeSession(session)
  if ((session.firstLiveSeq ?? 0) <= inheritedEventCount) return false
  const events = getEvents(session)
  return !events || events.findLastIndex(({ type }) => type === 'step/start') >= inheritedEventCount
}

/** The whole session event log. dsh copies it for each call. @param {Session} session */
export function getEvents(session) {
  return session.snapshotEvents?.(0) ?? session.events
}

/** @param {Event} event */
export function isCompletedCompaction({ type, data }) {
  return type === 'compaction/end' && !data.error
}

/** Whether `session` was opened with a compaction that no step has followed. @param {Session} session */
export function endsWithCompaction(session) {
  if (!session.firstLiveSeq) return false
  const lastEvent = getEvents(session)?.findLast((event) => event.type === 'step/start' || isCompletedCompaction(event))
  return lastEvent?.type === 'compaction/end'
}

/** @param {any} persistence @returns {Promise<Header[]>} */
export async function listStoredSessions(persistence) {
  if (!persistence?.list) throw new HostError({ code: 'missingApi', detail: 'sessionPersistence.list' })
  return (await persistence.list()).map((/** @type {any} */ stored) => stored.header ?? stored)
}

/**
 * Reads a session as it is on disk, with no synthetic events for a turn that another process is still running.
 * @param {any} persistence @param {Header} header @param {AbortSignal} signal
 * @returns {Promise<{ events: Event[], inheritedEventCount?: number }>}
 */
export async function readStoredSession(persistence, header, signal) {
  if (persistence.readFrom) return persistence.readFrom(header.id, 0, signal)
  const handle = await persistence.open(header.id, 'read', { signal })
  try {
    const { events } = await handle.read(0, undefined, { signal })
    return { events, inheritedEventCount: handle.inheritedEventCount }
  } finally {
    await handle.close()
  }
}
