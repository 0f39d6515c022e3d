// Observes tool calls for what the session event log lacks: the untruncated output, and what denied a call.
import { extractText } from '../dsh/content.js'
import { listSpilledStreams } from '../dsh/spill-files.js'

/** @import { Block, Context, Execution, ToolResult } from '../dsh/types.js' */

/** @param {Context} ctx @param {import('./recorder.js').Recorder} recorder */
export function observeToolResults(ctx, recorder) {
  /** @type {WeakSet<Execution>} */
  const dispatchedCalls = new WeakSet()
  /** @type {WeakMap<Execution, Block[]>} */
  const untruncatedContent = new WeakMap()

  ctx.on(
    'tools/execute',
    (/** @type {Execution} */ exec, /** @type {() => unknown} */ next) => {
      dispatchedCalls.add(exec)
      return next()
    },
    { prepend: true },
  )

  // Not prepended, so that it runs inside dsh's spill policy.
  ctx.on('tools/post-execute', async (/** @type {Execution} */ exec, /** @type {ToolResult} */ result, next) => {
    const decision = await next()
    if (decision.kind === 'accept' && !('value' in decision))
      untruncatedContent.set(exec, decision.content ?? result.content)
    return decision
  })

  ctx.on('tools/result', (/** @type {Execution} */ exec, /** @type {ToolResult} */ { content, value, error }) => {
    if (!exec.agent) return
    const { log } = recorder.getForwarder(exec.agent.session)
    // A nested call's result is truncated later, when it enters the session event log.
    const fullContent = exec.parent ? content : untruncatedContent.get(exec)
    const fullText = fullContent && extractText(fullContent)
    log.setToolOutput(exec.callId, {
      exitCode: Number.isInteger(value?.exitCode) ? value.exitCode : undefined,
      untruncated: exec.parent || fullText !== extractText(content) ? fullText : undefined,
      spilledStreams: listSpilledStreams(recorder.context.runtime.getNativeSession(exec.agent.session), value),
    })

    const isSandboxDenied = value?.sandbox?.denied === true
    if (!error && !isSandboxDenied) return
    log.recordFailedCall({
      tool: exec.name,
      arguments: JSON.stringify(exec.arguments ?? {}),
      isDispatched: dispatchedCalls.has(exec),
      isSandboxDenied,
      errorCode: error?.info?.code,
      message: error?.message ?? '',
    })
  })
}
