// `/prolong`.
import { registerCommand } from '../commands.js'
import { readDshVersion } from '../dsh/installation.js'
import { getLocale } from '../locale.js'
import { LOG_SECTION } from './access.js'

/** @param {import('../dsh/types.js').Context} ctx @param {import('./recorder.js').Recorder} recorder */
export function registerProlongCommand(ctx, recorder) {
  const { runtime } = recorder.context
  const definition = {
    name: 'prolong',
    description: 'Check, search or erase session logs · 检查、搜索或清除会话日志',
    input: { hint: runtime.native.PROLONG_COMMAND_HINT },
  }
  registerCommand(ctx, runtime, definition, async ({ agent, rawInput, signal }) => {
    recorder.getForwarder(agent.session)
    await recorder.flushLog(agent.session)
    // These two commands are rare, so their modules are not loaded during the boot.
    if (runtime.native.isImportCommand(rawInput)) {
      const { importLogs } = await import('./import.js')
      return importLogs(ctx, recorder.context, agent.session, signal)
    }
    if (runtime.native.isPrepareUninstallCommand(rawInput)) {
      const { prepareUninstall } = await import('../dsh/uninstall.js')
      return prepareUninstall(ctx, runtime, getLocale())
    }
    const { sections } = await ctx.systemPrompt.assemble({ agent, scope: agent })
    const hasLogSection = sections.some(({ name, text }) => name === LOG_SECTION && text !== '')
    const host = { hasLogSection, dshVersion: readDshVersion() }
    return runtime
      .getNativeSession(agent.session)
      .runProlongCommand(runtime.profile, { text: rawInput, locale: getLocale() }, host)
  })
}
