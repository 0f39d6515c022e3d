// The plugin on a bare Cordis context with dsh's real prompt, session, tool and command packages, in this process.
// There is no agent loop and no model: the test appends the events and calls the tools.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import * as logRow from '../index.js'
import * as kitRow from '../lib/rows/coding-kit.js'
import { getEntryScript, getInstallation } from './installations.js'

/** The file from which dsh's packages resolve. `npm run check-dsh` sets it to the user's installation. */
export const PACKAGE_BASE = process.env.PROLONG_DSH ?? getEntryScript(getInstallation())
const IDLE_SIGNAL = new AbortController().signal

/** @param {string} name @returns {Promise<any>} */
export const importDshPackage = async (name) =>
  import(pathToFileURL(createRequire(PACKAGE_BASE).resolve(`@deepseek-ai/${name}`)).href)

const { Context } = await importDshPackage('cordis')
const [prompts, scopes, sessions, tools, commands, shellEnv, agents, llm] = await Promise.all(
  ['system-prompt', 'scope', 'session', 'tools', 'commands', 'shell-env', 'agent', 'llm'].map((name) =>
    importDshPackage(`dsh-${name}`),
  ),
)

/**
 * @typedef {{ log?: object | false, kit?: object | false, directory?: string, beforeLoad?: (host: InProcessHost) =>
 * unknown }} Options
 */

export class InProcessHost {
  /** @type {any} */
  ctx = new Context()
  /** The plugin's loaded rows. @type {{ dispose(): Promise<void> }[]} */
  rows = []
  /** A context that may use dsh's services. @type {any} */
  services
  /** The Memory page's route, set by `provideConnection`. @type {any} */
  route

  /** @param {string} directory */
  constructor(directory) {
    this.directory = directory
    this.home = join(directory, 'home')
    this.workspace = join(directory, 'shop')
    mkdirSync(this.workspace, { recursive: true })
  }

  /** `log` and `kit` are the rows' configurations, or `false` to omit a row. @param {Options} options */
  static async start({ log = {}, kit = {}, directory, beforeLoad } = {}) {
    const host = new InProcessHost(directory ?? realpathSync(mkdtempSync(join(tmpdir(), 'prolong-'))))
    const { ctx } = host
    ctx.provide('dshHomePath', () => host.home)
    for (const service of [prompts, sessions, tools, commands]) await ctx.plugin(service.default, {})
    await ctx.plugin(shellEnv, { dshHome: host.home })
    await ctx.inject(
      ['systemPrompt', 'tools', 'sessions', 'commands', 'shellEnv'],
      (/** @type {any} */ services) => void (host.services = services),
    )
    for (const name of ['model', 'provider']) host.services.systemPrompt.variable(name, () => `test-${name}`)
    await beforeLoad?.(host)
    if (log) host.rows.push(await ctx.plugin(logRow, log))
    if (kit) host.rows.push(await ctx.plugin(kitRow, kit))
    return host
  }

  /** Registers a global tool. @param {string} name @param {(args: any) => string | Promise<string>} execute */
  addTool(name, execute = () => '') {
    const output = {
      schema: { type: 'string' },
      render: (/** @type {unknown} */ _, /** @type {string} */ text) => [{ type: 'text', text }],
    }
    this.services.tools.register({
      name,
      description: name,
      parameters: { type: 'object' },
      output,
      execute: async (/** @type {any} */ args) => execute(args),
    })
  }

  /**
   * @param {{ id?: string, cwd?: string, seed?: readonly object[], meta?: object, prepare?: (ctx: any) => void }}
   * options
   */
  async createAgent({ id = `session-${crypto.randomUUID()}`, cwd = this.workspace, seed, meta, prepare } = {}) {
    return Agent.create(this, (ctx) => ctx.sessions.create(id, { seed, meta: { cwd, ...meta } }), prepare)
  }

