// `/prolong import`: reads the stored sessions that the engine selects, and replays each into its log.
import { describeSession, listStoredSessions, readStoredSession } from '../dsh/sessions.js'
import { describeError } from '../host-error.js'
import { getLocale } from '../locale.js'
import { EventForwarder, flushWrites } from './forwarder.js'

/** @import { Context, Session } from '../dsh/types.js' */

/** @param {Context} ctx @param {import('./forwarder.js').LogContext} context @param {Session} session @param {AbortSignal} signal */
export async function importLogs(ctx, context, session, signal) {
  const { runtime, service } = context
  const persistence = ctx.get('sessionPersistence')
  const headers = await listStoredSessions(persistence)
  const storedSessions = headers.map((header) => ({ header: describeSession({ header }), createdAt: header.createdAt }))
  const logImport = await runtime.native.startImport(runtime.getNativeSession(session), service, storedSessions)

  for (let index; (index = await logImport.selectNextSession()) !== null;) {
    signal.throwIfAborted()
    const header = headers[index]
    try {
      const { events, inheritedEventCount } = await readStoredSession(persistence, header, signal)
      // dsh also stores the blank session of its New Session screen.
      if (!events.some(({ type }) => type === 'user/message')) continue
      const lastEventTime = events.at(-1)?.time ?? header.createdAt
      const log = logImport.openLog(describeSession({ header, inheritedEventCount }), lastEventTime)
      if (!log) continue
      await new EventForwarder(context, log, () => events, signal).closeLog()
      await logImport.recordResult(log)
    } catch (error) {
      logImport.recordReadError(JSON.stringify(describeError(error)))
    }
  }
  await flushWrites(context)
  return { text: logImport.formatReport(getLocale()), isError: false }
}
