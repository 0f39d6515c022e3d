// A mock of DeepSeek's API with scripted responses. It records what a model receives, not how a model behaves.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { CHAT_COMPLETIONS, MESSAGES } from './wire-formats.js'

/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { Request } from './wire-formats.js' */

/**
 * @typedef {{ text?: string, tool?: string, args?: object, promptTokens?: number, error?: string, subagent?:
 * SubagentScript }} ModelResponse
 * @typedef {{ prompt: string, steps: ScriptStep[] }} SubagentScript
 * @typedef {ModelResponse | ((request: Request) => ModelResponse | Promise<ModelResponse>)} ScriptStep
 */

/** @type {(text: string) => ModelResponse} */
export const replyWith = (text) => ({ text })
/** @type {(tool: string, args: object) => ModelResponse} */
export const callTool = (tool, args) => ({ tool, args })
/** @type {(command: string) => ModelResponse} */
export const callBash = (command) => callTool('bash', { command, description: 'Run a command' })
/** @type {(args: object) => ModelResponse} */
export const callMemory = (args) => callTool('memory', args)
/** @type {(path: string, text: string) => ModelResponse} */
export const saveNote = (path, text) => callMemory({ command: 'create', path, file_text: text })

/**
 * Starts a subagent that follows `steps`. dsh 0.2.1 runs it concurrently, so the model defers the parent's next
 * request until the subagent's final reply, and the requests have the same order on every release.
 * @param {string} prompt @param {ScriptStep[]} steps @returns {ModelResponse}
 */
export function callSubagent(prompt, ...steps) {
  const args = { description: 'Delegate', prompt, run_in_background: false }
  return { tool: 'subagent', args, subagent: { prompt, steps } }
}

/** @type {(request: Request) => string} */
export const getSystemPrompt = (request) => request.system
/** @type {(request: Request) => string[]} */
export const getToolNames = (request) => request.tools.map(({ name }) => name)
/** @type {(request: Request) => string} */
export const getLastToolResult = (request) => request.messages.findLast(({ role }) => role === 'tool')?.content ?? ''
/** @type {(request: Request) => string} */
export const getConversation = (request) => request.messages.map(({ content }) => content).join('\n')

/** Returns the parts of the request body that a provider's prefix cache keys on, in order. @param {Request} request */
export function getCacheableParts({ body }) {
  return [body.tools, body.system ?? null, ...body.messages]
}

export class ScriptedModel {
  /** The agents' requests, in order; title and summary requests are excluded. @type {Request[]} */
  requests = []
  /** The response to a compaction request. */
  summary = 'The user and the assistant worked on the project.'
  url = ''
  /** @type {ScriptStep[]} */
  #steps = []
  /** @type {(SubagentScript & { completion: PromiseWithResolvers<void> }) | undefined} */
  #subagent
  #callCount = 0
  #server = createServer((incoming, outgoing) => this.#handleRequest(incoming, outgoing))

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1').unref(), 'listening')
    this.url = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (this.#server.address()).port}`
  }

  /** Sets the next responses. After the last one, the model replies "Done." @param {ScriptStep[]} steps */
  setScript(steps) {
    this.#steps = [...steps]
  }

  [Symbol.dispose]() {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  /** @param {IncomingMessage} incoming @param {ServerResponse} outgoing */
  async #handleRequest(incoming, outgoing) {
    // The body is incomplete if the test has killed dsh.
    const body = /** @type {any} */ (await json(incoming).catch(() => undefined))
    if (!body?.messages) return void outgoing.writeHead(404).end()
    const format = incoming.url?.includes('/messages') ? MESSAGES : CHAT_COMPLETIONS
    const isCompaction = 'x-deepseek-harness-compact' in incoming.headers
    const response = isCompaction ? replyWith(this.summary) : await this.#getNextResponse(format.parseRequest(body))
    const { text, tool, args, promptTokens = 100, error } = response
    if (error) {
      outgoing.writeHead(400, { 'content-type': 'application/json' })
      outgoing.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message: error } }))
      return
    }
    const toolCall = tool
      ? { id: `call_${++this.#callCount}`, name: tool, argumentsJson: JSON.stringify(args) }
      : undefined
    outgoing.writeHead(200, { 'content-type': 'text/event-stream' })
    outgoing.end(format.formatStream({ text, toolCall, promptTokens }))
  }

  /** @param {Request} request */
  async #getNextResponse(request) {
    const isTitleRequest = request.tools.length === 0
    if (isTitleRequest) return replyWith('Scripted session')
    const subagent = request.messages[0].content === this.#subagent?.prompt ? this.#subagent : undefined
    if (!subagent) await this.#subagent?.completion.promise
    this.requests.push(request)
    const step = (subagent?.steps ?? this.#steps).shift() ?? replyWith('Done.')
    const response = typeof step === 'function' ? await step(request) : step
    if (response.subagent) {
      const { prompt, steps } = response.subagent
      this.#subagent = { prompt, steps: [...steps], completion: Promise.withResolvers() }
    }
    if (!response.tool) subagent?.completion.resolve()
    return response
  }
}
