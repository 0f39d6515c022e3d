// Mounts a profile on one scope, a preset's or an agent's: its prompt, its tools and `/memory`.
import { getPromptSlots, isToolAllowed } from '../dsh/agent.js'
import { listVisibleTools } from '../dsh/scope.js'
import { HostError } from '../host-error.js'
import { registerMemoryCommand } from './command.js'
import { defineTools } from './tools.js'

/** @import { Agent, Assembly, Context, Disposer } from '../dsh/types.js' */
/** @import { Runtime } from '../runtime.js' */
/** @import { AgentProfile, AvailableTools, PromptText } from '../../native/binding.cjs' */

export const POLICIES_SECTION = 'prolong:policies'

/** The last text that the engine returned for each session. @type {WeakMap<object, PromptText>} */
const promptTexts = new WeakMap()

/**
 * @param {Context} ctx @param {Runtime} runtime @param {AgentProfile} profile
 * @param {Agent} [owner] the agent whose scope `ctx` is; absent for a preset's scope
 * @returns {Disposer}
 */
export function mountProfile(ctx, runtime, profile, owner) {
  // Read once, because each read of a Cordis service is costly.
  const { tools } = ctx
  /** @type {(Disposer | undefined)[]} */
  const disposers = []

  /** @param {import('./tools.js').Tool | undefined} tool @param {string} nameKey the setting that renames it */
  function registerTool(tool, nameKey) {
    if (!tool || (owner && !isToolAllowed(owner, tool.name))) return
    const dispose = runtime.runGuarded({ tool: tool.name }, () => {
      // Shadowing the other tool would leave its plugin's prompt describing the wrong one.
      if (tools.get(tool.name, owner)) throw new HostError({ code: 'duplicateTool', configKey: nameKey })
      return tools.register(tool)
    })
    disposers.push(dispose)
  }

  const { memory, recall } = defineTools(runtime, profile)
  registerTool(memory, 'toolName')
  registerTool(recall, 'recallToolName')
  if (memory)
    disposers.push(runtime.runGuarded({ command: 'memory' }, () => registerMemoryCommand(ctx, runtime, profile)))

  /** @param {Assembly} assembly @returns {AvailableTools} */
  function getAvailableTools({ agent, scope }) {
    const visibleTools = listVisibleTools(tools, scope)
    return {
      hasGoal: agent?.session.header.origin !== 'subagent' && visibleTools.has('create_goal'),
      hasTasks: visibleTools.has('todo_write'),
      hasMemory: !!memory && visibleTools.get(memory.name) === memory,
      hasRecall: !!recall && visibleTools.get(recall.name) === recall,
    }
  }

  runtime.runGuarded('prompt', () => {
    for (const dispose of registerPolicies(ctx, runtime, profile, getAvailableTools)) disposers.push(dispose)
  })
  try {
    for (const dispose of registerPersona(ctx, runtime, profile)) disposers.push(dispose)
  } catch (error) {
    // A subagent that was given a persona of its own keeps it.
    if (!owner)
      runtime.reportDisabledFeature('persona', new HostError({ code: 'duplicatePersona', message: String(error) }))
  }
  return () => Promise.all(disposers.map((dispose) => dispose?.()))
}

/**
 * Registers the policies and the notes, and yields each disposer.
 * @param {Context} ctx @param {Runtime} runtime @param {AgentProfile} profile
 * @param {(assembly: Assembly) => AvailableTools} getAvailableTools
 */
function* registerPolicies(ctx, runtime, profile, getAvailableTools) {
  const { personaOrder, afterToolsOrder } = getPromptSlots(ctx)

  /** @param {Assembly} assembly @returns {PromptText | undefined} */
  function assembleText(assembly) {
    const tools = getAvailableTools(assembly)
    if (!assembly.agent) return { policies: profile.formatPolicies(tools), notes: '' }
    const nativeSession = runtime.getNativeSession(assembly.agent.session)
    const changedText = nativeSession.assemblePrompt(profile, tools)
    if (changedText) promptTexts.set(nativeSession, changedText)
    return promptTexts.get(nativeSession)
  }

  // dsh evaluates variables just before sections, in one synchronous pass.
  let policies = ''
  // dsh expands `{{…}}` in a section's text, but not in a variable's value.
  yield ctx.systemPrompt.variable('prolong_notes', (assembly) => {
    // A provider that throws would fail the turn.
    const text = runtime.runGuarded('promptPart', () => assembleText(assembly))
    policies = text?.policies ?? ''
    return text?.notes ?? ''
  })
  yield ctx.systemPrompt.section({ name: POLICIES_SECTION, order: personaOrder + 1, text: () => policies })
  yield ctx.systemPrompt.section({ name: 'prolong:notes', order: afterToolsOrder + 1, text: '{{prolong_notes}}' })
}

/**
 * Registers the persona, if `profile` has one, and yields each disposer.
 * @param {Context} ctx @param {Runtime} runtime @param {AgentProfile} profile
 */
function* registerPersona(ctx, runtime, profile) {
  const { persona, personaWithoutDirectory } = profile
  if (persona === null) return
  const { personaSlots, personaOrder } = getPromptSlots(ctx)
  const getText = () => (runtime.directoryService && personaWithoutDirectory) || persona
  yield ctx.systemPrompt.variable('prolong_cwd', ({ agent }) => {
    // The service takes longer to answer than all other providers together.
    if (!getText().includes('{{prolong_cwd}}')) return ''
    const current = agent && runtime.runGuarded('promptPart', () => runtime.directoryService?.get(agent.session))
    return current ?? agent?.session.header.cwd ?? process.cwd()
  })
  if (!profile.includeHarnessIdentity)
    yield ctx.systemPrompt.section({ name: 'harness:identity', order: personaOrder - 1, text: '' })
  for (const [index, name] of personaSlots.entries())
    yield ctx.systemPrompt.section({ name, order: personaOrder, text: index === 0 ? getText : '' })
}
