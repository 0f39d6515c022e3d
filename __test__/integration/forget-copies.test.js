import assert from 'node:assert/strict'
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  assertExcludes,
  assertIncludes,
  countOccurrences,
  findFilesContaining,
  getSectionTexts,
  readText,
  writeFile,
} from '../support.js'
import { restartHost, startHost } from './setup.js'

const NOTE = '/memories/landlord.md'
const NOTE_TEXT = "# Landlord\nThe user's landlord is Ms Quillfeather.\n"
const EXPECTED_REQUEST = '[REDACTED note]\nalso run the tests'

function runWritingTurn(agent, beforeReply) {
  return agent.runTurn('remember that my landlord is Ms Quillfeather\nalso run the tests', async () => {
    agent.session.append('session/title', { title: 'remember that my landlord is Ms Quillf' })
    await agent.saveNote(NOTE, NOTE_TEXT)
    agent.appendShellCall('npm test', '12 passing')
    await beforeReply?.()
    agent.appendAssistantMessage('Noted: you rent from Quillfeather.\nThe tests pass.')
  })
}

async function assertOnlyStatementsErased(agent) {
  const log = await agent.readLog()
  assert.equal(getSectionTexts(log, 'user')[0], EXPECTED_REQUEST)
  assertIncludes(log, '12 passing', 'The tests pass.')
  assertExcludes(log, 'Quillf')
}

test('forgetting a note erases its statements in the turn that wrote it, and counts other mentions', async (t) => {
  const { host, agent } = await startHost(t)
  const other = await host.createAgent()
  await other.runTurn('call Quillfeather tomorrow')
  await runWritingTurn(agent)
  const reply = await agent.runCommand(`/memory forget ${NOTE}`)
  assertIncludes(reply, '3 lines', '1 other line', other.env.DSH_PROLONG_LOG)
  assertExcludes(reply, 'Quillf')
  await assertOnlyStatementsErased(agent)
  assertExcludes(await other.callTool('recall', { query: 'landlord' }), 'my landlord')
  assert.deepEqual(findFilesContaining(host.home, 'Quillf'), [other.env.DSH_PROLONG_LOG])
})

test('a replay does not restore the statements, even of a log that did not exist during the forget', async (t) => {
  const { host, agent } = await startHost(t)
  await runWritingTurn(agent)
  const other = await host.createAgent()
  assertIncludes(await other.callTool('recall', { query: 'landlord' }), 'my landlord')
  rmSync(agent.env.DSH_PROLONG_LOG)
  await other.runCommand(`/memory forget ${NOTE}`)
  assert.deepEqual(findFilesContaining(host.home, 'Quillf'), [])
  const resumed = await restartHost(t, agent)
  await resumed.runTurn('remember that my plumber is Mr Oakes', () => resumed.saveNote(NOTE, 'Plumber: Mr Oakes'))
  await assertOnlyStatementsErased(resumed)
  assertIncludes(await resumed.readLog(), 'my plumber is Mr Oakes')
})

test('a replay does not restore erased lines that no call of the session wrote', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  writeFile(notesDirectory, 'landlord.md', NOTE_TEXT)
  await agent.runTurn('add the rent', async () => {
    agent.appendShellCall('cat landlord.md; npm test', `${NOTE_TEXT}12 passing`)
    await agent.callMemory('insert', NOTE, { insert_line: 2, insert_text: 'Rent: 900' })
    agent.appendAssistantMessage('Done.\nYour landlord is Ms Quillfeather.')
  })
  await agent.runCommand(`/memory forget ${NOTE}`)
  rmSync(agent.env.DSH_PROLONG_LOG)
  await agent.runTurn('continue')
  assertExcludes(await agent.readLog(), 'Quillf')
  assertIncludes(await agent.readLog(), '12 passing', 'Done.')
})

test('a note that another host forgets during the turn that wrote it is erased from the rest of the turn', async (t) => {
  const { host, agent } = await startHost(t)
  const { agent: other } = await startHost(t, { directory: host.directory })
  await runWritingTurn(agent, () => agent.flush().then(() => other.runCommand(`/memory forget ${NOTE}`)))
  await assertOnlyStatementsErased(agent)
})

test('a read of a note by its real path is not logged, and one that an earlier release logged is erased', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  const noteFile = writeFile(notesDirectory, 'landlord.md', NOTE_TEXT)
  host.addTool('read', () => NOTE_TEXT)
  const reader = await host.createAgent()
  await reader.runTurn('look', async () => {
    await reader.callTool('read', { file_path: noteFile })
    reader.appendShellCall(`sed -n 1,2p ${noteFile}`, NOTE_TEXT)
    reader.appendShellCall(`grep -n Ms ${noteFile} | cut -c1-40; npm test`, 'OUTPUT\n12 passing')
  })
  const logFile = reader.env.DSH_PROLONG_LOG
  await reader.dispose()
  assertExcludes(readText(logFile), 'Quillf')

  const oldLog = readText(logFile).replace('[2 lines left out of the log]', NOTE_TEXT.replace(/^(?=.)/gm, '1: '))
  writeFileSync(logFile, oldLog.replace('OUTPUT', "2:The user's landlord is Ms Quillfeat"))
  await agent.runCommand(`/memory forget ${NOTE}`)
  assertExcludes(readText(logFile), 'Quillf', '# Landlord')
  assertIncludes(readText(logFile), '12 passing')
})

