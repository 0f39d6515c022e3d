// fixtures/home-format-1 is a dsh home that version 0.1.0 wrote. It represents existing user data, so never regenerate
// it.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  assertExcludes,
  assertIncludes,
  findFilesContaining,
  getSectionTexts,
  readText,
  writeFile,
} from '../support.js'
import { startHost } from './setup.js'

const FIXTURE_HOME = join(import.meta.dirname, '../fixtures/home-format-1')
const PROJECT_ID = 'a83d4f15f4b900df'
const PROJECT_PATH = `prolong/projects/shop-${PROJECT_ID}`

/** Starts a host on a copy of the fixture. The id file binds its workspace to the fixture's project. */
async function startUpgradedHost(t) {
  const started = await startHost(t, {
    beforeLoad({ home, workspace }) {
      cpSync(FIXTURE_HOME, home, { recursive: true })
      execFileSync('git', ['init', '--quiet'], { cwd: workspace })
      writeFile(workspace, '.git/dsh-prolong-kit-id', `${PROJECT_ID}\n`)
    },
  })
  return { ...started, projectDirectory: join(started.host.home, PROJECT_PATH) }
}

test('format 1: a new session gets the user notes and the project notes', async (t) => {
  const { agent } = await startUpgradedHost(t)
  const prompt = await agent.renderPrompt()
  assertIncludes(prompt, 'Use pnpm.', '请用中文回答\n提交要小', '/memories/repo/testing/redis.md')
  assertExcludes(prompt, 'draft.md', 'deploy.md', 'mistake.md', 'findings.md')
  assertIncludes(await agent.callMemory('view', '/memories/repo/testing/redis.md'), 'need Redis on port 6390')
})

test('format 1: a subagent shares the session notes, and a fork has its own copy', async (t) => {
  const { host } = await startUpgradedHost(t)
  const meta = { parentSession: 'session-main' }
  const main = await host.createAgent({ id: 'session-main' })
  const subagent = await host.createAgent({ id: 'session-subagent', meta: { ...meta, origin: 'subagent' } })
  const fork = await host.createAgent({ id: 'session-fork', meta })
  for (const agent of [main, subagent]) {
    assert.match(await agent.callMemory('view', '/memories/session/plan.md'), /:\n.*\t1\. Start Redis\.$/)
    assertIncludes(await agent.callMemory('view', '/memories/session/findings.md'), 'cart_total is flaky.')
  }
  assertIncludes(await fork.callMemory('view', '/memories/session/plan.md'), '1. Start Redis.', '2. Try memcached.')
})

test('format 1: history lists each kind of change with its session and diff', async (t) => {
  const { agent } = await startUpgradedHost(t)
  const expectedByNote = {
    'style.md': ['Created /memories/style.md', 'Edited /memories/style.md', '-Use yarn.\n+Use pnpm.'],
    'repo/testing/redis.md': ['Renamed /memories/repo/draft.md to /memories/repo/testing/redis.md'],
    'repo/deploy.md': ['Deleted /memories/repo/deploy.md', '-Warm the cache before a deploy.'],
    'repo/mistake.md': ['Undid a change to /memories/repo/mistake.md', '-Reverted by undo.'],
  }
  for (const [note, expected] of Object.entries(expectedByNote)) {
    assertIncludes(await agent.runCommand(`/memory history ${note}`), 'session "Fix the checkout tests"', ...expected)
  }
})

test('format 1: undo reverts the stored changes in order, byte for byte', async (t) => {
  const { host, notesDirectory, projectDirectory } = await startUpgradedHost(t)
  const agent = await host.createAgent({ id: 'session-main' })
  const repoNotes = join(projectDirectory, 'memories')
  const assertUndo = async (command) => assertIncludes(await agent.runCommand('/memory undo'), `Undid ${command}`)

  // The creation of mistake.md is the latest change, but it was already undone.
  await assertUndo('deleting')
  assert.equal(readText(repoNotes, 'deploy.md'), 'Warm the cache before a deploy.\n')
  await assertUndo('writing')
  await assertUndo('renaming')
  assert.equal(readText(repoNotes, 'draft.md'), 'The checkout tests need Redis on port 6390.\n')
  for (const path of ['deploy.md', 'mistake.md', 'testing/redis.md']) assert(!existsSync(join(repoNotes, path)), path)
  await assertUndo('writing')
  await assertUndo('editing')
  assert.equal(readText(notesDirectory, 'windows.md'), '\ufeff请用中文回答\r\n')
  await assertUndo('editing')
  assert.equal(readText(notesDirectory, 'style.md'), 'Use yarn.\n')
})

test('format 1: recall finds the logs of the session, its fork and its subagent', async (t) => {
  const { agent } = await startUpgradedHost(t)
  const callRecall = (query, filters) => agent.callTool('recall', { query, ...filters })
  assertIncludes(
    await callRecall('econnreset', { failed: true }),
    '# session-main ',
    '"Fix the checkout tests"',
    'failed result $ npm test -- checkout',
    '| Error: connect ECONNRESET 127.0.0.1:6390',
  )
  assertIncludes(await callRecall('连接池'), 'session-main', '| 连接池已修复。')
  assertIncludes(await callRecall('memcached'), 'session-fork', '| Try memcached instead')
  assertIncludes(await callRecall('flaky'), 'session-subagent', '| The flaky test is cart_total.')
})

test('format 1: a session appends to its log, and keeps its count of denied calls', async (t) => {
  const { host } = await startUpgradedHost(t)
  const agent = await host.createAgent({ id: 'session-main' })
  await agent.runTurn('After the upgrade')
  const log = await agent.readLog()
  assert(log.startsWith(readText(FIXTURE_HOME, PROJECT_PATH, 'sessions/session-main/log.txt')))
  assert.deepEqual(getSectionTexts(log, 'user'), ['Fix the checkout tests', 'After the upgrade'])
  assertIncludes(await agent.runCommand('/prolong status'), 'referencing the log: 1', 'denied by policy')
})

test('format 1: a forgotten session stays forgotten', async (t) => {
  const { host } = await startUpgradedHost(t)
  const agent = await host.createAgent({ id: 'session-forgotten' })
  await agent.runTurn('Zebulon again.')
  assertIncludes(await agent.runCommand('/prolong status'), 'was forgotten')
  assertIncludes(await agent.runCommand('/prolong search Zebulon'), 'Nothing matches')
  assert.deepEqual(findFilesContaining(host.home, 'Zebulon'), [])
})
