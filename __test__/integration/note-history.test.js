// Undo, redo and forget, also with a damaged history or a failing disk.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { constants, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { API_KEY, assertExcludes, assertIncludes, findFilesContaining, readText, writeFile } from '../support.js'
import { restartHost, startHost } from './setup.js'

const LINUX_ONLY = { skip: process.platform !== 'linux' && 'requires LD_PRELOAD' }
const CASE_INSENSITIVE_ONLY = {
  skip: !existsSync(tmpdir().replace(/[^/\\]+$/, (name) => name.toUpperCase())) && 'requires a case-insensitive disk',
}

/** Returns the path of the newest history record that contains `text`. */
const findRecord = (host, text) => findFilesContaining(join(host.home, 'prolong/history'), text).toSorted().at(-1)

test('undo reverts only the changes of its session and subagents, shows the diff, and can be redone', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  const [other, idle] = [await host.createAgent(), await host.createAgent()]
  await agent.saveNote('/memories/a.md', 'one\n')
  await agent.saveNote('/memories/a.md', 'two\n')
  await (await agent.createSubagent()).saveNote('/memories/repo/b.md', 'mine\n')
  await other.saveNote('/memories/c.md', 'theirs\n')
  assertIncludes(await idle.runCommand('/memory undo'), 'Error:', 'no change to undo')
  assertIncludes(await idle.runCommand('/memory redo'), 'Error:', 'nothing to redo')

  assertIncludes(await agent.runCommand('/memory undo'), 'Removed /memories/repo/b.md', '-mine')
  assertIncludes(await agent.runCommand('/memory undo'), 'Restored /memories/a.md', '-two\n+one')
  const resumed = await restartHost(t, agent)
  assertIncludes(await resumed.runCommand('/memory redo'), '-one\n+two')
  assertIncludes(await resumed.runCommand('/memory redo'), '/memories/repo/b.md', '+mine')
  assertIncludes(await resumed.runCommand('/memory redo'), 'nothing to redo')
  assert.deepEqual([readText(notesDirectory, 'a.md'), readText(notesDirectory, 'c.md')], ['two\n', 'theirs\n'])
  assertIncludes(await resumed.runCommand('/memory undo c.md'), 'Removed /memories/c.md')
})

test('undo stops at a forget, whichever session made it', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  const other = await host.createAgent()
  await agent.saveNote('/memories/kept.md', 'kept\n')
  await other.saveNote('/memories/also-kept.md', 'also\n')
  await other.saveNote('/memories/private.md', 'private\n')
  await agent.runCommand('/memory forget private.md')
  assertIncludes(await agent.runCommand('/memory undo'), 'Error:', 'was a forget')
  assertIncludes(await other.runCommand('/memory undo'), 'Error:', 'was erased')
  assert.deepEqual(readdirSync(notesDirectory).toSorted(), ['also-kept.md', 'kept.md'])
})

test('undo follows the order of the changes when the clock was set back', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  await agent.saveNote('/memories/a.md', 'one\n')
  const id = (Date.now() + 3_600_000) * 1000
  const header = { id, author: 'earlier', verb: 'create', path: 'a.md', mode: null, beforeBytes: 4, afterBytes: 4 }
  writeFile(dirname(findRecord(host, 'one')), String(id), `${JSON.stringify(header)}\none\none\n`)
  await agent.saveNote('/memories/a.md', 'two\n')
  await agent.saveNote('/memories/b.md', 'last\n')
  assertIncludes(await agent.runCommand('/memory undo'), 'Removed /memories/b.md')
  assert.equal(readText(notesDirectory, 'a.md'), 'two\n')
})

for (const [damage, damageRecord] of Object.entries({
  truncated: (bytes) => bytes.subarray(0, -3),
  empty: () => '',
  zeroed: (bytes) => bytes.fill(0, bytes.length - 8, bytes.length - 4),
})) {
  test(`a record that is ${damage} is reported, and nothing is reverted`, async (t) => {
    const { host, agent, notesDirectory } = await startHost(t)
    await agent.saveNote('/memories/a.md', 'one\n')
    await agent.saveNote('/memories/b.md', 'unrelated\n')
    await agent.saveNote('/memories/a.md', 'two\n')
    const record = findRecord(host, 'two')
    writeFileSync(record, damageRecord(readFileSync(record)))
    for (const command of ['/memory undo', '/memory undo a.md'])
      assertIncludes(await agent.runCommand(command), 'Error:', 'damaged')
    assertIncludes(await agent.runCommand('/memory history'), 'Skipped 1 damaged record')
    assert.deepEqual([readText(notesDirectory, 'a.md'), readText(notesDirectory, 'b.md')], ['two\n', 'unrelated\n'])
  })
}

