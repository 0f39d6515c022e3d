import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as logRow from '../../index.js'
import * as kitRow from '../../lib/rows/coding-kit.js'
import { InProcessHost } from '../../testbed/in-process-host.js'
import { assertExcludes, assertIncludes, countOccurrences, getSectionTexts } from '../support.js'
import { restartHost, startHost } from './setup.js'

test('status describes a working log', async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn('Hello.')
  const status = await agent.runCommand('/prolong status')
  assertIncludes(
    status,
    `file=${agent.env.DSH_PROLONG_LOG}\nwindow=0`,
    'writable=yes\nsections=3\nlastSeq=3\ndenied tool calls referencing the log: 0\ndisk: ',
  )
  assert.match(status, /versions: dsh-prolong-kit \d/)
})

test('denied reads of the log are counted across restarts, and other failures are not', async (t) => {
  const log = { denyKeep: 2 }
  function beforeLoad(host) {
    host.addTool('read', () => Promise.reject(new Error('no such line')))
    host.ctx.on('tools/pre-execute', ({ name }, next) =>
      name === 'bash' ? { kind: 'deny', reason: 'not on my watch' } : next(),
    )
  }
  const { agent } = await startHost(t, { log, beforeLoad })
  await agent.runTurn('Look.', async () => {
    await agent.callTool('bash', { command: 'grep first "$DSH_PROLONG_LOG"' })
    await agent.callTool('bash', { command: `tail ${agent.env.DSH_PROLONG_LOG}` })
    await agent.callTool('bash', { command: 'grep -r third $DSH_PROLONG_DIR' })
    await agent.callTool('bash', { command: 'cat build/log.txt' })
    await agent.callTool('read', { file_path: agent.env.DSH_PROLONG_LOG })
    await agent.callTool('missing', { file_path: agent.env.DSH_PROLONG_LOG })
  })
  const status = await (await restartHost(t, agent, { log })).runCommand('/prolong status')
  assertIncludes(
    status,
    'writable=yes',
    'denied tool calls referencing the log: 3',
    'third',
    'not on my watch',
    'tools/pre-execute',
  )
  assertExcludes(status, 'first', 'build/log.txt')
})

test("another plugin's memory tool is preserved, and status gives a hint", async (t) => {
  const { agent } = await startHost(t, { beforeLoad: (host) => host.addTool('memory', () => 'external') })
  assert.equal(await agent.callMemory('view'), 'external')
  assertExcludes(await agent.renderPrompt(), '<memoryProtocol>')
  assertIncludes(await agent.runCommand('/prolong status'), 'The memory tool is off', 'toolName')
})

test('mounted twice, the plugin duplicates no log section and no prompt text', async (t) => {
  const { host } = await startHost(t)
  for (const row of [logRow, kitRow]) host.rows.push(await host.ctx.plugin({ ...row, apply: (ctx) => row.apply(ctx) }))
  const agent = await host.createAgent()
  await agent.runTurn('Hello.')
  assert.deepEqual(
    [getSectionTexts(await agent.readLog(), 'user'), countOccurrences(await agent.renderPrompt(), '# Memory')],
    [['Hello.'], 1],
  )
  assertIncludes(await agent.runCommand('/prolong status'), 'mounted twice')
})

test('a dsh without a session history API disables one feature, with one warning', async (t) => {
  const { agent } = await startHost(t)
  for (const name of ['events', 'snapshotEvents']) Object.defineProperty(agent.session, name, { value: undefined })
  await agent.runTurn('one')
  await agent.runTurn('two')
  assert.deepEqual(getSectionTexts(await agent.readLog(), 'user'), ['one', 'two'])
  assert.equal(countOccurrences(await agent.runCommand('/prolong status'), 'supports dsh'), 1)
})

test('invalid configuration fails at load, naming the key', async () => {
  const invalidConfigs = {
    log: { logFiel: 'x', logFile: '../log.txt', logLocation: 'cloud', logWindow: -2, retainDays: -1, denyKeep: 'many' },
    kit: {
      text: 'Hi {{user}}',
      toolName: 'my tool',
      autoLoadLines: 1.5,
      maxViewBytes: 10,
      memory: 'yes',
      repoLocation: 'Home',
    },
  }
  for (const [row, keys] of Object.entries(invalidConfigs)) {
    for (const [key, value] of Object.entries(keys)) {
      await using stack = new AsyncDisposableStack()
      await assert.rejects(
        InProcessHost.start({ [row]: { [key]: value }, beforeLoad: (host) => stack.use(host) }),
        new RegExp(`at \`?${key}\\b`),
      )
    }
  }
})

test("replies follow the client's locale, and the documented keys stay", async (t) => {
  const { host, agent } = await startHost(t)
  await agent.runTurn('Hello.')
  await host.provideConnection()
  t.after(() => host.callPage({ call: 'connect', locale: 'en' }))
  await host.callPage({ call: 'connect', locale: 'zh' })
  assert.match(
    await agent.runCommand('/prolong status'),
    /^此会话正在正常记录。\n.*\n\nfile=.*\nwindow=0\nwritable=yes/,
  )
})