  /** Resumes the session of an agent of a previous host, as dsh does after a restart. @param {Agent} previous */
  resumeAgent(previous, events = previous.events) {
    return this.createAgent({ id: previous.id, seed: events, meta: previous.session.header })
  }

  /** Provides a `connection` service that captures the page's route, without an HTTP server. */
  async provideConnection() {
    await new Promise((resolve) =>
      this.ctx.provide('connection', {
        fetch: { register: (/** @type {any} */ route) => resolve((this.route = route)) },
      }),
    )
  }

  /** Sends a Memory page request. @param {unknown} payload @returns {Promise<any>} */
  async callPage(payload) {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ rpcId: '1', payload }),
    }
    const response = await this.route.fetch(new Request(`http://localhost${this.route.path}`, init))
    return JSON.parse((await response.json()).result.value)
  }

  /** Unloads the plugin, as dsh does on exit. */
  async stop() {
    for (const row of this.rows.splice(0)) await row.dispose()
  }

  async [Symbol.asyncDispose]() {
    await this.stop()
    rmSync(this.directory, { recursive: true, force: true, maxRetries: 5 })
  }
}

export class Agent {
  /** @type {any} */
  session
  turnCount = 0
  #stepCount = 0

  /** @param {InProcessHost} host */
  constructor(host) {
    this.host = host
    this.scope = scopes.createScope(host.services, this)
    this.ctx = this.scope.ctx
    this.dispatch = agents.agentEvents(host.services, this)
  }

  /** @param {InProcessHost} host @param {(ctx: any) => object} createSession @param {(ctx: any) => void} [prepare] */
  static async create(host, createSession, prepare) {
    const agent = new Agent(host)
    agent.session = createSession(agent.ctx)
    if (agent.session.firstLiveSeq) agent.turnCount = agent.events.filter(({ type }) => type === 'turn/start').length
    prepare?.(agent.ctx)
    agent.dispatch.emit('agent/created', {})
    // Commands are registered asynchronously, by injection.
    await new Promise((resolve) => setImmediate(resolve))
    return agent
  }

  /** @returns {string} */
  get id() {
    return this.session.header.id
  }

  /** @returns {readonly any[]} */
  get events() {
    return this.session.snapshotEvents?.(0) ?? this.session.events
  }

  /** @returns {Record<string, string>} */
  get env() {
    return this.host.services.shellEnv.collect({ agent: this })
  }

  fork() {
    return Agent.create(this.host, (ctx) =>
      ctx.sessions.fork(this.session, undefined, `session-${crypto.randomUUID()}`),
    )
  }

  createSubagent() {
    return this.host.createAgent({ cwd: this.session.header.cwd, meta: { parentSession: this.id, origin: 'subagent' } })
  }

  async dispose() {
    await this.flush()
    this.dispatch.emit('agent/disposed', {})
    await this.scope.dispose()
  }

  assemblePrompt() {
    return this.host.services.systemPrompt.assemble(agents.assembleContextFor(this))
  }

  /** Returns the system prompt of the next request. @returns {Promise<string>} */
  async renderPrompt() {
    return prompts.renderPrompt(await this.assemblePrompt())
  }

