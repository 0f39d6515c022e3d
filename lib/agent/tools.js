// Defines the `memory` and `recall` tools for dsh.
import { runCancellable } from '../cancellation.js'

/** @import { Execution } from '../dsh/types.js' */
/** @import { Runtime } from '../runtime.js' */
/** @import { AgentProfile } from '../../native/binding.cjs' */
/** @typedef {ReturnType<typeof defineTool>} Tool */

/** Each tool is `undefined` if `profile` disables it. @param {Runtime} runtime @param {AgentProfile} profile */
export function defineTools(runtime, profile) {
  const { memoryTool, recallTool } = profile
  const isView = (/** @type {any} */ args) => args?.command === 'view'
  return {
    memory: memoryTool ? defineTool(runtime, profile, memoryTool, 'runMemoryTool', isView) : undefined,
    recall: recallTool ? defineTool(runtime, profile, recallTool, 'runRecallTool', () => true) : undefined,
  }
}

/**
 * @param {Runtime} runtime @param {AgentProfile} profile @param {string} definitionJson
 * @param {'runMemoryTool' | 'runRecallTool'} method @param {(args: unknown) => boolean} isConcurrencySafe
 */
function defineTool(runtime, profile, definitionJson, method, isConcurrencySafe) {
  /**
   * The data of each call's row, by its arguments. A program that calls the tool receives only the text.
   * It stays encoded, because dsh validates, copies and freezes every node of an object on the event loop.
   */
  const presentations = new WeakMap()
  return {
    .../** @type {{ name: string }} */ (JSON.parse(definitionJson)),
    isConcurrencySafe,
    output: {
      schema: { type: 'string' },
      render: (/** @type {unknown} */ _args, /** @type {string} */ text) => [{ type: 'text', text }],
      presentationMeta: (/** @type {object} */ args) => presentations.get(args) ?? null,
    },
    /** @param {unknown} args @param {Execution} exec */
    async execute(args, { agent, signal }) {
      if (!agent) throw new Error('This tool works only within a session.')
      const nativeSession = runtime.getNativeSession(agent.session)
      const { text, isError, presentation } = await runCancellable(runtime.native, signal, (cancellation) =>
        nativeSession[method](profile, JSON.stringify(args ?? null), cancellation),
      )
      if (isError) throw new Error(text)
      if (presentation && typeof args === 'object' && args) presentations.set(args, { json: presentation })
      return text
    },
  }
}
