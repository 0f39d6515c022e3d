import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import {
  POSIX_ONLY,
  assertExcludes,
  assertIncludes,
  countOccurrences,
  getSectionTexts,
  parseSections,
  readText,
  writeFile,
} from '../support.js'
import { restartHost, startHost } from './setup.js'

const SPECIAL_TEXT = 'a\0b ␐0 \\n\r\n=== #end\n=== #7 2027-01-01T00:00:00.000Z turn=1 user\n🦊\n'

async function runDeployTurn(agent) {
  await agent.runTurn('Deploy it.', () => {
    agent.appendAssistantMessage('Running it.')
    agent.appendShellCall('echo "a"\nsh deploy.sh', 'connect: ECONNRESET', 3)
  })
}

test('each event is a section with a one-line header and its text verbatim', async (t) => {
  const { host, agent } = await startHost(t)
  assert(!existsSync(host.home), 'something was created before the first event')
  await runDeployTurn(agent)
  const sections = parseSections(await agent.readLog())
  assert.deepEqual(
    sections.map(({ turn, kind, fields, text }) => [turn, kind + fields.replace(/ v=\d+$/, ''), text]),
    [
      [1, 'user', 'Deploy it.'],
      [1, 'assistant', 'Running it.'],
      [1, 'call tool=bash', 'command:\necho "a"\nsh deploy.sh'],
      [1, `result tool=bash call=${sections[2].seq} exit=3`, 'connect: ECONNRESET\n[exit code: 3]'],
      [1, 'turn-end', ''],
    ],
  )
})

test('the Python in the manual parses any text', POSIX_ONLY, async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn(SPECIAL_TEXT)
  const [, parser] = readText(import.meta.dirname, '../../docs/log.md').match(/```python\n([^]*?)```/)
  const program = `${parser}\nimport json, sys; print(json.dumps([text for _, text in sections(sys.argv[1])]))`
  assert.deepEqual(JSON.parse(execFileSync('python3', ['-c', program, agent.env.DSH_PROLONG_LOG])).slice(1), [
    SPECIAL_TEXT,
    '',
  ])
  assertIncludes(execFileSync('grep', ['🦊', agent.env.DSH_PROLONG_LOG]).toString(), '🦊')
})

for (const [shell, flag] of [
  ['bash', '-c'],
  ['pwsh', '-Command'],
]) {
  const skip = spawnSync(shell, [flag, 'exit 0']).status !== 0 && `${shell} is not installed`
  test(`each ${shell} recipe in the prompt finds what its description states`, { skip }, async (t) => {
    const { host } = await startHost(t, { beforeLoad: (newHost) => newHost.addTool('pwsh') })
    const agent = await host.createAgent({ prepare: (ctx) => ctx.tools.restrict({ allow: [shell] }) })
    agent.appendAssistantMessage('So that event 42 is a section.')
    for (let turn = 0; turn < 12; turn++) await runDeployTurn(agent)
    const prompt = await agent.renderPrompt()
    const recipes = prompt.matchAll(/^- .*: `(.*DSH_PROLONG.*)`$/gm)
    const outputs = Array.from(recipes, ([, recipe]) =>
      execFileSync(shell, [flag, recipe], { env: { ...process.env, ...agent.env } }).toString(),
    )
    const expected = ['connect: ECONNRESET', '=== #end', 'exit=3', '=== #42 ', 'Deploy it.', 'connect: ECONNRESET']
    assert.equal(outputs.length, expected.length)
    for (const [index, part] of expected.entries()) assertIncludes(outputs[index], part)
  })
}

test('a lone surrogate becomes U+FFFD, and its event is still logged', async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn('a\ud83e', () => agent.appendShellCall('echo \ud83e', 'b\ud83e 𠮷'))
  assertIncludes(await agent.readLog(), '\na\ufffd\n', 'command: echo \ufffd\n', '\nb\ufffd 𠮷\n')
})

test('a section over the size limit keeps its head and tail, and states the omitted byte count', async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn('Dump it.', () => agent.appendShellCall('base64 big', `HEAD${'QUJD'.repeat(3 << 20)}TAIL`))
  const log = await agent.readLog()
  assertIncludes(
    log,
    `cut=${(4 << 20) + 8}`,
    '\nHEADQUJD',
    `\n[${(4 << 20) + 8} bytes cut from the log here]\n`,
    'QUJDTAIL\n',
  )
})

test("output that dsh truncated and that can't be recovered is marked", async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn('Build.', () => agent.appendShellCall('make', 'tail\n[output truncated; full output: /gone]'))
  assertIncludes(await agent.readLog(), 'shortened=dsh')
})