/** A linear congruential generator of integers below `limit`. */
function createRandom(seed) {
  let state = seed
  return (limit) => {
    state = (state * 48_271) % 2_147_483_647
    return state % limit
  }
}

/** Applies each operation to a host and to a plain model of what must and must not be stored. */
class Scenario {
  /** By file name: the present token, and all tokens that the note ever held. */
  notes = new Map()
  loggedTokens = new Set()
  erasedTokens = new Set()
  #tokenCount = 0

  constructor(t, agent, random) {
    Object.assign(this, { t, agent, random })
  }

  #createToken() {
    return `zq${String(++this.#tokenCount).padStart(4, '0')}x`
  }

  #pick(items) {
    const candidates = [...items]
    return candidates[this.random(candidates.length || 1)]
  }

  #eraseToken(token) {
    this.loggedTokens.delete(token)
    this.erasedTokens.add(token)
  }

  async writeNote(name = this.random(2) ? this.#pick(this.notes.keys()) : undefined) {
    const [token, otherToken] = [this.#createToken(), this.#createToken()]
    const fileName = name ?? `n${this.#tokenCount}.md`
    await this.agent.runTurn(`remember ${token}\nunrelated ${otherToken}`, async () => {
      await this.agent.callMemory('view', `/memories/${fileName}`)
      await this.agent.saveNote(`/memories/${fileName}`, `${token}\n`)
    })
    this.loggedTokens.add(token).add(otherToken)
    this.notes.set(fileName, { token, tokens: [...(this.notes.get(fileName)?.tokens ?? []), token] })
  }

  async renameNote() {
    const name = this.#pick(this.notes.keys())
    if (!name) return
    const newName = `r${++this.#tokenCount}.md`
    const paths = { old_path: `/memories/${name}`, new_path: `/memories/${newName}` }
    await this.agent.runTurn('rename it', () => this.agent.callMemory('rename', undefined, paths))
    this.notes.set(newName, this.notes.get(name)).delete(name)
  }

  async undoWrite() {
    const name = this.#pick(this.notes.keys())
    if (!name) return
    const { token } = this.notes.get(name)
    await this.writeNote(name)
    if (this.random(2)) await this.restartHost()
    assert.doesNotMatch(await this.agent.runCommand('/memory undo'), /^Error/)
    this.notes.get(name).token = token
  }

  async forgetNote() {
    const name = this.#pick(this.notes.keys())
    if (!name) return
    assert.doesNotMatch(await this.agent.runCommand(`/memory forget /memories/${name}`), /^Error/)
    for (const token of this.notes.get(name).tokens) this.#eraseToken(token)
    this.notes.delete(name)
  }

  async redactText() {
    const token = this.#pick(this.loggedTokens.difference(new Set(this.notes.values().map((note) => note.token))))
    if (!token) return
    assert.doesNotMatch(await this.agent.runCommand(`/prolong redact ${token}`), /^Error/)
    this.#eraseToken(token)
  }

  async searchLogs() {
    const reply = await this.agent.callTool('recall', { query: 'remember unrelated' })
    assertExcludes(reply, ...this.erasedTokens)
  }

  async replayLog() {
    rmSync(this.agent.env.DSH_PROLONG_LOG, { force: true })
    await this.agent.runTurn('continue')
  }

  async restartHost() {
    this.agent = await restartHost(this.t, this.agent)
    await this.agent.runTurn('resume')
  }

  async checkInvariants(message) {
    const { home } = this.agent.host
    const log = await this.agent.readLog()
    for (const token of this.loggedTokens) assert.equal(countOccurrences(log, token), 1, `${token} after ${message}`)
    const directory = join(home, 'memories')
    const actual = readdirSync(directory).map((name) => [name, readText(directory, name).trim()])
    assert.deepEqual(new Map(actual), new Map(this.notes.entries().map(([name, { token }]) => [name, token])), message)
    for (const token of this.erasedTokens) assert.deepEqual(findFilesContaining(home, token), [], message)
  }
}

const OPERATIONS = [
  'writeNote',
  'writeNote',
  'renameNote',
  'undoWrite',
  'forgetNote',
  'redactText',
  'searchLogs',
  'replayLog',
  'restartHost',
]

for (const seed of [2027, 31_337, 424_243]) {
  test(`random operations lose nothing that is kept and store nothing that is erased (seed ${seed})`, async (t) => {
    const random = createRandom(seed)
    const scenario = new Scenario(t, (await startHost(t)).agent, random)
    await scenario.writeNote()
    const history = []
    for (let stepCount = 0; stepCount < 40; stepCount++) {
      history.push(OPERATIONS[random(OPERATIONS.length)])
      await scenario[history.at(-1)]()
      await scenario.checkInvariants(history.join(', '))
    }
  })
}
