// Gives an agent access to its log: a section of the prompt, and two variables in its shell.
import { getPromptSlots, isPersistentShell } from '../dsh/agent.js'
import { listVisibleTools } from '../dsh/scope.js'

/** @import { Agent, Assembly, Context, Execution } from '../dsh/types.js' */

export const LOG_SECTION = 'prolong:log'
/** After dsh's own runtime contexts. */
const SETUP_CONTEXT_ORDER = 200

/** @param {Context} ctx @param {import('./recorder.js').Recorder} recorder */
export function exposeLog(ctx, recorder) {
  const { runtime, service } = recorder.context
  const { systemPrompt, tools } = ctx
  const sections = ['bash', 'pwsh'].map((shell) => ({ shell, text: service.formatSection(shell) }))

  /** Returns the section for the shell tool that the agent has, if any. @param {Assembly} assembly */
  function findSection({ scope }) {
    const visibleTools = listVisibleTools(tools, scope)
    for (const { shell, text } of sections) {
      const tool = text && visibleTools.get(shell)
      if (tool) return { shell, text, isPersistent: isPersistentShell(tool) }
    }
    return undefined
  }

  /** @param {{ agent?: Agent }} source */
  function getShellVariables({ agent }) {
    if (!agent) return {}
    recorder.getForwarder(agent.session)
    return runtime.getNativeSession(agent.session).getShellVariables()
  }

  // dsh evaluates variables just before sections, in one synchronous pass.
  let sectionText = ''

  /** Selects `sectionText`, and returns what sets the variables in a persistent shell. @param {Assembly} assembly */
  function assembleText(assembly) {
    sectionText = ''
    const section = findSection(assembly)
    if (!section) return ''
    sectionText = section.text
    if (!section.isPersistent) return ''
    sectionText += `\n${runtime.native.PERSISTENT_SHELL_NOTE}`
    const variables = Object.entries(getShellVariables(assembly)).toSorted(([a], [b]) => a.localeCompare(b))
    return runtime.native.formatVariableSetup(section.shell, variables)
  }

  runtime.runGuarded('logSection', () => {
    const order = service.promptOrder ?? getPromptSlots(ctx).afterToolsOrder
    // The paths are in a variable, because dsh expands `{{…}}` in a context's text.
    systemPrompt.variable(
      'prolong_log_setup',
      (assembly) => runtime.runGuarded('logSection', () => assembleText(assembly)) ?? '',
    )
    systemPrompt.section({ name: LOG_SECTION, order, text: () => sectionText })
    systemPrompt.context({ name: 'prolong:log-setup', order: SETUP_CONTEXT_ORDER, text: '{{prolong_log_setup}}' })
  })

  ctx.inject(['shellEnv'], ({ shellEnv }) => {
    runtime.runGuarded('shellVariables', () =>
      shellEnv.register({
        name: 'prolong',
        variables: {
          DSH_PROLONG_LOG: { description: "This session's verbatim log." },
          DSH_PROLONG_DIR: { description: "The directory that contains all of this project's logs." },
        },
        resolve: (/** @type {Execution} */ exec) =>
          runtime.runGuarded('shellVariables', () => getShellVariables(exec)) ?? {},
      }),
    )
  })
}
