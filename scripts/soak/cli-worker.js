// Runs one `prolong` command after another.
import { execFile } from 'node:child_process'
import { randomInt, randomUUID } from 'node:crypto'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT } from '../process.js'
import { getExecutableName } from '../release/platforms.js'
import { SHARED_NOTE } from './dsh-worker.js'
import { pickRandom, takeRandom } from './ledger.js'

const EXECUTABLE = join(ROOT, 'native', getExecutableName(`${process.platform}-${process.arch}`))
const COMMAND_INTERVAL_MS = 100
const COMMAND_TIMEOUT_MS = 60_000
/** Most commands finish within this time, so a later kill would miss them. */
const MAX_KILL_DELAY_MS = 40

export class CliWorker {
  /** The number of commands that are still to be killed. */
  pendingKillCount = 0

  /** @param {import('../../testbed/dsh-fixture.js').DshFixture} fixture @param {import('./ledger.js').Ledger} ledger */
  constructor(fixture, ledger) {
    this.fixture = fixture
    this.ledger = ledger
  }

  /** @param {AbortSignal} signal */
  async runCommands(signal) {
    const operations = [this.#addLine, this.#search, this.#importSession, this.#redactText, this.#forgetSession]
    while (!signal.aborted) {
      await pickRandom(operations).call(this)
      await sleep(COMMAND_INTERVAL_MS)
    }
  }

  /** Resolves with stdout, which is empty if nothing matched, or with `undefined` if the command was killed or failed. @param {string[]} args */
  runCommand(...args) {
    const { ledger, fixture } = this
    const startEpoch = ledger.diskEpoch
    const options = { cwd: fixture.workspace, env: { DSH_HOME: fixture.home }, timeout: COMMAND_TIMEOUT_MS }
    /** @type {PromiseWithResolvers<string | undefined>} */
    const { promise, resolve } = Promise.withResolvers()
    const child = execFile(EXECUTABLE, args, options, (error, stdout, stderr) => {
      const isSuccess = !error || (args[0] === 'search' && error.code === 1)
      if (error?.signal === 'SIGKILL') {
        this.pendingKillCount--
        ledger.countOperation('kill of the CLI')
      } else if (!isSuccess) {
        ledger.recordFailure(startEpoch, `prolong ${args.join(' ')}: ${error?.signal ?? ''}${stderr}`)
      }
      if (!isSuccess) resolve(undefined)
      else resolve(error ? '' : stdout)
    })
    if (this.pendingKillCount > 0) setTimeout(() => child.kill('SIGKILL'), randomInt(MAX_KILL_DELAY_MS))
    return promise
  }

  /** @param {string[]} args */
  async #isAcknowledged(...args) {
    return (await this.runCommand(...args)) !== undefined
  }

  async #addLine() {
    const marker = this.ledger.createMarker()
    if (!(await this.#isAcknowledged('notes', 'add', SHARED_NOTE, marker))) return
    this.ledger.noteWrites.set(marker, SHARED_NOTE)
    this.ledger.countOperation('prolong notes add')
  }

  async #search() {
    if (await this.#isAcknowledged('search', 'work', String(randomInt(3000))))
      this.ledger.countOperation('prolong search')
  }

  async #importSession() {
    const marker = this.ledger.createMarker()
    const sessionId = randomUUID()
    const path = join(this.fixture.directory, `${sessionId}.jsonl`)
    const message = { role: 'user', content: `Work on ${marker}.` }
    const record = { type: 'user', sessionId, cwd: this.fixture.workspace, timestamp: new Date(), message }
    writeFileSync(path, `${JSON.stringify(record)}\n`)
    if (await this.#isAcknowledged('import', 'claude-code', path)) {
      this.ledger.importedMarkers.add(marker)
      this.ledger.countOperation('prolong import')
    }
    rmSync(path)
  }

  async #redactText() {
    const marker = randomInt(4) === 0 && takeRandom(this.ledger.outputMarkers)
    if (marker)
      await this.ledger.recordErasure('prolong redact', [marker], () => this.#isAcknowledged('redact', marker))
  }

  async #forgetSession() {
    const { ledger } = this
    const session = randomInt(30) === 0 && takeRandom(ledger.finishedSessions)
    if (!session) return
    ledger.sessionIds.delete(session.id)
    await ledger.recordErasure('prolong forget', session.markers, () => this.#isAcknowledged('forget', session.id))
  }
}
