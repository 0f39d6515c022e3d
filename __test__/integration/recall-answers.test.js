// Which hits `recall` puts first, and what its reply says about them.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { assertExcludes, assertIncludes, countOccurrences, generateLines, writeFile } from '../support.js'
import { callRecall, runPastSession, splitGroups, splitHits, writeTodos } from './recall-support.js'
import { startHost } from './setup.js'

test('an earlier occurrence of an error precedes the current one, which is labelled', async (t) => {
  const { host, agent } = await startHost(t)
  const failBuild = (session) => session.appendShellCall('make', 'ld: cannot find -lzstd', 2)
  const past = await runPastSession(t, host, '2026-05-01', 'Build it', (session) => {
    session.appendShellCall(
      'ls',
      generateLines(300, (line) => `module${line}.c`),
    )
    failBuild(session)
  })
  await agent.runTurn('Build it', async () => {
    failBuild(agent)
    const [first, second] = splitGroups(await callRecall(agent, 'cannot find -lzstd'))
    assertIncludes(first, past.id, '-lzstd')
    assertIncludes(second, agent.id, '(this session)')
  })
})

test("the current question and the session's title are never hits", async (t) => {
  const { host, agent } = await startHost(t)
  await runPastSession(t, host, '2026-05-01', 'My landlord is Ms Quill, and the rent is due on the third.')
  await agent.runTurn('who is my landlord?', async () => {
    agent.session.append('session/title', { title: 'who is my landlord?' })
    agent.appendAssistantMessage('I will look up who your landlord is.')
    const reply = await callRecall(agent, 'who is my landlord?')
    assertIncludes(reply, 'Ms Quill')
    assertExcludes(reply, agent.id)
  })
})

test("another session's notes are found until that session is forgotten", async (t) => {
  const { host, agent } = await startHost(t)
  const other = await host.createAgent()
  assertIncludes(await callRecall(agent, 'parquet'), 'Nothing matches')
  await other.runTurn('Pick parquet or CSV', () => other.saveNote('/memories/session/plan.md', 'We chose Parquet.\n'))
  const reply = await callRecall(agent, 'parquet')
  assertIncludes(reply, 'note /memories/session/plan.md\n| We chose Parquet.')
  assert.equal(countOccurrences(reply, other.id), 1)
  await other.runCommand('/prolong forget')
  assertIncludes(await callRecall(agent, 'parquet'), 'Nothing matches')
  assertIncludes(await callRecall(other, 'parquet'), 'We chose Parquet.')
})

test('the current note precedes the rule that it reversed', async (t) => {
  const { host, agent } = await startHost(t)
  await runPastSession(t, host, '2026-05-01', 'Always squash commits. Squash commits before merging.')
  await agent.saveNote('/memories/repo/git.md', 'Since June we keep history: do not squash anything, just rebase.\n')
  const [first, second] = splitGroups(await callRecall(agent, 'squash commits'))
  assertIncludes(first, '/memories/repo/git.md')
  assertIncludes(second, '(older than the note above)')
})

test('the last todo list precedes earlier ones, and an update is one hit', async (t) => {
  const { host, agent } = await startHost(t)
  await runPastSession(t, host, '2026-05-01', 'Go', async (session) => {
    await writeTodos(session, { 'migrate the schema': 'pending', 'update docs': 'pending' })
    await writeTodos(session, { 'migrate the schema': 'in_progress', 'update docs': 'pending' })
    await writeTodos(session, { 'migrate the schema': 'completed', 'update docs': 'pending' })
  })
  const hits = splitHits(await callRecall(agent, 'pending todos'))
  assert.equal(hits.length, 2)
  assertIncludes(hits[0], '[completed] migrate')
  assertIncludes(hits[1], '(older list)')
})

test('injected text ranks last, and appears once', async (t) => {
  const { host, agent } = await startHost(t)
  await runPastSession(t, host, '2026-05-01', 'Correction: we moved staging to 7443, so use that port from now on.')
  for (let day = 10; day < 20; day++) {
    await runPastSession(t, host, `2026-06-${day}`, `Task ${day}`, (session) => {
      const [message] = session.events.filter(({ type }) => type === 'user/message')
      const content = [{ type: 'text', text: 'staging port: 7001' }]
      const notice = { ...message.data, id: crypto.randomUUID(), content, source: { kind: 'plugin', plugin: 'facts' } }
      session.session.append('user/message', notice, { surfaceOp: 'append' })
    })
  }
  const groups = splitGroups(await callRecall(agent, 'staging port'))
  assert.equal(groups.length, 2)
  assertIncludes(groups[0], '7443')
  assertIncludes(groups[1], '(and 9 sessions like it)', '7001')
})

test('coloured words, hash prefixes, session ids and either form of Chinese are found', async (t) => {
  const { host, agent } = await startHost(t)
  const past = await runPastSession(t, host, '2026-05-01', '部署到測試環境', (session) => {
    session.appendShellCall('make', '\x1b]0;build\x07\x1b[31mwal\x1b[1mrus\x1b[0m \u202efailed\x08')
    session.appendShellCall('git commit', 'commit 9f3c1a7b2d4e5f60718293a4b5c6d7e8f9012345')
  })
  for (const query of ['walrus', '9f3c1a7', '9F3C1A7B2D', past.id, past.id.slice(0, 16), '测试环境']) {
    const reply = await callRecall(agent, query)
    assertIncludes(splitGroups(reply)[0], past.id)
    assert.doesNotMatch(reply.replaceAll('\n', ''), /[\p{Cc}\u202e]/u)
  }
  assertIncludes(await callRecall(agent, 'walrus'), '| walrus failed')
  assertIncludes(await callRecall(agent, '', { session: past.id, line_range: [1, -1] }), '| walrus failed\n')
})

