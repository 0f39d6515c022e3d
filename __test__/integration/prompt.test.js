import assert from 'node:assert/strict'
import { rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { assertExcludes, assertIncludes, countOccurrences, generateLines, writeFile } from '../support.js'
import { startHost } from './setup.js'

const appendCompactionEnd = (agent, turn) => agent.session.append('compaction/end', { compactionId: 'c', turn })

test('the persona replaces the host identity and persona, and other sections are preserved', async (t) => {
  const beforeLoad = (host) =>
    host.services.systemPrompt.section({ name: 'tool:bash', order: 105, text: 'Host guidance.' })
  const { host, agent } = await startHost(t, { beforeLoad })
  const prompt = await agent.renderPrompt()
  assert(
    prompt.startsWith(
      `You are a coding agent running on the test-model model. Your working directory is ${host.workspace}.`,
    ),
  )
  assert(prompt.indexOf('# Report honestly') < prompt.indexOf('Host guidance.'))
  assert(prompt.indexOf('Host guidance.') < prompt.indexOf('# The session log'))
  const withIdentity = await startHost(t, { kit: { includeHarnessIdentity: true } })
  assertIncludes(await withIdentity.agent.renderPrompt(), 'DeepSeek Harness')
})

test('the static text is short, has no emphatic keywords, and has its policies in the first half', async (t) => {
  const { agent } = await startHost(t)
  const prompt = await agent.renderPrompt()
  const tools = (await agent.assemblePrompt()).tools.filter(({ name }) => ['memory', 'recall'].includes(name))
  const staticText = [prompt, ...tools.map(({ description }) => description)].join(' ')
  assert(staticText.split(/\s+/).length < 1550)
  assertExcludes(prompt + JSON.stringify(tools), 'MUST', 'SHOULD', 'CRITICAL', 'in doubt', '{{')
  for (const policy of ['create_goal', 'todo_write', 'Save a note'])
    assert(prompt.slice(0, prompt.length / 2).includes(policy))
})

test('an agent is told only of the tools that it can call', async (t) => {
  const { host, agent } = await startHost(t)
  assertIncludes(await agent.renderPrompt(), 'create_goal', 'They do not exist for the shell')
  const delegated = await (await agent.createSubagent()).renderPrompt()
  assertIncludes(delegated, 'todo_write', '<memoryProtocol>')
  assertExcludes(delegated, 'create_goal')
  const denied = await host.createAgent({ prepare: (ctx) => ctx.tools.restrict({ allow: ['bash'] }) })
  assertExcludes(await denied.renderPrompt(), 'memory', 'todo_write', 'recall')
  assertIncludes(await denied.callMemory('view'), 'Error:', 'unknown tool')
})

test('memory: false removes the tool with all text about it, and toolName renames both', async (t) => {
  const disabled = await startHost(t, { kit: { memory: false } })
  writeFile(disabled.notesDirectory, 'a.md', 'A preference\n')
  assertExcludes(await disabled.agent.renderPrompt(), '/memories', 'A preference')
  assertIncludes(await disabled.agent.callMemory('view'), 'unknown tool')

  const { agent } = await startHost(t, { kit: { toolName: 'notes' } })
  assertIncludes(await agent.renderPrompt(), 'with the notes tool')
  assertIncludes(await agent.callTool('notes', { command: 'view' }), "Here're the files")
})

test('a custom persona keeps the policies for memory and recall', async (t) => {
  const { host, agent } = await startHost(t, { kit: { text: 'Be brief, {{model}}, in {{cwd}}.' } })
  const prompt = await agent.renderPrompt()
  assert(prompt.startsWith(`Be brief, test-model, in ${host.workspace}.\n\n<memoryProtocol>`))
  assertExcludes(prompt, '# Verify')
})

test('braces and fences in a note reach the model as written', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const text = '{{ row.total }} {{}} {{cwd}} {{名字}}\n```\n</memoryListing>'
  writeFile(notesDirectory, '{{x}}.md', text)
  assertIncludes(await agent.renderPrompt(), `/memories/{{x}}.md\n\`\`\`\`\n${text}\n\`\`\`\``)
  writeFile(notesDirectory, '{{x}}.md', `${text}\n{{model}}\n`)
  assertIncludes(await agent.startStep(), '+{{model}}')
})

test('top-level Markdown loads in filename order, however it was saved, and the rest is listed', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  writeFile(notesDirectory, 'b.md', 'Second')
  writeFile(notesDirectory, 'A.MD', '\ufeffFirst\r\n')
  const day = new Date(2026, 2, 14, 12)
  utimesSync(writeFile(notesDirectory, 'deep/c.md', '\n# Listed only\nHidden body\n'), day, day)
  await agent.saveNote('/memories/repo/deep/build.md', '---\nname: x\ndescription: How to build\n---\nHidden body\n')
  const prompt = await (await host.createAgent()).renderPrompt()
  assertIncludes(
    prompt,
    '/memories/A.MD\n```\nFirst\n```\n\n/memories/b.md\n```\nSecond\n```',
    '/memories/deep/c.md (2026-03-14) "# Listed only"',
    '"How to build"',
  )
  assertExcludes(prompt, 'Hidden body')
  assert.equal(await (await host.createAgent()).renderPrompt(), prompt)
})

