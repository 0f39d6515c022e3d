// Mounts the `coding-kit` row's profile on each agent that does not get one from its preset.
import { listPromptSections } from '../dsh/scope.js'
import { POLICIES_SECTION, mountProfile } from './mount.js'

/** @import { Agent, Context, Disposer } from '../dsh/types.js' */

/**
 * Where dsh has no presets, agents get the whole profile. With `allPresets`, other presets get it without the persona.
 * @param {Context} ctx @param {import('../runtime.js').Runtime} runtime
 * @param {import('../../native/binding.cjs').AgentProfile} profile
 */
export function mountOnAgents(ctx, runtime, profile) {
  const memoryProfile = profile.allPresets ? profile.withoutPersona() : undefined
  /** Unloading the row does not dispose what was registered on an agent's context. @type {Map<Agent, Disposer>} */
  const disposers = new Map()

  /** @param {Agent} agent */
  function selectProfile(agent) {
    const sections = listPromptSections(agent)
    // A preset whose own text is the complete prompt, as that of `minimal` is, would drop the policies and the notes.
    if (sections.some(({ name, complete }) => complete || name === POLICIES_SECTION)) return undefined
    return ctx.get('agentPresets') ? memoryProfile : profile
  }

  /** @param {Agent} agent */
  function remountAgent(agent) {
    runtime.runGuarded('allPresets', () => {
      void disposers.get(agent)?.()
      disposers.delete(agent)
      const selected = selectProfile(agent)
      if (selected) disposers.set(agent, mountProfile(agent.ctx, runtime, selected, agent))
    })
  }

  ctx.on('agent/created', (/** @type {{ agent: Agent }} */ { agent }) => remountAgent(agent))
  ctx.on('agent/disposed', (/** @type {{ agent: Agent }} */ { agent }) => void disposers.delete(agent))
  ctx.on('agent-preset/selected', (/** @type {string} */ sessionId) => {
    const agent = ctx.get('agents')?.get(sessionId)
    if (agent) remountAgent(agent)
  })
  ctx.effect(() => () => Promise.all(disposers.values().map((dispose) => dispose())))
  // A change of settings reloads the row while agents are running.
  for (const agent of ctx.get('agents')?.list() ?? []) remountAgent(agent)
}
