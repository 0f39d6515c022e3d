// A client for a running `dsh web`. It makes the calls that dsh's own UI makes, on every release line.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { extractText } from './content.js'

/** @import { DshFixture } from './dsh-fixture.js' */

const POLL_INTERVAL_MS = 15

export class WebServer {
  /** The address that dsh printed. From 0.1.5 it includes a login token. */
  loginUrl = ''
  origin = ''
  /** The headers of an API request, with the login cookie. */
  headers = { 'content-type': 'application/json', cookie: '' }
  /** The combined stdout and stderr of dsh. */
  output = ''

  /** @param {DshFixture} fixture @param {import('node:child_process').ChildProcessWithoutNullStreams} child */
  constructor(fixture, child) {
    this.fixture = fixture
    this.child = child
    this.exited = once(child, 'close')
    /** 0.1.0 has no login, and names its methods `session.create` instead of `session/create`. */
    this.hasLegacyApi = fixture.installation.line === '0.1.0'
    /** The path of the Memory page's endpoint. */
    this.pagePath = this.hasLegacyApi ? '/prolong/call' : '/api/prolong/call'
  }

  /** Waits until dsh prints its address, then logs in. */
  async connect() {
    this.loginUrl = await new Promise((resolve, reject) => {
      for (const stream of [this.child.stdout, this.child.stderr]) {
        stream.setEncoding('utf8').on('data', (chunk) => {
          this.output += chunk
          const match = this.output.match(/dsh web: (http:\/\/127\.0\.0\.1:\S+)\s/)
          if (match) resolve(match[1])
        })
      }
      this.exited.then(() => reject(new Error(`dsh exited before it printed its address:\n${this.output}`)), reject)
    })
    this.origin = new URL(this.loginUrl).origin
    if (this.hasLegacyApi) return
    const response = await fetch(this.loginUrl, { redirect: 'manual' })
    this.headers.cookie = response.headers.getSetCookie()[0].split(';')[0]
  }

  /** @param {string} method @param {object} payload @returns {Promise<any>} */
  async callRpc(method, payload = {}, channel = '/api') {
    const response = await fetch(`${this.origin}${channel}/${method}`, {
      method: 'POST',
      headers: this.headers,
      body: JSON.stringify({ type: 'client-request', rpcId: crypto.randomUUID(), method, payload }),
    })
    if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
    const { result } = /** @type {any} */ (await response.json())
    if (!result.ok) throw new Error(`${method}: ${result.error.message}`)
    return result.value
  }

  /** Calls a method of dsh's session API, such as `create` or `fork`. @param {string} name @param {object} request */
  callSessionApi(name, request = {}) {
    if (this.hasLegacyApi) return this.callRpc(`session.${name}`, request)
    return this.callRpc(`session/${name}`, { args: name === 'list' ? { _request: request } : { request } })
  }

  /** Sends a Memory page request. @param {object} request @returns {Promise<any>} */
  async callPage(request) {
    const response = this.hasLegacyApi
      ? this.callRpc('call', request, '/prolong')
      : this.callRpc('prolong/call', request)
    return JSON.parse(await response)
  }

  /** @returns {Promise<{ id: string, name: string }[]>} */
  async listPresets() {
    const response = this.hasLegacyApi
      ? this.callRpc('agentPreset.list')
      : this.callRpc('agentPresets/list', { args: {} })
    return (await response).presets
  }

  async createSession({ cwd = this.fixture.workspace, agentPreset = 'coding-kit' } = {}) {
    const { sessionId } = await this.callSessionApi('create', { cwd, agentPreset })
    return this.getSession(sessionId)
  }

  /** Returns an existing session; its next message resumes it. @param {string} id */
  getSession(id) {
    return new WebSession(this, id)
  }

  /** @param {NodeJS.Signals} signal */
  async stop(signal = 'SIGTERM') {
    this.child.kill(signal)
    await this.exited
  }
}

export class WebSession {
  /** @param {WebServer} web @param {string} id */
  constructor(web, id) {
    this.web = web
    this.id = id
  }

  /**
   * Runs one turn, and returns the requests that the model received in it.
   * @param {string} text @param {import('./scripted-model.js').ScriptStep[]} steps
   */
  async sendMessage(text, ...steps) {
    const { model } = this.web.fixture
    const firstIndex = model.requests.length
    model.setScript(steps)
    const requestId = this.web.hasLegacyApi ? undefined : crypto.randomUUID()
    const content = [{ type: 'text', text }]
    await this.web.callSessionApi('prompt', { requestId, sessionId: this.id, mode: 'queue', content })
    while ((await this.#readSummary())?.running) await sleep(POLL_INTERVAL_MS)
    return model.requests.slice(firstIndex)
  }

  /** Runs a slash command. @param {string} line @returns {Promise<{ kind: string, text: string }>} */
  async runCommand(line) {
    const attachments = this.web.hasLegacyApi ? { images: [] } : { submittedAttachments: [] }
    const response = await this.web.callRpc('commands/execute', { args: { agentId: this.id, line, ...attachments } })
    if (!response) throw new Error(`session ${this.id} has no command for: ${line}`)
    return response.result
  }

  /** Returns the text of the model's last message, as dsh recorded it. */
  async readLastReply() {
    const records = await this.readRecords()
    const record = records.findLast(({ event }) => event.type === 'assistant/message')
    return extractText(record?.event.data.message.content)
  }

  async fork() {
    const { sessionId } = await this.web.callSessionApi('fork', { sessionId: this.id })
    return this.web.getSession(sessionId)
  }

  /** @returns {Promise<{ running: boolean, projections: { asOfSeq: number } } | undefined>} */
  async #readSummary() {
    const { items } = await this.web.callSessionApi('list')
    return items.find((/** @type {{ sessionId: string }} */ { sessionId }) => sessionId === this.id)
  }

  /** Reads the end of dsh's session event log. @returns {Promise<{ event: { type: string, data: any } }[]>} */
  async readRecords(maxMessages = 1000) {
    if (this.web.hasLegacyApi)
      return (await this.web.callSessionApi('history', { sessionId: this.id, maxMessages })).events
    const throughSeq = (await this.#readSummary())?.projections.asOfSeq
    const address = { kind: 'session', sessionId: this.id }
    return (await this.web.callSessionApi('page', { address, throughSeq, maxMessages })).records
  }
}
