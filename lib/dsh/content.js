// Reads and creates dsh's messages.
import { PACKAGE_NAME } from './installation.js'

/** @import { Block, Session } from './types.js' */

/** @param {readonly Block[]} blocks */
export function extractText(blocks) {
  if (blocks.length === 1 && blocks[0].type === 'text') return blocks[0].text ?? ''
  const visibleBlocks = blocks.filter(({ type }) => type !== 'reasoning' && type !== 'tool-call')
  return visibleBlocks.map(({ type, text }) => text ?? `[${type}]`).join('\n')
}

/** @param {readonly Block[]} blocks */
export function extractReasoning(blocks) {
  let reasoning
  for (const { type, text } of blocks) if (type === 'reasoning') reasoning = reasoning ? `${reasoning}\n${text}` : text
  return reasoning
}

/**
 * Any other `source`, or a further field in it, fails the turn, or makes the session impossible to open later.
 * @param {Session} session @param {string} id @param {{ summary: string, text: string }} notice
 */
export function createNoticeMessage(session, id, { summary, text }) {
  const source =
    session.header.version >= 4 ? { kind: `plugin:${PACKAGE_NAME}` } : { kind: 'plugin', plugin: PACKAGE_NAME }
  return { id, role: 'user', content: [{ type: 'text', text }], source: { ...source, form: 'notice', summary } }
}