  /** Returns the messages that plugins add to the next step. @returns {Promise<any[]>} */
  async proposeStep() {
    const proposal = { messages: [], turn: this.turnCount, step: 2 + this.#stepCount, signal: IDLE_SIGNAL }
    const enter = async () => ({ kind: 'enter', messages: [] })
    return (await this.dispatch.waterfall('agent/pre-step', proposal, enter)).messages
  }

  /**
   * Starts a step, and returns the text of the notices that the plugin added to it, if any.
   * @returns {Promise<string | undefined>}
   */
  async startStep() {
    await this.assemblePrompt()
    const messages = await this.proposeStep()
    this.session.append('step/start', { turn: this.turnCount, step: 1 + ++this.#stepCount })
    for (const message of messages) this.session.append('user/message', message, { surfaceOp: 'append' })
    return messages.map(({ content }) => content[0].text).join('\n\n') || undefined
  }

  /** Runs `action` inside a complete step, which dsh's session store requires. @param {() => unknown} action */
  async runStep(action) {
    this.session.append('step/start', { turn: this.turnCount, step: ++this.#stepCount })
    await action()
    this.session.append('step/end', this.#position)
  }

  /**
   * Runs one turn: appends the user message `text`, then runs `action`.
   * @param {string} text @param {() => unknown} [action]
   */
  async runTurn(text, action) {
    this.session.append('turn/start', { turn: ++this.turnCount })
    this.appendUserMessage(text)
    await action?.()
    this.session.append('turn/end', { turn: this.turnCount, reason: { kind: 'completed' } })
    await this.flush()
  }

  /** @param {string} text */
  appendUserMessage(text) {
    const message = llm.createUserMessage({ content: [{ type: 'text', text }], source: { kind: 'user' } })
    this.session.append('user/message', message, { surfaceOp: 'append' })
  }

  /** @param {string} text */
  appendAssistantMessage(text) {
    const message = llm.createAssistantMessage({
      content: [{ type: 'text', text }],
      source: { provider: 'test', model: 'test' },
    })
    const streamed = this.session.header.version >= 3 ? { stream: [] } : {}
    this.session.append('assistant/message', { ...this.#position, message, ...streamed }, { surfaceOp: 'append' })
  }

  /** Appends a shell call and its result without running anything. @param {string} command @param {string} output */
  appendShellCall(command, output, exitCode = 0) {
    const text = exitCode === 0 ? output : `${output}\n[exit code: ${exitCode}]`
    const callId = this.#appendCall('bash', { command })
    this.#appendResult(callId, { content: [{ type: 'text', text }], isError: false })
  }

  /** Runs a tool through dsh's runtime, without appending events. @param {string} name @param {unknown} args */
  executeTool(name, args, callId = 'unrecorded') {
    return this.host.services.tools.execute({ callId, name, arguments: args, agent: this, signal: IDLE_SIGNAL })
  }

  /**
   * Calls a tool as the agent loop does. A failure's text starts with `Error: `.
   * @param {string} name @param {unknown} args @returns {Promise<string>}
   */
  async callTool(name, args) {
    const callId = this.#appendCall(name, args)
    await this.flush()
    const result = await this.executeTool(name, args, callId)
    this.#appendResult(callId, result)
    return result.content[0].text
  }

  /** @param {string} command @param {string} [path] @param {object} [args] */
  callMemory(command, path, args) {
    return this.callTool('memory', { command, ...(path === undefined ? {} : { path }), ...args })
  }

  /** @param {string} path @param {string} text */
  saveNote(path, text) {
    return this.callMemory('create', path, { file_text: text })
  }

  /** A failure's text starts with `Error: `. @param {string} line @returns {Promise<string>} */
  async runCommand(line) {
    const { result } = await this.host.services.commands.execute(this, line, [], IDLE_SIGNAL)
    return result.kind === 'error' ? `Error: ${result.text}` : result.text
  }

  flush() {
    return this.host.services.sessions.flush(this.session)
  }

  async readLog() {
    await this.flush()
    return readFileSync(this.env.DSH_PROLONG_LOG, 'utf8')
  }

  get #position() {
    return { turn: this.turnCount, step: this.#stepCount }
  }

  /** @param {string} name @param {unknown} args */
  #appendCall(name, args) {
    const callId = crypto.randomUUID()
    this.session.append('tool/call', { ...this.#position, callId, name, arguments: JSON.stringify(args) })
    return callId
  }

  /** @param {string} callId @param {{ content: object[], isError: boolean }} result */
  #appendResult(callId, { content, isError }) {
    const message = llm.createToolResultMessage({ callId, content, isError })
    this.session.append('tool/result', { ...this.#position, message }, { surfaceOp: 'append' })
  }
}