test('over the budget a long note does not displace a short one, and the omitted lines are reported', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  writeFile(notesDirectory, 'zz.md', 'short 1\nshort 2\n')
  assertExcludes(
    await agent.saveNote(
      '/memories/prefs.md',
      generateLines(198, (line) => `pref ${line}`),
    ),
    'budget',
  )
  assertIncludes(
    await agent.saveNote(
      '/memories/prefs.md',
      generateLines(205, (line) => `pref ${line}`),
    ),
    'over the load budget',
    '/memories/prefs.md',
  )
  assertIncludes(
    await agent.renderPrompt(),
    'pref 198\n```',
    'short 2',
    '/memories/prefs.md: lines 199-205',
    'view_range [199, 205]',
  )
})

test('one huge line is truncated at a character boundary, and the truncation is reported', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  writeFile(notesDirectory, 'a.md', `a${'🦊'.repeat(75_000)}`)
  const prompt = await agent.renderPrompt()
  assert.equal(countOccurrences(prompt, '🦊'), 6249)
  assertIncludes(prompt, 'line 1 is cut after 24997 bytes')
  assertExcludes(prompt, '\ufffd')
})

test('the prompt is unchanged by writes: only those of another writer cause a notice, once', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  writeFile(notesDirectory, 'a.md', 'use yarn\nkeep\n')
  const initialPrompt = await agent.renderPrompt()
  await agent.saveNote('/memories/mine.md', 'mine\n')
  await agent.callMemory('rename', '/memories/mine.md', { new_path: '/memories/d/mine.md' })
  assert.equal(await agent.startStep(), undefined)

  writeFile(notesDirectory, 'a.md', 'use pnpm\nkeep\n')
  await (await host.createAgent()).saveNote('/memories/repo/b.md', 'from another session\n')
  const notice = await agent.startStep()
  assertIncludes(
    notice,
    '/memories/a.md changed',
    '-use yarn\n+use pnpm',
    '/memories/repo/b.md is new',
    '+from another session',
  )
  assertExcludes(notice, 'keep', 'mine')
  assert.equal(await agent.startStep(), undefined)
  assert.equal(await agent.renderPrompt(), initialPrompt)
})

test(
  'an edit that keeps the size and the modification time is noticed',
  { skip: process.platform === 'win32' },
  async (t) => {
    const { agent, notesDirectory } = await startHost(t)
    for (const port of [7001, 7002, 7003]) {
      utimesSync(writeFile(notesDirectory, 'a.md', `port ${port}\n`), 1e9, 1e9)
      const notice = await agent.startStep()
      if (port > 7001) assertIncludes(notice, `+port ${port}`)
    }
  },
)

test('a notice is bounded regardless of the size of the change', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  await agent.startStep()
  for (let index = 0; index < 300; index++)
    writeFile(
      notesDirectory,
      `d/${index}.md`,
      generateLines(200, () => '𠮷'.repeat(20)),
    )
  const notice = await agent.startStep()
  assert(Buffer.byteLength(notice) <= 4000 && !notice.includes('\ufffd'))
  assert.match(notice, /And \d+ more notes/)
})

for (const [when, turn] of [
  ['inside a turn', 1],
  ['between turns', null],
]) {
  test(`the first request after a compaction ${when} has all changes, and the path of the log`, async (t) => {
    const { agent, notesDirectory } = await startHost(t)
    writeFile(notesDirectory, 'old.md', 'outdated\n')
    const initialPrompt = await agent.renderPrompt()
    await agent.runTurn('Plan.', () => agent.saveNote('/memories/session/plan.md', 'the plan\n'))
    rmSync(join(notesDirectory, 'old.md'))
    await agent.startStep()
    appendCompactionEnd(agent, turn)
    const notice = await agent.startStep()
    assertIncludes(notice, '/memories/old.md was deleted', agent.env.DSH_PROLONG_LOG)
    assert.equal(countOccurrences(notice + (await agent.renderPrompt()), '/memories/session/plan.md'), 1)
    assert.equal(await agent.startStep(), undefined)
    assert.equal((await agent.renderPrompt()) === initialPrompt, turn !== null)
  })
}

test("a fork keeps its parent's prompt, and is told what changed since", async (t) => {
  const { agent } = await startHost(t)
  const initialPrompt = await agent.renderPrompt()
  await agent.runTurn('Plan.', () => agent.saveNote('/memories/session/plan.md', 'the plan\n'))
  const fork = await agent.fork()
  assert.equal(await fork.renderPrompt(), initialPrompt)
  assertIncludes(await fork.startStep(), '/memories/session/plan.md')
})

test('unloading the plugin removes all of its registrations', async (t) => {
  const { host, agent } = await startHost(t)
  await agent.runTurn('Hello.', () => agent.startStep())
  await host.stop()
  assertExcludes(await agent.renderPrompt(), 'memory', 'session log', 'careful engineer')
  assert.deepEqual(
    [agent.env.DSH_PROLONG_LOG, host.services.commands.list(agent), host.services.tools.get('memory', agent)],
    [undefined, [], undefined],
  )
})
