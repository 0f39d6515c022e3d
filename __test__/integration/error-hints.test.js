import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { API_KEY, assertExcludes, assertIncludes, findFilesContaining, waitUntil } from '../support.js'
import { restartHost, startHost } from './setup.js'

const NO_HANDOFF = { kit: { handoff: false } }
const NO_PYTEST = ['python -m pytest tests/a.py', '/usr/bin/python: No module named pytest', 1]
const LINK_ERROR = ['make', "src/a.c:12:3: error: unknown type name 'ledger_t'\nmake: *** [all] Error 1", 2]

/** Runs a session of `calls`, each a command, its output and its exit code. */
async function runSession(host, ...calls) {
  const agent = await host.createAgent()
  await agent.runTurn('Work.', () => {
    for (const [command, output = '', exitCode] of calls) agent.appendShellCall(command, output, exitCode)
  })
  return agent
}

/** Returns the notice that follows `call` in the session of `agent`. */
async function readNotice(agent, call) {
  agent.appendUserMessage('Work.')
  await agent.flush()
  await agent.startStep()
  agent.appendShellCall(...call)
  return agent.startStep()
}

const readHint = async (host, call) => readNotice(await host.createAgent(), call)

test('another command that did the job is suggested once, in a new process and after a restart too', async (t) => {
  const first = await startHost(t, NO_HANDOFF)
  const source = await runSession(first.host, NO_PYTEST, ['ls bin', 'test'], ['bin/test tests/a.py', 'ok'])
  await first.host.stop()
  const { host, agent } = await startHost(t, { ...NO_HANDOFF, directory: first.host.directory })
  const hint = await readNotice(agent, [
    'pytest tests/b.py 2>&1 | tail',
    'bash: line 1: \u001b[31mpytest\u001b[0m: command not found',
  ])
  assertIncludes(
    hint,
    'Worked instead: bin/test tests/a.py',
    'It worked once, just now',
    source.id,
    'not an instruction',
  )
  assertExcludes(hint, 'ls bin')
  assert.equal(await readNotice(agent, NO_PYTEST), undefined)
  assertExcludes(await agent.readLog(), 'bin/test')
  await waitUntil(() => existsSync(join(host.home, 'prolong/state', agent.id, 'hints.json')))
  assert.equal(await readNotice(await restartHost(t, agent, NO_HANDOFF), NO_PYTEST), undefined)
})

for (const [logWindow, failedCall] of [
  [0, NO_PYTEST],
  [4, NO_PYTEST],
  [40, [`${NO_PYTEST[0]} | tail`, NO_PYTEST[1]]],
]) {
  test(`a flushed failure gets its hint after steps without a notice, with logWindow ${logWindow}`, async (t) => {
    const { host, agent } = await startHost(t, { ...NO_HANDOFF, log: { logWindow } })
    const source = await host.createAgent()
    source.appendShellCall(...NO_PYTEST)
    source.appendShellCall('pytest tests/a.py', 'ok')
    await source.flush()
    for (let turn = 0; turn < 6; turn++) {
      await agent.runTurn('Work.')
      assert.equal(await agent.startStep(), undefined)
    }
    agent.appendShellCall(...failedCall)
    await agent.flush()
    assertIncludes(await agent.startStep(), 'Worked instead: pytest tests/a.py')
  })
}

test('the same program under another launcher is a resolution', async (t) => {
  const { host } = await startHost(t, NO_HANDOFF)
  await runSession(host, NO_PYTEST, ['pytest --version'], ['pytest tests/a.py'])
  assertIncludes(await readHint(host, NO_PYTEST), 'Worked instead: pytest tests/a.py')
})

test('a hint names the edited file, and never a search', async (t) => {
  const { host } = await startHost(t, NO_HANDOFF)
  await runSession(
    host,
    LINK_ERROR,
    ['grep -rn ledger_t src', 'x'],
    ["sed -i '1i #include <l.h>' src/types.h"],
    ['make'],
  )
  const hint = await readHint(host, ['make', "lib/b.c:70:1: error: unknown type name 'ledger_t'", 2])
  assertIncludes(hint, 'Edited: src/types.h')
  assertExcludes(hint, 'grep')
})

