// A peer: reads the notes into the system prompt again at every step, which is how it detects external edits.
import { readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'

export const inject = ['systemPrompt']

/** @param {{ systemPrompt: any }} ctx @param {{ directory: string }} config */
export function apply(ctx, { directory }) {
  const readNote = (/** @type {string} */ name) => `## ${name}\n${readFileSync(join(directory, name), 'utf8')}`
  ctx.systemPrompt.variable('notes', () => readdirSync(directory).toSorted().map(readNote).join('\n'))
  ctx.systemPrompt.section({ name: 'notes', order: 150, text: '{{notes}}' })
}
