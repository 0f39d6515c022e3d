import assert from 'node:assert/strict'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  callBash,
  callSubagent,
  callTool,
  getConversation,
  getLastToolResult,
  replyWith,
} from '../../testbed/scripted-model.js'
import {
  ALL_DSH_VERSIONS,
  assertExcludes,
  assertIncludes,
  countOccurrences,
  findFilesContaining,
  generateLines,
  getSectionTexts,
  parseSections,
  readText,
  waitUntil,
} from '../support.js'
import { DSH, createFixture, listLogFiles, readLog, startWebSession, stripFormatVersions } from './setup.js'

test(
  'after three compactions and a restart, the sandboxed agent greps the original line, logged once',
  ALL_DSH_VERSIONS,
  async (t) => {
    const { fixture, web, session } = await startWebSession(t)
    await session.sendMessage('Faults: 1 slow, 2 flaky, 3 red, 4 late,\n5 E4417 on port 5309\n6 loud')
    for (let round = 0; round < 3; round++) {
      await session.sendMessage('More. '.repeat(500))
      await session.sendMessage('And more.')
      assert.equal((await session.runCommand('/compact')).kind, 'success')
    }
    await web.stop()

    const restarted = await fixture.startWeb()
    const resumed = restarted.getSession(session.id)
    const callGrepTool = (request) =>
      callTool('grep', { pattern: 'port 53', path: getConversation(request).match(/^\/.*log\.txt$/m)[0] })
    const [firstRequest, shellRequest, toolRequest] = await resumed.sendMessage(
      'Which was the fifth?',
      callBash(`grep 'E44[1]7' "$DSH_PROLONG_LOG"`),
      callGrepTool,
    )
    assertExcludes(getConversation(firstRequest), 'E4417')
    assert.equal(getLastToolResult(shellRequest).trim(), '5 E4417 on port 5309')
    assertIncludes(getLastToolResult(toolRequest), 'E4417')
    const log = await readLog(resumed)
    assert.deepEqual([countOccurrences(log, 'E4417'), getSectionTexts(log, 'summary').length], [1, 3])
    assertExcludes(log, 'runtime context', 'careful engineer', 'was compacted')
  },
)

test(
  'output that dsh truncated, by spilling or by its capture limit, is logged in full',
  ALL_DSH_VERSIONS,
  async (t) => {
    const { session } = await startWebSession(t)
    const [, ...requests] = await session.sendMessage(
      'Count.',
      callBash('seq 11000'),
      callBash('seq 90000; seq 90000 >&2; exit 4'),
    )
    for (const request of requests) assertExcludes(getLastToolResult(request), '\n5500\n')
    const [spilled, captured] = parseSections(await readLog(session)).filter(({ kind }) => kind === 'result')
    assert.equal(spilled.text.trim(), generateLines(11_000, String).trim())
    assert.equal(countOccurrences(captured.text, generateLines(90_000, String)), 2)
    assert.deepEqual(
      [spilled, captured].map(({ fields }) => fields.replace(/ (call|v)=\d+/g, '')),
      [' tool=bash exit=0', ' tool=bash exit=4'],
    )
  },
)

test('code mode, subagents, task lists and goals are logged', ALL_DSH_VERSIONS, async (t) => {
  const { fixture, web, session } = await startWebSession(t)
  const codeSession = await web.createSession({ agentPreset: DSH.line === '0.1.0' ? 'code' : 'ptc' })
  const code = "await tools.bash({ command: 'seq 11000; exit 2', description: 'Count' }); return 'counted'"
  await codeSession.sendMessage('Go.', callTool('run_code', { code, description: 'Count' }))
  assert.match(
    stripFormatVersions(await readLog(codeSession)),
    /call tool=bash in=\d+\n[^]*result tool=bash call=\d+ exit=2\n1\n[^]*\n5500\n[^]*counted/,
  )

  const todos = callTool('todo_write', { todos: [{ content: 'Fix it', status: 'pending' }] })
  await session.sendMessage(
    'Go.',
    todos,
    callSubagent('Help out.', replyWith('Helped.')),
    callTool('create_goal', { objective: 'Ship it', max_goal_rounds: 1 }),
  )
  assertIncludes(
    stripFormatVersions(await readLog(session)),
    ' todos\n[pending] Fix it',
    ' goal\ncreate: active: Ship it',
  )
  const subagentLog = listLogFiles(fixture).find((file) => readText(file).includes('Subagent of'))
  await waitUntil(() => readText(subagentLog).includes('turn-end'))
  assertIncludes(readText(subagentLog), `${session.id}/log.txt`, 'Help out.', 'Helped.')
})