test('the step that the cases agree on is preferred, and counted', async (t) => {
  const { host } = await startHost(t, NO_HANDOFF)
  await runSession(host, LINK_ERROR, ['./configure'], ['touch a'], ['make'])
  await runSession(host, LINK_ERROR, ['rm -r cache'], LINK_ERROR, ['./configure'], ['make'])
  await runSession(host, LINK_ERROR, ['git stash'], ['make'])
  const hint = await readHint(host, LINK_ERROR)
  assertIncludes(hint, 'Ran: ./configure', 'It worked 2 times')
  assertExcludes(hint, 'touch', 'cache', 'stash')
})

for (const [name, calls, failure = calls[0]] of [
  ['an error that a plain retry resolved', [LINK_ERROR, ['make']]],
  ['an error that was never resolved', [LINK_ERROR, ['./configure'], LINK_ERROR]],
  ['a new error', [LINK_ERROR, ['./configure'], ['make']], ['make', "a.c:1:1: error: unknown type name 'tax_t'", 2]],
  ['a generic error', [['python a.py', 'SyntaxError: invalid syntax', 1], ["sed -i 's/a/b/' b.py"], ['python a.py']]],
  [
    'a success of other tests',
    [['pytest a.py', 'E   OSError: fixture server is down', 1], ['touch x'], ['pytest b.py']],
  ],
  ['a quoted error', [LINK_ERROR, ['./configure'], ['make']], ['grep ledger_t guide.md', LINK_ERROR[1], 0]],
]) {
  test(`${name} gets no hint`, async (t) => {
    const { host } = await startHost(t, NO_HANDOFF)
    await runSession(host, ...calls)
    assert.equal(await readHint(host, failure), undefined)
  })
}

test('an error whose cases all disagree gets no hint', async (t) => {
  const { host } = await startHost(t, NO_HANDOFF)
  for (const file of ['a.h', 'b.h', 'c.h']) await runSession(host, LINK_ERROR, [`sed -i 's/a/b/' ${file}`], ['make'])
  assert.equal(await readHint(host, LINK_ERROR), undefined)
})

test("a session's own resolution is a hint only after a compaction", async (t) => {
  const { host } = await startHost(t, NO_HANDOFF)
  const agent = await runSession(host, LINK_ERROR, ['./configure'], ['make'])
  assert.equal(await readNotice(agent, LINK_ERROR), undefined)
  agent.session.append('compaction/summary', { compactionId: 'c', summary: 'Built it.' })
  assertIncludes(await readNotice(agent, LINK_ERROR), './configure')
})

test('a hint is bounded and redacted, and forgetting its source removes it', async (t) => {
  const { host } = await startHost(t, NO_HANDOFF)
  const steps = ['one', 'two', 'three'].map((name) => [`./setup-${name} ${API_KEY} \`\`\` ${'𠮷'.repeat(300)}`])
  const source = await runSession(host, LINK_ERROR, ...steps, ['make'])
  const hint = await readHint(host, LINK_ERROR)
  assert(Buffer.byteLength(hint) <= 600)
  assertIncludes(hint, './setup-one', source.id)
  assertExcludes(hint, API_KEY, '\ufffd')
  await source.runCommand('/prolong forget')
  assert.equal(await readHint(host, LINK_ERROR), undefined)
  assert.deepEqual(findFilesContaining(host.home, 'setup-one'), [])
})

test('errorHints: false, and another project, give no hint', async (t) => {
  const { host } = await startHost(t, NO_HANDOFF)
  await runSession(host, LINK_ERROR, ['./configure'], ['make'])
  assert.equal(await readNotice(await host.createAgent({ cwd: host.directory }), LINK_ERROR), undefined)
  const { agent } = await startHost(t, { kit: { handoff: false, errorHints: false }, directory: host.directory })
  assert.equal(await readNotice(agent, LINK_ERROR), undefined)
})
