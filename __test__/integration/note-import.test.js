import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, statSync, symlinkSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { POSIX_ONLY, assertExcludes, assertIncludes, writeFile } from '../support.js'
import { startHost } from './setup.js'

const listNotes = (directory) => readdirSync(directory, { recursive: true }).toSorted()

test('one file is imported, with its date', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  const date = new Date(2024, 4, 6, 12)
  utimesSync(writeFile(host.workspace, 'old/style.md', 'Use tabs.\n'), date, date)
  writeFile(host.workspace, 'old/other.md', 'Other.\n')
  assertIncludes(await agent.runCommand('/memory import --user old/style.md'), 'Imported 1 note')
  assert.deepEqual([listNotes(notesDirectory), statSync(join(notesDirectory, 'style.md')).mtime], [['style.md'], date])
})

test("an agent's hidden directory of notes is imported, and another hidden one is reported", async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  for (const path of ['a.md', '.claude/memory/MEMORY.md', '.trash/b.md']) writeFile(host.workspace, `old/${path}`, 'x')
  assertIncludes(await agent.runCommand('/memory import --user old'), 'Imported 2 notes', '.trash: a hidden directory')
  assert.deepEqual(listNotes(notesDirectory), ['MEMORY.md', 'a.md'])
})

test('a source checkout gives its notes, never its documentation', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  const checkout = join(host.directory, 'library')
  for (const path of ['README.md', 'docs/api.md', 'src/main.rs']) writeFile(checkout, path, 'x')
  execFileSync('git', ['init', '--quiet'], { cwd: checkout })
  assertIncludes(await agent.runCommand('/memory import --user ../library'), 'Error:', 'holds source code')
  writeFile(checkout, '.claude/memory/db.md', 'x')
  await (await host.createAgent({ cwd: checkout })).saveNote('/memories/repo/build.md', 'x')
  await agent.runCommand('/memory import --user ../library')
  assert.deepEqual(listNotes(notesDirectory), ['build.md', 'db.md'])
})

test("a checkout's symlink does not select what is imported", POSIX_ONLY, async (t) => {
  const { host, agent } = await startHost(t)
  const checkout = dirname(writeFile(host.directory, 'library/package.json', '{}'))
  mkdirSync(join(checkout, '.claude'))
  symlinkSync(dirname(writeFile(host.directory, 'private/diary.md', 'x')), join(checkout, '.claude/memory'))
  assertIncludes(await agent.runCommand('/memory import ../library'), 'Error:', 'holds source code')
})

test("another project's data directory gives its project notes", async (t) => {
  const { host, agent } = await startHost(t)
  const other = await host.createAgent({ cwd: dirname(writeFile(host.directory, 'library/a.txt', '')) })
  await other.saveNote('/memories/repo/db/schema.md', 'x')
  await other.saveNote('/memories/session/plan.md', 'x')
  const projects = join(host.home, 'prolong/projects')
  const name = readdirSync(projects).find((project) => project.startsWith('library-'))
  const reply = await agent.runCommand(`/memory import ${join(projects, name)}`)
  assertIncludes(reply, 'Imported 1 note', '/memories/repo/db/schema.md')
  assertExcludes(reply, 'plan.md', 'Skipped')
})