test('a denied approval is logged, and counted when the call references the log', async (t) => {
  const fixture = await createFixture(t, 'headless')
  const escalation = {
    description: 'Read',
    sandbox_permissions: 'danger-full-access',
    justification: 'To read the log.',
  }
  await fixture.runHeadless(
    'Look.',
    callTool('bash', { command: 'tail "$DSH_PROLONG_LOG"', ...escalation }),
    callBash('grep absent "$DSH_PROLONG_LOG" nowhere'),
  )
  assertIncludes(
    stripFormatVersions(readText(listLogFiles(fixture)[0])),
    ' approval tool=bash\nasked:',
    ' approval\ndecided:',
    'turn-end',
  )
  const [denialsFile] = findFilesContaining(join(fixture.home, 'prolong/state'), 'tail')
  assert.equal(JSON.parse(readText(denialsFile)).count, 1)
})

test('after kill -9, the next message is logged, and no event is duplicated', async (t) => {
  const { fixture, web, session } = await startWebSession(t)
  await session.sendMessage('one')
  await waitUntil(() => readText(listLogFiles(fixture)[0]).includes('turn-end'))
  for (let index = 0; index < 3; index++) await session.runCommand('/prolong status')
  await web.stop('SIGKILL')
  const restarted = await fixture.startWeb()
  const resumed = restarted.getSession(session.id)
  await resumed.sendMessage('two')
  assert.deepEqual(getSectionTexts(await readLog(resumed), 'user'), ['one', 'two'])
})

test(
  "import writes this project's earlier sessions, except forgotten and running ones",
  ALL_DSH_VERSIONS,
  async (t) => {
    const fixture = await createFixture(t)
    const otherProject = join(fixture.directory, 'elsewhere')
    mkdirSync(otherProject)
    fixture.writePatch('web', [{ id: 'prolong-memory', config: { logWindow: -1 } }])
    const unloggedServer = await fixture.startWeb()
    await (await unloggedServer.createSession()).sendMessage('Early work.', callBash('echo E4417; exit 3'))
    await (await unloggedServer.createSession({ cwd: otherProject })).sendMessage('Another project.')
    await unloggedServer.stop()

    fixture.writePatch('web', [])
    const otherServer = await fixture.startWeb()
    const forgotten = await otherServer.createSession()
    const running = await otherServer.createSession()
    await forgotten.sendMessage('About Zebulon.')
    await forgotten.runCommand('/prolong forget')
    const requestReceived = Promise.withResolvers()
    const response = Promise.withResolvers()
    const turn = running.sendMessage('Take your time.', () => {
      requestReceived.resolve()
      return response.promise
    })
    await requestReceived.promise

    const web = await fixture.startWeb()
    const importer = await web.createSession()
    const { text } = await importer.runCommand('/prolong import')
    response.resolve(replyWith('Finished.'))
    await turn
    assertIncludes(
      text,
      'Imported 1 earlier session',
      '1 session: forgotten',
      '1 session: being written by another dsh',
    )
    const logs = listLogFiles(fixture)
      .map((file) => readText(file))
      .join('')
    assert.match(stripFormatVersions(logs), /Early work\.[^]*exit=3\nE4417/)
    assertExcludes(logs, 'Another project', 'Zebulon', 'interrupted')
  },
)