test('an import is one step, from which one note can be undone alone', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  const names = ['a', 'b', ...Array.from({ length: 30 }, (_, index) => `deep/${index}`)]
  for (const name of names) writeFile(host.workspace, `old/${name}.md`, `${name}\n`)
  await agent.runCommand('/memory import --user old')
  assertIncludes(await agent.runCommand('/memory history'), '1 change', 'Imported 32 notes in /memories/')
  assertIncludes(await agent.runCommand('/memory undo'), 'Undid importing 32 notes')
  assert.deepEqual(readdirSync(notesDirectory), [])
  await agent.runCommand('/memory redo')
  await agent.runCommand('/memory undo a.md')
  assert.deepEqual(readdirSync(notesDirectory).toSorted(), ['b.md', 'deep'])
})

test('the diff of an undo masks credentials', async (t) => {
  const { agent } = await startHost(t)
  await agent.runCommand(`/memory add --force ${API_KEY}`)
  for (const command of ['show notes.md', 'history', 'undo', 'redo'])
    assertExcludes(await agent.runCommand(`/memory ${command}`), API_KEY)
})

test('a text that was redacted does not return to the history with an edit', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  await agent.saveNote('/memories/a.md', 'Ask Quillfeather.\n')
  await agent.runCommand('/prolong redact Quillfeather')
  await agent.runCommand('/memory add a.md on Monday')
  assert.deepEqual(findFilesContaining(host.home, 'Quillfeather'), [join(notesDirectory, 'a.md')])
})

test('forget erases backups and temporary files, and a backup is never listed', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  const text = 'I take zebulonium.\n'
  await agent.saveNote('/memories/health.md', text)
  for (const name of ['health.md~', '#health.md#', '.prolong-0123.tmp']) writeFile(notesDirectory, name, text)
  assertExcludes(await agent.renderPrompt(), 'health.md~', '#health')
  for (const name of ['.health.md.swp', 'health.md.bak', 'health.md.~2~']) writeFile(notesDirectory, name, text)
  writeFile(notesDirectory, 'other.md~', 'unrelated\n')
  const reply = await agent.runCommand('/memory forget health.md')
  assertIncludes(reply, 'Erased /memories/health.md and 1 saved version', '/memories/health.md~')
  assertExcludes(reply, 'zebulonium')
  await agent.flush()
  assert.deepEqual([findFilesContaining(host.home, 'zebulonium'), readdirSync(notesDirectory)], [[], ['other.md~']])
})

test('forget erases a backup that the rename of its directory copied into the history', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  await agent.saveNote('/memories/d/health.md', 'Current.\n')
  writeFile(notesDirectory, 'd/health.md~', 'I took zebulonium.\n')
  await agent.callMemory('rename', '/memories/d', { new_path: '/memories/e' })
  await agent.runCommand('/memory forget e/health.md')
  assert.deepEqual(findFilesContaining(host.home, 'zebulonium'), [])
})

test('forget erases the history of a note that moved with no record of the move', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  const text = '# Health\nI take zebulonium daily.\n'
  await agent.saveNote('/memories/repo/draft.md', text)
  await agent.saveNote('/memories/health.md', text)
  await agent.callMemory('delete', '/memories/repo/draft.md')
  renameSync(join(notesDirectory, 'health.md'), join(notesDirectory, 'medical.md'))
  writeFile(notesDirectory, 'medical.md', `${text}Since March.\n`)
  await agent.saveNote('/memories/health.md', '# Health\nThe checks of the service.\n')
  await agent.saveNote('/memories/gone.md', '# Health\nAn unrelated endpoint.\n')
  rmSync(join(notesDirectory, 'gone.md'))

  await agent.runCommand('/memory forget medical.md')
  await agent.flush()
  assert.deepEqual(findFilesContaining(host.home, 'zebulonium'), [])
  assertIncludes(await agent.runCommand('/memory history'), 'The checks of the service', 'An unrelated endpoint')
})

test('forget names the other notes that mention the content, and erases the turn that stated it', async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn('Remember that my landlord is Ms Quillfeather.\nThen run the linter.', () =>
    agent.saveNote('/memories/home.md', 'My landlord is Ms Quillfeather.\n'),
  )
  await agent.saveNote('/memories/repo/todo.md', 'Call the landlord, Ms Quillfeather.\n')
  const reply = await agent.runCommand('/memory forget home.md')
  assertIncludes(reply, '/memories/repo/todo.md', 'from 1 log')
  assertExcludes(reply + (await agent.readLog()), 'Quillfeather')
  assertIncludes(await agent.readLog(), 'Then run the linter.')
})

