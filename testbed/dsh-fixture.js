// Drives the real dsh in a temporary home, with the plugin installed the way a user installs it.
import { execFile, spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { getEntryScript, getExecutable, getInstallation } from './installations.js'
import { ScriptedModel } from './scripted-model.js'
import { WebServer } from './web-server.js'

export const ROOT = join(import.meta.dirname, '..')
const PNPM_DIRECTORY = join(ROOT, '.tools/pnpm/node_modules/.bin')

/** A dsh home, a workspace and a scripted model, all removed on disposal. */
export class DshFixture {
  /** The dsh that starts from now on. */
  installation = getInstallation()
  directory = realpathSync(mkdtempSync(join(tmpdir(), 'prolong-')))
  home = join(this.directory, 'home')
  workspace = join(this.directory, 'shop')
  model = new ScriptedModel()
  /** Added to the environment of every dsh that starts from now on. @type {NodeJS.ProcessEnv} */
  env = {}
  #isStandalone = false
  /** @type {WebServer[]} */
  #servers = []

  /**
   * @param {string[]} profiles the profiles to install the plugin into
   * @param {{ standalone?: boolean }} options `standalone` runs the wheel's executable, with the Node that it embeds
   */
  static async create(profiles, { standalone = false } = {}) {
    const fixture = new DshFixture()
    fixture.#isStandalone = standalone
    mkdirSync(fixture.workspace)
    await fixture.model.listen()
    for (const profile of profiles) await fixture.runDsh('plugin', '--profile', profile, 'add', ROOT)
    return fixture
  }

  /** Runs dsh until it exits. Rejects if the exit code is not 0. @param {string[]} args */
  runDsh(...args) {
    const [program, ...leadingArgs] = this.#getCommand()
    return promisify(execFile)(program, [...leadingArgs, ...args], this.#getSpawnOptions())
  }

  /** Replaces the user's overrides for a profile. @param {string} profile @param {object[]} rows */
  writePatch(profile, rows) {
    writeFileSync(join(this.home, 'profiles', profile, 'cordis.patch.yml'), JSON.stringify(rows))
  }

  /**
   * Adds a preset to the web profile, as a user does. On dsh 0.2.1 this replaces the profile's overrides.
   * @param {string} id @param {object[]} plugins the preset's rows
   */
  writePreset(id, plugins) {
    if (this.installation.line === '0.2.1') {
      const row = { id: `preset-${id}`, name: '@deepseek-ai/dsh-agent-preset', config: { id, plugins } }
      return this.writePatch('web', [{ insert: [row] }])
    }
    const directory = join(this.home, '.agent-presets', id)
    mkdirSync(directory, { recursive: true })
    writeFileSync(join(directory, 'agent.cordis.yml'), JSON.stringify(plugins))
  }

  /** Runs one task in the headless profile. @param {string} task @param {import('./scripted-model.js').ScriptStep[]} steps */
  async runHeadless(task, ...steps) {
    const firstIndex = this.model.requests.length
    this.model.setScript(steps)
    const output = await this.runDsh('--profile', 'headless', task)
    return { ...output, requests: this.model.requests.slice(firstIndex) }
  }

  /** Starts the web profile, and returns when dsh has printed its address. */
  async startWeb() {
    const [program, ...leadingArgs] = this.#getCommand()
    const args = [...leadingArgs, 'web', '--no-open', '--host', '127.0.0.1', '--port', '0']
    const web = new WebServer(this, spawn(program, args, this.#getSpawnOptions()))
    this.#servers.push(web)
    await web.connect()
    return web
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.#servers.map((web) => web.stop()))
    this.model[Symbol.dispose]()
    rmSync(this.directory, { recursive: true, force: true })
  }

  /** Returns the program that starts dsh, and its leading arguments. */
  #getCommand() {
    if (this.#isStandalone) return [getExecutable(this.installation.directory)]
    return [process.execPath, getEntryScript(this.installation)]
  }

  #getSpawnOptions() {
    const env = {
      ...process.env,
      PATH: `${PNPM_DIRECTORY}${delimiter}${process.env.PATH}`,
      // Shared by every boot, so that Node compiles dsh's modules once.
      NODE_COMPILE_CACHE: join(ROOT, '.tools/compile-cache'),
      DSH_HOME: this.home,
      DSH_TELEMETRY_DISABLED: '1',
      DEEPSEEK_API_KEY: 'scripted',
      DEEPSEEK_BASE_URL: this.model.url,
      ...this.env,
    }
    return { cwd: this.workspace, env }
  }
}
