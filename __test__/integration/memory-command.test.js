import assert from 'node:assert/strict'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { API_KEY, assertExcludes, assertIncludes, findFilesContaining, readText, writeFile } from '../support.js'
import { restartHost, startHost } from './setup.js'

const NOTE_PATH = '/memories/a.md'

test('/memory shows the scopes, their directories and the budget', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  assertIncludes(await agent.runCommand('/memory add use pnpm'), 'Added to /memories/notes.md')
  assertIncludes(
    await agent.runCommand('/memory'),
    '1 note: 1 of your own',
    '/memories/notes.md (11B)  - use pnpm',
    notesDirectory,
    '/memories/repo/',
    '/memories/session/',
    '1 of 200 lines, 11 of 25000 bytes',
  )
  assertIncludes(await agent.runCommand('/memory show notes.md'), '- use pnpm')
  assertIncludes(await agent.runCommand('/memory shwo'), 'Error:', '/memory help')
})

test('history shows diffs with their time and session, and keeps 50 versions of a note', async (t) => {
  const { agent } = await startHost(t)
  for (let version = 1; version <= 55; version++) await agent.saveNote(NOTE_PATH, `version ${version}\n`)
  const history = await agent.runCommand('/memory history a.md')
  assert.match(
    history,
    new RegExp(
      `\n\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d  Edited ${NOTE_PATH}  \\(this session\\)\n@@.*\n-version 54\n\\+version 55\n`,
    ),
  )
  assertIncludes(history, 'And 40 earlier changes')
})

test('undo restores a deleted directory byte for byte, also after a restart', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const files = { 'a.md': '\ufeffa\r\n', 'deep/b.md': 'b', '.hidden': 'c' }
  for (const [path, text] of Object.entries(files)) writeFile(notesDirectory, `db/${path}`, text)
  await agent.callMemory('delete', '/memories/db')
  assert(!existsSync(join(notesDirectory, 'db')))
  const resumed = await restartHost(t, agent)
  assertIncludes(await resumed.runCommand('/memory undo'), 'Undid deleting 3 notes')
  for (const [path, text] of Object.entries(files)) assert.equal(readText(notesDirectory, 'db', path), text)
})

test('undo does not discard a later edit', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  await agent.saveNote(NOTE_PATH, 'one\n')
  writeFile(notesDirectory, 'a.md', 'one\nby hand\n')
  assertIncludes(await agent.runCommand('/memory undo'), 'Error:', 'would be lost')
  assert.equal(readText(notesDirectory, 'a.md'), 'one\nby hand\n')
})

test('reload puts the current notes into the prompt', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  await agent.renderPrompt()
  writeFile(notesDirectory, 'a.md', 'fresh\n')
  await agent.runCommand('/memory reload')
  assertIncludes(await agent.renderPrompt(), 'fresh')
  assert.equal(await agent.startStep(), undefined)
})

test("a command's arguments are not in dsh's session events", async (t) => {
  const { agent } = await startHost(t)
  for (const flag of ['', '--force']) await agent.runCommand(`/memory add ${flag} the key is ${API_KEY}`)
  assertIncludes(await agent.callMemory('view', '/memories/notes.md'), API_KEY)
  assertExcludes(JSON.stringify(agent.events.filter(({ type }) => type.startsWith('command/'))), API_KEY)
})

test('forget leaves the text in none of the plugin files and in no live prompt', async (t) => {
  const { host, agent } = await startHost(t)
  await agent.runCommand('/memory add my landlord is Zebulon')
  await agent.runCommand('/memory show notes.md')
  await agent.runTurn('Tidy up.', async () => {
    await agent.callMemory('view', '/memories/notes.md')
    await agent.callMemory('rename', '/memories/notes.md', { new_path: NOTE_PATH })
  })
  const sibling = await host.createAgent()
  const { agent: otherProcess } = await startHost(t, { directory: host.directory })
  for (const liveAgent of [sibling, otherProcess]) assertIncludes(await liveAgent.renderPrompt(), 'Zebulon')

  assertIncludes(await agent.runCommand('/memory forget a.md'), 'Erased', "dsh's own record")
  await agent.flush()
  assert.deepEqual(findFilesContaining(host.home, 'Zebulon'), [])
  assertExcludes(await sibling.renderPrompt(), 'Zebulon')
  assertExcludes((await otherProcess.renderPrompt()) + (await otherProcess.startStep()), 'Zebulon')
  assertExcludes(await otherProcess.renderPrompt(), 'Zebulon')
  assertIncludes(await agent.runCommand('/memory undo'), 'no change to undo')
})

