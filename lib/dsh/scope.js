// What an agent's scope contains, including what it inherits from its preset.

/** @import { Agent, Context } from './types.js' */

/** Gives the service behind Cordis's proxy, which intercepts every property that a method reads. */
const ORIGINAL_SERVICE = Symbol.for('cordis.original')

/**
 * The tools that `scope` can call, by name. Each `tools.get` would compute this whole map.
 * @param {Context['tools']} tools @param {object | undefined} scope @returns {Map<string, object>}
 */
export function listVisibleTools(tools, scope) {
  return (Reflect.get(tools, ORIGINAL_SERVICE) ?? tools).view(scope).visible
}

/** @param {Agent} agent @returns {{ name: string, complete?: boolean }[]} */
export function listPromptSections(agent) {
  const { layers } = /** @type {any} */ (agent.ctx.systemPrompt)
  return [...layers.merge(agent, (/** @type {any} */ layer) => layer.sections).values()]
}
