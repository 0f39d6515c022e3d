import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { readdirSync, rmSync, statSync, truncateSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import {
  POSIX_ONLY,
  REQUIRES_FLOCK,
  assertIncludes,
  generateLines,
  getSectionTexts,
  holdLock,
  parseSections,
  readText,
  waitUntil,
  writeFile,
} from '../support.js'
import { restartHost, startHost } from './setup.js'

const LINUX_ONLY = { skip: spawnSync('prlimit', ['--version']).status !== 0 && 'requires Linux' }
const readUserMessages = async (agent) => getSectionTexts(await agent.readLog(), 'user')

test('a restart logs nothing twice', async (t) => {
  let { agent } = await startHost(t)
  await agent.runTurn('one')
  agent = await restartHost(t, agent)
  await agent.runTurn('two')
  assert.deepEqual(
    parseSections(await agent.readLog()).map(({ turn, kind }) => `${turn} ${kind}`),
    ['1 user', '1 turn-end', '2 user', '2 turn-end'],
  )
})

test('a log that was truncated at any byte is restored', async (t) => {
  let { agent } = await startHost(t)
  await agent.runTurn('one', () => agent.appendShellCall('make', 'built 🦊'))
  const file = agent.env.DSH_PROLONG_LOG
  const { events } = agent
  const completeLog = await agent.readLog()
  for (let length = 0; length < Buffer.byteLength(completeLog); length += 37) {
    await agent.host.stop()
    truncateSync(file, length)
    agent = await restartHost(t, agent, { events })
    await agent.runTurn('two')
    assert.deepEqual(
      parseSections(await agent.readLog()).slice(0, -2),
      parseSections(completeLog),
      `truncated at byte ${length}`,
    )
  }
})

test('a deleted log is written again, in a turn or between turns', POSIX_ONLY, async (t) => {
  const { agent } = await startHost(t)
  const removeLog = () => rmSync(dirname(agent.env.DSH_PROLONG_LOG), { recursive: true })
  await agent.runTurn('one')
  removeLog()
  await agent.runTurn('two', () => agent.flush().then(removeLog))
  assert.deepEqual(await readUserMessages(agent), ['one', 'two'])
})

test('a session older than the plugin is logged from its start', async (t) => {
  let { agent } = await startHost(t, { log: false, kit: false })
  for (let turn = 1; turn <= 1500; turn++) await agent.runTurn(String(turn))
  agent = await restartHost(t, agent)
  await agent.runTurn('1501')
  await waitUntil(async () => (await readUserMessages(agent)).length >= 1501)
  assert.equal(`${(await readUserMessages(agent)).join('\n')}\n`, generateLines(1501, String))
})

test('when dsh lost events and reuses their sequence numbers, the log writes a mark and continues', async (t) => {
  let { agent } = await startHost(t)
  await agent.runTurn('kept')
  const { events } = agent
  await agent.runTurn('lost by dsh', () => agent.appendShellCall('make', 'built'))
  agent = await restartHost(t, agent, { events })
  await agent.runTurn('after the crash')
  assert.deepEqual(await readUserMessages(agent), ['kept', 'lost by dsh', 'after the crash'])
  assert.match(await agent.readLog(), /lost by dsh[^]*=== #- \S+ turn=1 mark\n[^]*after the crash/)
})

test('after an upgrade of dsh renumbers its events, nothing is lost or logged twice', async (t) => {
  let { agent } = await startHost(t)
  await agent.runTurn('one', () => agent.appendShellCall('make', 'built'))
  const file = agent.env.DSH_PROLONG_LOG
  const log = await agent.readLog()
  await agent.host.stop()
  writeFile(file, '', log.replace(/^=== #(\d+)(.*?)( v=\d+)?$/gm, '=== #10$1$2 v=2'))
  agent = await restartHost(t, agent)
  await agent.runTurn('two')
  assert.deepEqual(
    parseSections(await agent.readLog()).map(({ kind }) => kind),
    ['user', 'call', 'result', 'turn-end', 'user', 'turn-end'],
  )
})

test('a burst larger than the queue is all logged, in order', async (t) => {
  const { agent } = await startHost(t)
  const padding = 'x'.repeat(1 << 20)
  await agent.runTurn('start', async () => {
    await agent.flush()
    for (let message = 1; message <= 60; message++) agent.appendAssistantMessage(`${message} ${padding}`)
  })
  await waitUntil(async () => (await agent.readLog()).includes('turn-end'))
  assert.equal(
    [...(await agent.readLog()).matchAll(/^(\d+) x/gm)].map(([, message]) => `${message}\n`).join(''),
    generateLines(60, String),
  )
})

test(
  'when the disk is full a note is unchanged, and the log is replayed once space is available',
  LINUX_ONLY,
  async (t) => {
    const { agent, notesDirectory } = await startHost(t)
    const setFileSizeLimit = (bytes) => execFileSync('prlimit', ['--pid', String(process.pid), `--fsize=${bytes}:`])
    await agent.runTurn('one', () => agent.saveNote('/memories/a.md', 'old\n'))
    t.after(() => setFileSizeLimit('unlimited'))
    setFileSizeLimit(statSync(agent.env.DSH_PROLONG_LOG).size + 20)
    await agent.runTurn('two', async () =>
      assertIncludes(await agent.saveNote('/memories/a.md', 'new\n'.repeat(999)), 'Error:', 'as it was'),
    )
    const status = await agent.runCommand('/prolong status')
    assertIncludes(status, 'Error: Logging has stopped', 'Free some space', 'writable=NO', 'log.txt`: File too large')
    assert.deepEqual([readText(notesDirectory, 'a.md'), readdirSync(notesDirectory)], ['old\n', ['a.md']])

    setFileSizeLimit('unlimited')
    await agent.runTurn('three')
    assert.deepEqual(await readUserMessages(agent), ['one', 'two', 'three'])
    assertIncludes(await agent.runCommand('/prolong status'), 'writable=yes')
  },
)

test('a home that cannot be written fails no turn, and status names the cause', async (t) => {
  const { host, agent } = await startHost(t)
  const blockingFile = writeFile(host.home, 'prolong', '')
  await agent.runTurn('one', () => agent.startStep())
  assertIncludes(await agent.runCommand('/prolong status'), 'writable=NO', 'cause:', 'A file is in the way of')
  rmSync(blockingFile)
  await agent.runTurn('two')
  assert.deepEqual(await readUserMessages(agent), ['one', 'two'])
})

test('a log that an editor saved with a BOM and CRLF keeps its edits and is continued', async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn('walrus swordfish')
  const resaved = `\ufeff${(await agent.readLog()).replace('swordfish', '***').replaceAll('\n', '\r\n')}`
  writeFile(agent.env.DSH_PROLONG_LOG, '', resaved)
  await agent.runTurn('two')
  const log = await agent.readLog()
  assert.ok(log.startsWith(resaved))
  assert.deepEqual(getSectionTexts(log.slice(resaved.length), 'user'), ['two'])
  assertIncludes(await agent.runCommand('/prolong search walrus'), 'walrus ***')
})

test('a log file that another program rewrote is never overwritten', async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn('one')
  const resaved = (await agent.readLog()).replaceAll('\n', '\r')
  writeFile(agent.env.DSH_PROLONG_LOG, '', resaved)
  await agent.runTurn('two')
  assertIncludes(await agent.runCommand('/prolong status'), 'writable=NO', 'with LF or CRLF line endings')
  assert.equal(await agent.readLog(), resaved)
})

test('a log has one writer at a time', async (t) => {
  const { host, agent } = await startHost(t)
  await agent.runTurn('first', async () => {
    await agent.flush()
    const { host: secondHost } = await startHost(t, { directory: host.directory })
    const secondWriter = await secondHost.resumeAgent(agent)
    assertIncludes(await secondWriter.runCommand('/prolong status'), 'writable=NO', 'Another dsh')
    await secondWriter.host.stop()
  })
  assert.deepEqual(
    parseSections(await agent.readLog()).map(({ kind }) => kind),
    ['user', 'turn-end'],
  )
})

test('an idle session holds no file open', LINUX_ONLY, async (t) => {
  const { host, agent } = await startHost(t)
  await agent.runTurn('one', () => agent.startStep())
  const readTarget = (descriptor) =>
    spawnSync('readlink', [join(`/proc/${process.pid}/fd`, descriptor)]).stdout.toString()
  assert.deepEqual(
    readdirSync('/proc/self/fd')
      .map(readTarget)
      .filter((path) => path.startsWith(host.directory)),
    [],
  )
})

test(
  'while the writer is blocked, turns continue and status reports it; the log is complete afterwards',
  REQUIRES_FLOCK,
  async (t) => {
    const { host, agent } = await startHost(t)
    // The writer needs this lock before a session's first event, so holding it stalls the writer as a hung disk would.
    const releaseLock = await holdLock(t, writeFile(host.home, 'prolong/lock', ''))
    for (const text of ['one', 'two', 'three']) await agent.runTurn(text)
    const status = await agent.runCommand('/prolong status')
    releaseLock()
    assertIncludes(status, 'writable=NO', 'the disk did not respond')
    await waitUntil(async () => (await agent.runCommand('/prolong status')).includes('writable=yes'))
    assert.deepEqual(getSectionTexts(await agent.readLog(), 'user'), ['one', 'two', 'three'])
  },
)
