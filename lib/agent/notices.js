// Appends the engine's notices to the conversation, so that the request prefix never changes.
import { createNoticeMessage } from '../dsh/content.js'
import { withTimeout } from '../timeout.js'

/** @import { Agent, Context, Session } from '../dsh/types.js' */
/** @typedef {{ kind: string, messages: object[] }} Decision */

/** @param {Context} ctx @param {import('../runtime.js').Runtime} runtime */
export function deliverNotices(ctx, runtime) {
  /** @param {Session} session */
  async function prepareMessages(session) {
    try {
      const firstId = crypto.randomUUID()
      const preparation = runtime.getNativeSession(session).prepareNotices(firstId)
      const notices = (preparation && (await withTimeout(runtime.native.FLUSH_TIMEOUT_MS, preparation))) ?? []
      return notices.map((notice, index) => createNoticeMessage(session, index ? crypto.randomUUID() : firstId, notice))
    } catch (error) {
      runtime.reportDisabledFeature('notices', error)
      return []
    }
  }

  /** @param {{ agent: Agent, messages: object[], step: number }} proposal @param {() => Promise<Decision>} next */
  async function handlePreStep({ agent, messages, step }, next) {
    // Automatic compaction runs inside `next`.
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    // With no message to send, dsh is about to end the turn, and a notice alone would start a request.
    if (decision.messages.length === 0 && (step === 1 || messages.length > 0)) return decision
    const notices = await prepareMessages(agent.session)
    return notices.length > 0 ? { ...decision, messages: [...decision.messages, ...notices] } : decision
  }

  /**
   * After a context overflow, dsh compacts and retries without a new step.
   * @param {{ agent: Agent }} failure @param {() => Promise<{ kind: string } | undefined>} next
   */
  async function handleRequestError({ agent: { session } }, next) {
    const action = await next()
    for (const notice of action?.kind === 'retry' ? await prepareMessages(session) : [])
      runtime.runGuarded('retryNotice', () => session.append('user/message', notice, { surfaceOp: 'append' }))
    return action
  }

  return [
    ctx.on('agent/pre-step', handlePreStep, { prepend: true }),
    ctx.on('agent/request-error', handleRequestError, { prepend: true }),
    runtime.observeEvents(['user/message'], (session, { data }) => {
      if (data.source.kind.startsWith('plugin')) runtime.getNativeSession(session).confirmMessage(data.id)
    }),
  ]
}
