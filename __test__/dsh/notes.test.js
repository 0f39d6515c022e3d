import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  callMemory,
  callSubagent,
  callTool,
  getCacheableParts,
  getConversation,
  getLastToolResult,
  getSystemPrompt,
  replyWith,
  saveNote,
} from '../../testbed/scripted-model.js'
import { ALL_DSH_VERSIONS, assertExcludes, assertIncludes, countOccurrences, writeFile } from '../support.js'
import { createFixture, startWebSession } from './setup.js'

test('over 60 steps with 10 writes and an external edit, each request has the previous one as its prefix', async (t) => {
  const { fixture, session } = await startWebSession(t)
  writeFile(fixture.home, 'memories/prefs.md', 'use yarn\n')
  const steps = Array.from({ length: 60 }, (_, step) => () => {
    if (step === 31) writeFile(fixture.home, 'memories/prefs.md', 'use pnpm\n')
    return step % 6 === 0
      ? saveNote(`/memories/${['', 'repo/', 'session/'][(step / 6) % 3]}${step}.md`, `step ${step}\n`)
      : callTool('glob', { pattern: `${step}*` })
  })
  const requests = await session.sendMessage('Work.', ...steps)
  assert.equal(requests.length, 61)
  for (let index = 1; index < requests.length; index++) {
    const previous = getCacheableParts(requests[index - 1])
    assert.deepEqual(getCacheableParts(requests[index]).slice(0, previous.length), previous)
  }
  assertIncludes(requests[32].messages.at(-1).content, '-use yarn\n+use pnpm')
  assert.equal(countOccurrences(getConversation(requests[60]), 'Memory update'), 1)
})

const COMPACTION_TRIGGERS = {
  'under pressure': { ...callTool('glob', { pattern: '*' }), promptTokens: 990_000 },
  'after an overflow': { error: "This model's maximum context length is exceeded." },
}
for (const [condition, trigger] of Object.entries(COMPACTION_TRIGGERS)) {
  test(
    `the first request after a compaction ${condition} reports every note change and the log path`,
    ALL_DSH_VERSIONS,
    async (t) => {
      const fixture = await createFixture(t)
      const oldNote = writeFile(fixture.home, 'memories/old.md', 'outdated\n')
      const web = await fixture.startWeb()
      const session = await web.createSession()
      await session.sendMessage(
        'Plan. Marker 4417.',
        saveNote('/memories/session/plan.md', 'the plan\n'),
        replyWith('Long. '.repeat(150_000)),
      )
      rmSync(oldNote)
      const [before, after] = await session.sendMessage('Long. '.repeat(150_000), trigger)
      assertIncludes(getConversation(before), 'Marker 4417')
      assert(!getConversation(after).includes('Marker 4417'), 'there was no compaction')
      // After an overflow, dsh 0.2.1 appends its runtime context to the two notices.
      const notices = after.messages.filter(({ content }) => !content.startsWith('Current runtime context')).slice(-2)
      assertIncludes(
        getConversation({ messages: notices }),
        '/memories/old.md was deleted',
        '/memories/session/plan.md',
        `${session.id}/log.txt`,
      )
    },
  )
}

test("a fork keeps its parent's prompt, and has a copy of its session notes", ALL_DSH_VERSIONS, async (t) => {
  const { session } = await startWebSession(t)
  const [first] = await session.sendMessage('Plan.', saveNote('/memories/session/plan.md', 'the plan\n'))
  const fork = await session.fork()
  const [forked, viewed] = await fork.sendMessage(
    'Go on.',
    callMemory({ command: 'view', path: '/memories/session/plan.md' }),
  )
  assert.equal(getSystemPrompt(forked), getSystemPrompt(first))
  assertIncludes(getLastToolResult(viewed), 'the plan')
})

test(
  'a subagent gets no goal policy, shares session notes and cannot write user notes',
  ALL_DSH_VERSIONS,
  async (t) => {
    const { session } = await startWebSession(t)
    const view = callMemory({ command: 'view', path: '/memories/session/found.md' })
    const requests = await session.sendMessage(
      'Go.',
      callSubagent('Help out.', saveNote('/memories/a.md', 'x'), saveNote('/memories/session/found.md', 'a finding')),
      view,
    )
    assertIncludes(getSystemPrompt(requests[1]), '<memoryProtocol>')
    assertExcludes(getSystemPrompt(requests[1]), '# The goal')
    assertIncludes(getLastToolResult(requests[2]), 'A subagent can read')
    assertIncludes(getLastToolResult(requests[5]), 'a finding')
  },
)

test('a read-only session writes session notes only, and nothing in the workspace', async (t) => {
  const fixture = await createFixture(t)
  fixture.writePatch('web', [{ id: 'coding-kit', config: { repoLocation: 'workspace' } }])
  execFileSync('git', ['init', '--quiet'], { cwd: fixture.workspace })
  const web = await fixture.startWeb()
  const session = await web.createSession()
  await session.runCommand('/permission read-only')
  const [, ...requests] = await session.sendMessage(
    'Save.',
    ...['', 'repo/', 'session/'].map((scope) => saveNote(`/memories/${scope}a.md`, 'x')),
  )
  assert.deepEqual(
    requests.map((request) => getLastToolResult(request).includes('read-only')),
    [true, true, false],
  )
  assert.deepEqual([readdirSync(fixture.workspace), existsSync(join(fixture.home, 'memories'))], [['.git'], false])
})

test('/memory works with no model turn, and the next session has what it added', ALL_DSH_VERSIONS, async (t) => {
  const { fixture, web, session } = await startWebSession(t)
  assertIncludes((await session.runCommand('/memory add 请用中文回答')).text, 'Added')
  assert.equal(fixture.model.requests.length, 0)
  const nextSession = await web.createSession()
  const [request] = await nextSession.sendMessage('Hello.')
  assertIncludes(getSystemPrompt(request), '- 请用中文回答')
})