test('forgetting a directory needs --yes, and erases only its notes', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  for (let index = 0; index < 30; index++) writeFile(notesDirectory, `work/part-${index % 2}/${index}.md`, 'text\n')
  writeFile(notesDirectory, 'work/.git/HEAD', 'ref')
  writeFile(notesDirectory, 'work/photo.png', Buffer.from('89504e470000', 'hex'))
  const listFiles = () => readdirSync(join(notesDirectory, 'work'), { recursive: true }).toSorted()
  const initialFiles = listFiles()
  const preview = await agent.runCommand('/memory forget work')
  assertIncludes(preview, 'Nothing is erased yet', '30 notes', '/memories/work/.git', '/memories/work --yes')
  assert.deepEqual(listFiles(), initialFiles)
  assertIncludes(await agent.runCommand('/memory forget work --yes'), 'Erased 30 notes', '/memories/work/photo.png')
  assert.deepEqual(listFiles(), ['.git', join('.git', 'HEAD'), 'photo.png'])
})

test('forgetting a deleted directory needs --yes too', async (t) => {
  const { host, agent } = await startHost(t)
  await agent.saveNote('/memories/work/a.md', 'zebulonium\n')
  await agent.callMemory('delete', '/memories/work')
  assertIncludes(await agent.runCommand('/memory forget work'), 'Nothing is erased yet', '2 saved versions')
  await agent.runCommand('/memory forget --yes work')
  assert.deepEqual(findFilesContaining(host.home, 'zebulonium'), [])
})

test('one file has one history, whatever the letter case', CASE_INSENSITIVE_ONLY, async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  await agent.saveNote('/memories/work/a.md', 'zebulonium\n')
  await agent.runCommand('/memory add /memories/Work/A.md second')
  assertIncludes(await agent.runCommand('/memory history work/a.md'), '2 changes')
  await agent.callMemory('rename', '/memories/work/a.md', { new_path: '/memories/work/A.md' })
  await agent.runCommand('/memory undo')
  assert.deepEqual(readdirSync(join(notesDirectory, 'work')), ['a.md'])
  await agent.runCommand('/memory forget WORK --yes')
  assert.deepEqual(findFilesContaining(host.home, 'zebulonium'), [])
})

/** Adds a line to the user's notes in a process where fsync fails with `code` for `pattern`, a glob below the home. */
function addLineWithFailingSync(host, pattern, code) {
  const getFixturePath = (name) => join(import.meta.dirname, '../fixtures', name)
  const library = join(host.directory, 'failing-sync.so')
  execFileSync('cc', ['-shared', '-fPIC', '-o', library, getFixturePath('failing-sync.c')])
  const env = {
    ...process.env,
    LD_PRELOAD: library,
    SYNC_PATH: join(host.home, pattern),
    SYNC_ERRNO: constants.errno[code],
  }
  const args = [getFixturePath('command-runner.js'), host.directory, '/memory add more']
  return execFileSync(process.execPath, args, { env, encoding: 'utf8' })
}

test('a note is replaced only after its new text and its history are synced', LINUX_ONLY, async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  await agent.saveNote('/memories/notes.md', 'first\n')
  for (const pattern of ['memories/.prolong-*.tmp', 'prolong/history', 'prolong/history/*', 'prolong/history/*/*']) {
    assertIncludes(addLineWithFailingSync(host, pattern, 'EIO'), 'Error:')
    assert.deepEqual([readdirSync(notesDirectory), readText(notesDirectory, 'notes.md')], [['notes.md'], 'first\n'])
  }
  assertIncludes(await agent.runCommand('/memory history notes.md'), '1 change')
})

test('a directory sync that fails after the rename loses no version', LINUX_ONLY, async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  for (const [code, expected] of [
    ['EINVAL', 'Added to'],
    ['EIO', 'was changed, but'],
  ]) {
    writeFile(notesDirectory, 'notes.md', 'by hand\n')
    assertIncludes(addLineWithFailingSync(host, 'memories', code), expected)
    assert.equal(readText(notesDirectory, 'notes.md'), 'by hand\n- more\n')
    await agent.runCommand('/memory undo notes.md')
    assert.equal(readText(notesDirectory, 'notes.md'), 'by hand\n')
  }
})

test('a session that cannot be registered still reads and searches the notes', async (t) => {
  const { host, agent } = await startHost(t)
  await agent.saveNote('/memories/repo/build.md', 'Build with bazel.\n')
  await agent.runTurn('The zeppelin is moored.')
  await agent.flush()
  // Permissions do not stop root, so a directory in place of the lock file stands in for a read-only disk.
  rmSync(join(host.home, 'prolong/lock'))
  mkdirSync(join(host.home, 'prolong/lock'))
  const reader = await host.createAgent()
  assertIncludes(await reader.callMemory('view', '/memories/repo/build.md'), 'Build with bazel.')
  assertIncludes(await reader.runCommand('/memory history repo/build.md'), '+Build with bazel.')
  assertIncludes(await reader.callTool('recall', { query: 'zeppelin' }), 'is moored')
})
