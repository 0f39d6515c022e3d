/** @typedef {{ type: string, text?: string }} ContentBlock */

/** Joins the text blocks of a message. @param {string | readonly ContentBlock[] | null | undefined} content */
export function extractText(content) {
  if (typeof content === 'string') return content
  let text
  for (const block of content ?? []) {
    if (block.type === 'text') text = text === undefined ? block.text : `${text}\n${block.text}`
  }
  return text ?? ''
}