test('import never overwrites, is idempotent, and reports what it skipped', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  const files = {
    'MEMORY.MD': '\ufeffindex\r\n',
    'db/x.md': 'x',
    'taken.md': 'external',
    'key.md': API_KEY,
    'a.png': '',
    'gbk.md': Buffer.from('d6d0cec4', 'hex'),
  }
  for (const [path, content] of Object.entries(files)) writeFile(host.workspace, `old notes/${path}`, content)
  await agent.saveNote('/memories/repo/taken.md', 'existing')
  const reasons = [
    'taken.md: a different note',
    'key.md: line 1 holds a credential',
    'a.png: not a .md',
    'gbk.md: not UTF-8',
  ]
  assertIncludes(
    await agent.runCommand('/memory import "old notes"'),
    'Imported 2 notes into /memories/repo/',
    ...reasons,
  )
  assertIncludes(await agent.runCommand('/memory import old notes'), 'Imported 0 notes', 'db/x.md: already imported')
  assertIncludes(await agent.callMemory('view', '/memories/repo/taken.md'), 'existing')
  await agent.runCommand('/memory import --user old notes/db')
  assert.deepEqual(readdirSync(notesDirectory), ['x.md'])
  assertIncludes(await agent.runCommand('/memory import nowhere'), 'nowhere does not exist')
})

test('add writes to the note that its first word names, and otherwise keeps that word', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  writeFile(host.workspace, 'docs/api.md', '')
  for (const [argument, path] of [
    ['repo/build.md use bazel', '/memories/repo/build.md'],
    ['"/memories/my notes.md" one', '/memories/my notes.md'],
    ['/memories/my notes.md two', '/memories/my notes.md'],
    ['style.md use tabs', '/memories/style.md'],
    ['README.md is generated', '/memories/notes.md'],
    ['docs/api.md is outdated', '/memories/notes.md'],
    ['"Done" means never push --force', '/memories/notes.md'],
  ]) {
    assert.equal(await agent.runCommand(`/memory add ${argument}`), `Added to ${path}.`)
  }
  assert.equal(readText(notesDirectory, 'my notes.md'), '- one\n- two\n')
  assert.equal(
    readText(notesDirectory, 'notes.md'),
    '- README.md is generated\n- docs/api.md is outdated\n- "Done" means never push --force\n',
  )
  assertIncludes(await agent.runCommand('/memory add /memories/a.md'), 'Error:', 'incomplete')
})

test('a missing note gets a suggestion', async (t) => {
  const { agent } = await startHost(t)
  await agent.saveNote('/memories/repo/preferences.md', 'x')
  for (const command of ['show preferences', 'history repo/Prefrences.md', 'forget preferences.md', 'undo preferences'])
    assertIncludes(await agent.runCommand(`/memory ${command}`), 'Did you mean /memories/repo/preferences.md?')
})

test('replies name other sessions by title, hold no escape sequences, and follow the locale', async (t) => {
  const { host, agent } = await startHost(t)
  const other = await host.createAgent()
  await other.runTurn('Fix the build', () => other.saveNote(NOTE_PATH, '\u001b[31mred\n'))
  await other.flush()
  const history = await agent.runCommand('/memory history')
  assertIncludes(history, 'session "Fix the build"')
  assertExcludes(history + (await agent.runCommand('/memory show a.md')), other.id, '\u001b')

  await host.provideConnection()
  t.after(() => host.callPage({ call: 'connect', locale: 'en' }))
  await host.callPage({ call: 'connect', locale: 'zh' })
  const commands = ['', 'help', 'show', 'show a.md', 'show b', 'add x', 'history', 'undo', 'redo', 'forget a.md']
  for (const command of [...commands, 'import nowhere', 'reload', 'attach', 'detach', 'unknown'])
    assert.match((await agent.runCommand(`/memory ${command}`)).split('\n')[0], /\p{Script=Han}/u, command)
})
