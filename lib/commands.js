// Registers a slash command.
import { describeError } from './host-error.js'
import { getLocale } from './locale.js'

/** @import { Context, Invocation } from './dsh/types.js' */
/** @import { Reply } from '../native/binding.cjs' */

/**
 * @param {Context} ctx @param {import('./runtime.js').Runtime} runtime
 * @param {{ name: string, description: string, input: { hint: string } }} definition
 * @param {(invocation: Invocation) => Promise<Reply>} runCommand
 */
export function registerCommand(ctx, runtime, definition, runCommand) {
  /** @param {Invocation} invocation */
  async function handleInvocation(invocation) {
    try {
      const { text, isError } = await runCommand(invocation)
      return { kind: isError ? 'error' : 'success', text }
    } catch (error) {
      return {
        kind: 'error',
        text: runtime.native.formatHostProblem(JSON.stringify(describeError(error)), getLocale()),
      }
    }
  }
  // The arguments may hold a credential or a text to erase, and dsh 0.2 sends its session events to the provider.
  const command = { ...definition, recordInput: false, handler: handleInvocation }
  const fiber = ctx.inject(['commands'], ({ commands }) => {
    runtime.runGuarded({ command: definition.name }, () => commands.register(command))
  })
  return () => fiber.dispose()
}
