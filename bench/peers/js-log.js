// Two peers of the log in plain JavaScript. Neither replays missed events, locks, or recovers truncated output.
import { appendFileSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { extractText } from '../../testbed/content.js'

/**
 * @typedef {{ seq: number, time: number, type: string, data: any }} Event
 * @typedef {{ on(name: string, listener: (session: unknown, event: Event) => unknown): unknown }} Context
 */

/** The patterns of crates/core/src/secrets. The validation of each match is omitted, which favours the peer. */
const SECRET_PATTERNS = [
  /-----(?:BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g,
  /sk-(?:[A-Za-z0-9]{32,}|(?:ant|proj|svcacct|admin|or|sp)-[\w-]{32,})[\w-]*|(?:[sr]k_(?:live|test)_|whsec_)[A-Za-z0-9]{20,}|gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,}|glpat-[\w.-]{19,}\w|(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|ya29\.[\w-]{40,}|GOCSPX-[\w-]{28}|LTAI[A-Za-z0-9]{12,20}\b|AKID[A-Za-z0-9]{32}\b|xox[abeprs]-\d[\w-]{20,}|hooks\.slack\.com\/services\/T\w+\/B\w+\/\w{20,}|npm_[A-Za-z0-9]{36}\b|pypi-AgE[\w-]{50,}|hf_[A-Za-z0-9]{34}\b|SG\.[\w-]{22}\.[\w-]{43}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
  /(?:(?:Bearer|bearer|BEARER)|(?:ization|IZATION)\\?["']?\s?[:=]\s?\\?["']?(?:[Bb]asic|[Tt]oken)) +[\w.~+/-]{8,}=*/g,
  /:\/\/[^\s:/@"'<>]{0,100}:[^\s/"'<>]{1,200}@[\w[]/g,
  /:\/\/[A-Za-z0-9]{32,200}@\w/g,
  /curl (?: |\\\n|[^\s|;&][^\s|;]* )*?(?:-u|--user) ['"]?[^\s:]+:[^\s'"]+/g,
  /mysql\w* (?:[^\n|;&]*? )?-p['"]?[^\s'"]{4,}/g,
  /(?:password|passwd|passphrase|secret|token|_pass|pwd|key|key_base|密码|密钥)(?:(?:\\?["'`]\]?|\*\*)?[ \t]*(?:: ?&?str(?:ing)? ?=|:=|=>|[:=：])[ \t]*|["'], ?|[> ])\S{6,}/gi,
]

/** @param {Event} event */
function extractEventText({ type, data }) {
  if (type === 'assistant/message') return extractText(data.message.content)
  if (type === 'tool/result') return extractText(data.message.content[0].content ?? data.message.content)
  if (type !== 'tool/call') return undefined
  return Object.entries(JSON.parse(data.arguments))
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n')
}

/** @param {Event} event @param {string} text */
function formatSection({ seq, time, type }, text) {
  return `=== #${seq} ${new Date(time).toISOString()} ${type}\n${text.replaceAll('\n=== #', '\n␐=== #')}\n=== #end\n`
}

/** Formats and appends on the event loop, with no redaction. @param {Context} ctx @param {string} file */
export function logSynchronously(ctx, file) {
  ctx.on('session/event', (_, event) => {
    const text = extractEventText(event)
    if (text !== undefined) appendFileSync(file, formatSection(event, text))
  })
}

/** Redacts, queues, and appends each batch in one write. @param {Context} ctx @param {string} file */
export async function logThroughQueue(ctx, file) {
  const handle = await open(file, 'a')
  /** @type {string[]} */
  const queue = []
  let lastWrite = Promise.resolve()
  ctx.on('session/event', (_, event) => {
    const text = extractEventText(event)
    if (text === undefined) return
    let redacted = text
    for (const pattern of SECRET_PATTERNS) redacted = redacted.replace(pattern, '[REDACTED]')
    queue.push(formatSection(event, redacted))
    if (queue.length === 1) lastWrite = lastWrite.then(() => handle.appendFile(queue.splice(0).join('')))
  })
  ctx.on('session/flush', () => lastWrite)
  return handle
}
