// The two API formats that dsh speaks: OpenAI Chat Completions up to 0.1.5, and Anthropic Messages in 0.2.1.
import { extractText } from './content.js'

/**
 * A request in one shape for both formats.
 * @typedef {object} Request
 * @property {string} system the system prompt
 * @property {Message[]} messages the conversation after the system prompt; each tool result is a message
 * @property {{ name: string, description: string, parameters: object }[]} tools
 * @property {any} body the JSON body as it was sent
 */

/**
 * @typedef {{ role: string, content: string }} Message
 * @typedef {{ id: string, name: string, argumentsJson: string }} ToolCall
 * @typedef {{ text?: string, toolCall?: ToolCall, promptTokens: number }} Completion
 * @typedef {{ parseRequest(body: any): Request, formatStream(completion: Completion): string }} WireFormat
 */

const COMPLETION_TOKENS = 10

/** @type {WireFormat} */
export const CHAT_COMPLETIONS = {
  parseRequest(body) {
    /** @type {Message[]} */
    const messages = []
    for (const { role, content } of body.messages) messages.push({ role, content: extractText(content) })
    const system = messages[0].role === 'system' ? messages.shift() : undefined
    const tools = (body.tools ?? []).map((/** @type {any} */ tool) => tool.function)
    return { system: system?.content ?? '', messages, tools, body }
  },

  formatStream({ text, toolCall, promptTokens }) {
    const toolCalls = toolCall && [
      {
        index: 0,
        id: toolCall.id,
        type: 'function',
        function: { name: toolCall.name, arguments: toolCall.argumentsJson },
      },
    ]
    const usage = {
      prompt_tokens: promptTokens,
      completion_tokens: COMPLETION_TOKENS,
      total_tokens: promptTokens + COMPLETION_TOKENS,
    }
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', content: text, tool_calls: toolCalls } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: toolCall ? 'tool_calls' : 'stop' }], usage },
    ]
    return `${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('')}data: [DONE]\n\n`
  },
}

/** @type {WireFormat} */
export const MESSAGES = {
  parseRequest(body) {
    /** @type {Message[]} */
    const messages = []
    for (const { role, content } of body.messages) {
      if (role !== 'user' || typeof content === 'string') {
        messages.push({ role, content: extractText(content) })
        continue
      }
      // This format merges consecutive tool results and user messages into one message.
      for (const block of content) {
        if (block.type === 'tool_result') messages.push({ role: 'tool', content: extractText(block.content) })
        else messages.push({ role, content: extractText([block]) })
      }
    }
    const tools = []
    for (const { name, description, input_schema: parameters } of body.tools ?? []) {
      tools.push({ name, description, parameters })
    }
    return { system: extractText(body.system), messages, tools, body }
  },

  formatStream({ text, toolCall, promptTokens }) {
    const block = toolCall
      ? { type: 'tool_use', id: toolCall.id, name: toolCall.name, input: {} }
      : { type: 'text', text: '' }
    const delta = toolCall
      ? { type: 'input_json_delta', partial_json: toolCall.argumentsJson }
      : { type: 'text_delta', text }
    const message = { id: crypto.randomUUID(), type: 'message', role: 'assistant', model: 'scripted', content: [] }
    const stopReason = toolCall ? 'tool_use' : 'end_turn'
    const events = [
      { type: 'message_start', message: { ...message, usage: { input_tokens: promptTokens, output_tokens: 0 } } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: stopReason }, usage: { output_tokens: COMPLETION_TOKENS } },
      { type: 'message_stop' },
    ]
    return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
  },
}