test('a long query keeps its end, and the reply names what matched nothing', async (t) => {
  const { agent } = await startHost(t)
  await agent.saveNote('/memories/a.md', '连接池超时 is fixed by the signer\n')
  const preamble = Array.from({ length: 400 }, (_, index) => String.fromCodePoint(0x5400 + index)).join('')
  assertIncludes(await callRecall(agent, `${preamble}，连接池超时`), 'a.md')
  assertIncludes(await callRecall(agent, '"signer fixed"'), 'ignored the quotes', 'a.md')
  assertIncludes(await callRecall(agent, '"signer191key"'), 'Nothing matches', 'Found nowhere: "signer191key".')
  const partial = await callRecall(agent, 'zeppelin mooring signer')
  assertIncludes(partial, 'Found nowhere: "zeppelin", "mooring".', 'a.md')
  assertExcludes(partial, 'best first')
})

test('a snippet shows the match, deep in a note or in a long line, in any script', async (t) => {
  const { agent } = await startHost(t)
  await agent.saveNote('/memories/a.md', `${generateLines(70, (line) => `line ${line}`)}walrus here\n`)
  await agent.saveNote('/memories/b.md', `${'lorem '.repeat(250)}okapi ${'ipsum '.repeat(250)}\n`)
  await agent.saveNote('/memories/hindi.md', 'डेटाबेस का बैकअप रोज़ होता है\n')
  await agent.saveNote('/memories/thai.md', 'สำรองข้อมูลฐานข้อมูลทุกวัน\n')
  await agent.saveNote('/memories/other.md', 'बैठक कल है\nประชุมวันพรุ่งนี้\n')
  assertIncludes(await callRecall(agent, 'walrus'), '\nL71\n', '| walrus here')
  assertIncludes(await callRecall(agent, 'okapi'), 'lorem okapi ipsum')
  assertIncludes(splitGroups(await callRecall(agent, 'बैकअप'))[0], 'hindi.md')
  assertIncludes(splitGroups(await callRecall(agent, 'ฐานข้อมูล'))[0], 'thai.md')
})

test('arguments are accepted as strings, and a failure behind a pipe counts', async (t) => {
  const { agent } = await startHost(t)
  agent.appendShellCall('npm test | tail', 'Error: ENOENT in cart\nTests: 1 failed, 3 passed')
  agent.appendShellCall('grep ENOENT guide.md', 'Error: ENOENT means that a file is missing')
  const hits = splitHits(await callRecall(agent, 'ENOENT', { failed: 'true', limit: '2', since: 'yesterday' }))
  assert.equal(hits.length, 1)
  assertIncludes(hits[0], 'failed result $ npm test | tail')
  assertIncludes(await callRecall(agent, 'ENOENT', { until: '7d' }), 'Nothing matches')
})

test("a fork's session scope has the events that it inherited, and no later ones of its parent", async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn('walrus before the fork')
  const fork = await agent.fork()
  await agent.runTurn('walrus only in the parent')
  await fork.runTurn('walrus in the fork')
  const reply = await callRecall(fork, 'walrus', { scope: 'session' })
  assertIncludes(reply, '| walrus before the fork', '| walrus in the fork')
  assertExcludes(reply, 'only in the parent')
})

test('runs of one job are grouped, and sessions that only continue are not', async (t) => {
  const { host, agent } = await startHost(t)
  const decision = await runPastSession(t, host, '2026-05-01', 'Talk about formats', (session) =>
    session.appendAssistantMessage('After weighing the options at length, the billing export moves to Parquet.'),
  )
  for (let day = 10; day < 22; day++) {
    await runPastSession(t, host, `2026-06-${day}`, `Check the billing export of 2026-06-${day}`, (session) =>
      session.appendAssistantMessage(`The billing export has ${day}00 rows.`),
    )
  }
  for (const word of ['walrus', 'ibex', 'okapi'])
    await runPastSession(t, host, '2026-07-01', 'continue', (session) => session.appendAssistantMessage(word))
  const groups = splitGroups(await callRecall(agent, 'billing export'))
  assert.equal(groups.length, 2)
  assertIncludes(groups.join('\n'), decision.id, '(and 11 sessions like it)')
  const listing = await callRecall(agent)
  assert.equal(splitGroups(listing).length, 5)
  assertIncludes(listing, '2026-06-21', 'and 11 earlier runs of the same job', decision.id)
})

test('a date in the future earns nothing', async (t) => {
  const { host, agent } = await startHost(t)
  const present = await host.createAgent()
  await present.runTurn('walrus one')
  await runPastSession(t, host, '2131-01-01', 'walrus two')
  for (const query of ['walrus', '']) {
    assertIncludes(splitGroups(await callRecall(agent, query))[0], present.id)
    assertExcludes(await callRecall(agent, query, { since: 'today' }), 'walrus two')
  }
})

test('text that was masked by hand in a log is never shown', async (t) => {
  const { host, agent } = await startHost(t)
  const past = await runPastSession(t, host, '2026-05-01', 'the door code is walrus77', (session) =>
    session.appendShellCall('ls', 'file\n'.repeat(3000)),
  )
  assertIncludes(await callRecall(agent, 'door code'), 'walrus77')
  const logPath = past.env.DSH_PROLONG_LOG
  const log = readFileSync(logPath, 'utf8')
  writeFile(logPath, '../log.txt~', log)
  writeFileSync(logPath, log.replace('walrus77', '********'))
  for (const filters of [{ query: 'door code' }, {}, { session: past.id }])
    assertExcludes(await agent.callTool('recall', filters), 'walrus77')
  assertIncludes(await callRecall(agent, 'walrus77'), 'Nothing matches')
})
