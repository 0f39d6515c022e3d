// `/memory`.
import { runCancellable } from '../cancellation.js'
import { registerCommand } from '../commands.js'
import { getLocale } from '../locale.js'

/**
 * @param {import('../dsh/types.js').Context} ctx @param {import('../runtime.js').Runtime} runtime
 * @param {import('../../native/binding.cjs').AgentProfile} profile
 */
export function registerMemoryCommand(ctx, runtime, profile) {
  const { native } = runtime
  const definition = {
    name: 'memory',
    description: 'See and change the notes · 查看和修改笔记',
    input: { hint: native.MEMORY_COMMAND_HINT },
  }
  return registerCommand(ctx, runtime, definition, ({ agent, rawInput, signal }) =>
    runCancellable(native, signal, (cancellation) =>
      runtime
        .getNativeSession(agent.session)
        .runMemoryCommand(profile, { text: rawInput, locale: getLocale() }, cancellation),
    ),
  )
}
