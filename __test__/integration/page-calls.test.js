import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { API_KEY, assertExcludes, assertIncludes, generateLines, readText, writeFile } from '../support.js'
import { startHost } from './setup.js'

async function startHostWithPage(t, options) {
  const { host, agent, notesDirectory } = await startHost(t, options)
  await agent.runTurn('Fix the build')
  await host.provideConnection()
  const [{ id, directory }] = (await host.callPage({ call: 'projects' })).value
  assert.equal(directory, host.workspace)
  return { host, agent, notesDirectory, callPage: (call, args) => host.callPage({ call, project: id, ...args }) }
}

test('the endpoint takes only known projects, virtual paths and JSON of a bounded size', async (t) => {
  const { host, callPage } = await startHostWithPage(t)
  const secret = writeFile(host.directory, 'secret.md', 'private')
  for (const path of [secret, '/memories/../../secret.md', '/memories/session/a.md', ''])
    assert((await callPage('save', { path, text: 'x' })).error, path)
  for (const path of [secret, '/memories/../../secret.md']) assert((await callPage('inspect', { path })).error, path)
  for (const id of ['..', '../state', '']) assert.equal((await callPage('digest', { id })).value, null)
  for (const project of ['..', host.workspace, '', 'shop'])
    assertIncludes((await callPage('notes', { project })).error.message, 'No project is named')
  for (const request of [null, [], { call: 'format' }, { call: 'save' }, { call: 'history', skip: -1 }])
    assertIncludes((await host.callPage(request)).error.message, 'Invalid `request`')
  assertIncludes((await callPage('search', { query: 'x'.repeat(13 << 20) })).error.message, 'exceeds the limit')
  assert.equal(
    (await callPage('save', { path: '/memories/a.md', text: 'x'.repeat(200_001) })).error.note.code,
    'tooLarge',
  )

  const postBody = (type, body) =>
    host.route.fetch(new Request('http://localhost/', { method: 'POST', headers: { 'content-type': type }, body }))
  assert.equal((await postBody('text/plain', '{}')).status, 415)
  assert.equal((await postBody('application/json', '{')).status, 400)
})

test('a save keeps the BOM and line endings, never overwrites a concurrent edit, and is announced to the model', async (t) => {
  const { agent, notesDirectory, callPage } = await startHostWithPage(t)
  writeFile(notesDirectory, 'a.md', '\ufeffone\r\n')
  await agent.startStep()
  const opened = (await callPage('inspect', { path: '/memories/a.md' })).value.note
  assert.equal((await callPage('save', { ...opened, revision: null })).error.note.code, 'alreadyExists')
  assert((await callPage('save', { ...opened, text: `${opened.text}two\n` })).value)
  assert.equal((await callPage('save', { ...opened, text: 'stale' })).error.note.code, 'conflict')
  assert.equal(readText(notesDirectory, 'a.md'), '\ufeffone\r\ntwo\r\n')
  assertIncludes(await agent.startStep(), '+two')
})

test('history is paginated, shows a rename once, and restores a name or a deleted note', async (t) => {
  const { agent, notesDirectory, callPage } = await startHostWithPage(t)
  for (let index = 0; index < 25; index++) await agent.saveNote(`/memories/n/${index}.md`, `${index}\n`)
  await callPage('delete', { path: '/memories/n/0.md' })
  await agent.callMemory('rename', '/memories/n/1.md', { new_path: '/memories/moved.md' })
  const { changes, next } = (await callPage('history', { skip: 0 })).value
  const earlier = (await callPage('history', { skip: next })).value
  assert.deepEqual([changes.length, earlier.changes.length, earlier.next], [20, 7, null])
  assert.deepEqual(
    changes.slice(0, 3).map(({ action, title, restorable }) => [action, title, restorable]),
    [
      ['renamed', 'Fix the build', true],
      ['deleted', null, true],
      ['created', 'Fix the build', false],
    ],
  )
  for (const { path, id } of changes.slice(0, 2)) await callPage('restore', { path, id })
  assert.deepEqual(
    [
      readText(notesDirectory, 'n/0.md'),
      readText(notesDirectory, 'n/1.md'),
      existsSync(join(notesDirectory, 'moved.md')),
    ],
    ['0\n', '1\n', false],
  )
})

test('the page finds notes and logs that are kept in the workspace', async (t) => {
  const { host, callPage } = await startHostWithPage(t, {
    kit: { repoLocation: 'workspace' },
    log: { logLocation: 'workspace' },
  })
  await callPage('save', { path: '/memories/repo/a.md', text: 'build with make\n' })
  assert.equal(readText(host.workspace, '.dsh/memories/a.md'), 'build with make\n')
  assert.deepEqual(
    (await callPage('search', { query: 'build' })).value.groups.map(({ hits }) => hits[0].kind).toSorted(),
    ['note', 'user'],
  )
})

test('a transcript is paged in both directions, and a long output is cut around the requested line', async (t) => {
  const { agent, callPage } = await startHostWithPage(t)
  const output = generateLines(60_000, (line) => `output ${line}`)
  await agent.runTurn(`Read this:\n${output}`.trim())
  for (let index = 0; index < 200; index++) await agent.runTurn(`request ${index}`)
  const readPage = async (anchor) => (await callPage('transcript', { id: agent.id, anchor })).value
  const listTexts = (entries) => entries.map(({ body }) => body.lines[0])

  const forward = []
  for (let page = { hasLater: true }; page.hasLater; forward.push(...page.entries))
    page = await readPage({ after: forward.at(-1)?.lastLine ?? 0 })
  const backward = []
  for (let page = { hasEarlier: true }; page.hasEarlier; backward.unshift(...page.entries))
    page = await readPage({ before: backward[0]?.line ?? 2 ** 32 - 1 })
  const requests = Array.from({ length: 200 }, (_, index) => `request ${index}`)
  assert.deepEqual(listTexts(forward), ['Fix the build', 'Read this:', ...requests])
  assert.deepEqual(backward, forward)

  const line = forward[1].body.startLine + 30_000
  const { body } = (await readPage({ around: line })).entries[1]
  assert.deepEqual([body.lines.length, body.lines[line - body.firstLine]], [200, 'output 30000'])
  const { value: lines } = await callPage('lines', { id: agent.id, firstLine: line, lastLine: line + 1 })
  assert.deepEqual(lines, ['output 30000', 'output 30001'])
})

test("a row's data holds neither a credential nor the text of a deleted note", async (t) => {
  const { host, agent, notesDirectory } = await startHostWithPage(t)
  writeFile(notesDirectory, 'a.md', `one\n${API_KEY}\n`)
  writeFile(notesDirectory, 'private.md', 'My landlord is Ms Quillfeather.\n')
  const rows = []
  host.ctx.on('tools/result', (_execution, { meta }) => void rows.push(JSON.parse(meta.json)))
  await agent.callMemory('str_replace', '/memories/a.md', { old_str: 'one', new_str: 'two' })
  await agent.callMemory('delete', '/memories/private.md')
  assert.deepEqual(
    rows.map(({ action }) => action),
    ['edit', 'delete'],
  )
  assertIncludes(rows[0].body.diff, '-one\n+two\n')
  assertExcludes(JSON.stringify(rows), API_KEY, 'Quillfeather')
})