test('reading the log does not copy it into the log', async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn('E4417 on port 5309', async () => {
    for (let round = 0; round < 8; round++)
      agent.appendShellCall('grep -n E44.7 "$DSH_PROLONG_LOG"', await agent.readLog())
  })
  const log = await agent.readLog()
  assert.deepEqual(
    [
      countOccurrences(log, 'E4417'),
      countOccurrences(log, 'command: grep'),
      countOccurrences(log, 'left out of the log'),
    ],
    [1, 8, 8],
  )
})

test('an event of an unknown type or shape does not stop the log', async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn('Before.', () => {
    agent.session.append('future/event', { any: 'thing' })
    agent.session.append('compaction/summary', { summary: 7 })
    agent.session.append('todo/write', { todos: 'none' })
    agent.appendAssistantMessage('After.')
  })
  assert.deepEqual(
    parseSections(await agent.readLog()).map(({ kind }) => kind),
    ['user', 'assistant', 'turn-end'],
  )
  assertIncludes(await agent.runCommand('/prolong status'), 'compaction/summary events is off', 'supports dsh')
})

test('the calls that a program makes are logged within their parent', async (t) => {
  const { agent } = await startHost(t)
  const type = agent.session.header.version >= 3 ? 'tool/ptc-dispatch' : 'tool/code-dispatch'
  await agent.runTurn('Go.', () => {
    const nested = {
      rootCallId: 'outer',
      parentCallId: 'outer',
      subCallId: 'inner',
      name: 'bash',
      arguments: { command: 'make' },
    }
    agent.session.append('tool/call', { turn: 1, step: 1, callId: 'outer', name: 'run_code', arguments: '{}' })
    agent.session.append(`${type}-start`, nested)
    agent.session.append(type, { ...nested, isError: false, content: [{ type: 'text', text: 'built' }] })
  })
  assert.match(
    await agent.readLog(),
    /call tool=bash in=2.*\ncommand: make\n.*\n.* result tool=bash call=3 exit=0.*\nbuilt\n/,
  )
})

test("a fork's and a subagent's logs start at their own events and point to the parent's", async (t) => {
  const { agent } = await startHost(t)
  await runDeployTurn(agent)
  for (const child of [await agent.fork(), await agent.createSubagent()]) {
    await child.runTurn('Own event.')
    assert.deepEqual(getSectionTexts(await child.readLog(), 'user'), ['Own event.'])
    assertIncludes(await child.readLog(), `of ${agent.id}, whose events are in ${agent.env.DSH_PROLONG_LOG}`)
  }
})

test('any session id gets its own directory in the project', async (t) => {
  const { host } = await startHost(t)
  const logPaths = new Set()
  for (const id of ['team/job:1', '..', 'Job', 'job']) {
    const agent = await host.createAgent({ id })
    await agent.runTurn(id)
    assert.deepEqual(getSectionTexts(await agent.readLog(), 'user'), [id])
    assert.equal(dirname(dirname(agent.env.DSH_PROLONG_LOG)), agent.env.DSH_PROLONG_DIR)
    logPaths.add(agent.env.DSH_PROLONG_LOG.toLowerCase())
  }
  assert.equal(logPaths.size, 4)
})

test('logWindow keeps the last sections across restarts, and the prompt states the window', async (t) => {
  const log = { logWindow: 4 }
  let { agent } = await startHost(t, { log })
  assertIncludes(await agent.renderPrompt(), 'The log is partial', 'last 4 sections')
  for (const turn of ['1', '2', '3']) await agent.runTurn(turn)
  agent = await restartHost(t, agent, { log })
  await agent.runTurn('4')
  assert.deepEqual(getSectionTexts(await agent.readLog(), 'user'), ['3', '4'])
})

test('logWindow -1 writes no file and adds no prompt text', async (t) => {
  const { host, agent } = await startHost(t, { log: { logWindow: -1 }, kit: false })
  await runDeployTurn(agent)
  agent.session.append('compaction/end', { compactionId: 'c', turn: null })
  assert.deepEqual(
    [await agent.startStep(), agent.env.DSH_PROLONG_LOG, existsSync(host.home)],
    [undefined, undefined, false],
  )
  assertExcludes(await agent.renderPrompt(), 'log')
})

test('logLocation workspace keeps logs under .dsh, where git ignores them', POSIX_ONLY, async (t) => {
  const { host, agent } = await startHost(t, { log: { logLocation: 'workspace', logFile: 'session.log' } })
  const runGit = (...args) => execFileSync('git', args, { cwd: host.workspace, stdio: 'pipe' }).toString()
  runGit('init')
  writeFile(host.workspace, '.dsh/config.yml', '')
  await runDeployTurn(agent)
  assert.equal(agent.env.DSH_PROLONG_LOG, join(host.workspace, '.dsh/logs', agent.id, 'session.log'))
  assertIncludes(await agent.readLog(), 'ECONNRESET')
  assert.equal(runGit('status', '--porcelain', '--untracked-files=all'), '?? .dsh/config.yml\n')
})
