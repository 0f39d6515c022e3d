// Runs sessions in one dsh process, and restarts it after a kill.
import { randomInt } from 'node:crypto'
import { globSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { callBash, callMemory, callTool, getLastToolResult, saveNote } from '../../testbed/scripted-model.js'
import { pickRandom, takeRandom } from './ledger.js'

/** @import { DshFixture } from '../../testbed/dsh-fixture.js' */
/** @import { ModelResponse } from '../../testbed/scripted-model.js' */
/** @import { WebServer, WebSession } from '../../testbed/web-server.js' */

export const SHARED_NOTE = '/memories/repo/shared.md'
const TURNS_PER_SESSION = 8
const RETRY_DELAY_MS = 200

export class DshWorker {
  /** @type {WebServer | undefined} */
  web
  /** @type {{ id: string, markers: string[], turnCount: number } | undefined} */
  #session

  /** @param {DshFixture} fixture @param {import('./ledger.js').Ledger} ledger */
  constructor(fixture, ledger) {
    this.fixture = fixture
    this.ledger = ledger
  }

  /** Returns whether there was a process to kill. */
  killProcess() {
    const { web } = this
    this.web = undefined
    return web?.child.kill('SIGKILL') ?? false
  }

  /** @param {AbortSignal} signal */
  async runTurns(signal) {
    while (!signal.aborted) {
      while (!this.web && this.ledger.isDiskFull) await sleep(RETRY_DELAY_MS)
      const startEpoch = this.ledger.diskEpoch
      let web
      try {
        web = this.web ??= await this.fixture.startWeb()
        await this.#runTurn(web)
      } catch (error) {
        const wasKilled = web && web !== this.web
        if (wasKilled) {
          // dsh stores a new session after a delay, and loses it if it is killed first.
          const recordPattern = `sessions/*/${this.#session?.id}/*.jsonl*`
          if (globSync(recordPattern, { cwd: this.fixture.home }).length === 0) this.#session = undefined
          continue
        }
        this.ledger.recordFailure(startEpoch, `dsh: ${error}`)
        // dsh itself can exit or give up on a session when the disk is full.
        this.#session = undefined
        if (web?.child.exitCode !== null) this.web = undefined
        await sleep(RETRY_DELAY_MS)
      }
    }
  }

  /** @param {WebServer} web */
  async #runTurn(web) {
    const { ledger } = this
    if (!this.#session) {
      const { id } = await web.createSession({ agentPreset: pickRandom(['standard', 'coding-kit']) })
      this.#session = { id, markers: [], turnCount: 0 }
      ledger.sessionIds.add(id)
    }
    const state = this.#session
    const session = web.getSession(state.id)
    const [promptMarker, noteMarker, lineMarker, outputMarker] = Array.from({ length: 4 }, () => ledger.createMarker())
    const path = `/memories/${pickRandom(['', 'repo/'])}n${noteMarker.match(/\d+/)}.md`
    state.markers.push(promptMarker)

    const steps = [
      this.#expectSuccess('create', saveNote(path, `The value of this setting is ${noteMarker}.\n`), () => {
        ledger.noteWrites.set(noteMarker, path)
        ledger.forgettableNotes.push({ path, marker: noteMarker })
      }),
      this.#expectSuccess(
        'insert',
        callMemory({ command: 'insert', path: SHARED_NOTE, insert_line: 0, insert_text: `${lineMarker}\n` }),
        () => ledger.noteWrites.set(lineMarker, SHARED_NOTE),
      ),
      this.#expectSuccess('bash', callBash(`seq ${randomInt(3000)}; echo ${outputMarker}; exit ${randomInt(2)}`), () =>
        ledger.outputMarkers.push(outputMarker),
      ),
      this.#expectSuccess('recall', callTool('recall', { query: `setting ${randomInt(3000)}` })),
    ]
    await session.sendMessage(`Work on ${promptMarker}.`, ...chainSteps(steps))
    this.fixture.model.requests.length = 0
    await this.#runRandomCommand(session)
    // On a full disk dsh fails each turn at once, and stores nothing of a new session.
    if (ledger.isDiskFull) return void (await sleep(RETRY_DELAY_MS))
    if (++state.turnCount < TURNS_PER_SESSION) return
    ledger.finishedSessions.push(state)
    this.#session = undefined
  }

  /** @param {string} name @param {ModelResponse} call @param {() => unknown} [onSuccess] @returns {CheckedCall} */
  #expectSuccess(name, call, onSuccess) {
    const startEpoch = this.ledger.diskEpoch
    const checkResult = (/** @type {string} */ result) => {
      if (result.startsWith('Error')) return this.ledger.recordFailure(startEpoch, `${name}: ${result}`)
      this.ledger.countOperation(name)
      onSuccess?.()
    }
    return { call, checkResult }
  }

  /** @param {WebSession} session */
  async #runRandomCommand(session) {
    const { ledger } = this
    /** @param {string} line */
    async function runCommand(line) {
      const startEpoch = ledger.diskEpoch
      const { kind, text } = await session.runCommand(line)
      if (kind === 'error') ledger.recordFailure(startEpoch, `${line}: ${text}`)
      return kind === 'success'
    }
    const note = randomInt(3) === 0 ? takeRandom(ledger.forgettableNotes) : undefined
    if (note)
      await ledger.recordErasure('/memory forget', [note.marker], () => runCommand(`/memory forget ${note.path}`))
    if (randomInt(20) === 0 && (await runCommand('/prolong import'))) ledger.countOperation('/prolong import')
  }
}

/** @typedef {{ call: ModelResponse, checkResult(result: string): void }} CheckedCall */

/** A result counts as acknowledged when the model receives it, in the next request. @param {CheckedCall[]} calls */
function chainSteps(calls) {
  return [...calls, undefined].map(
    (step, index) => (/** @type {import('../../testbed/wire-formats.js').Request} */ request) => {
      calls[index - 1]?.checkResult(getLastToolResult(request))
      return step?.call ?? { text: 'Done.' }
    },
  )
}
