import assert from 'node:assert/strict'
import { existsSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { assertExcludes, assertIncludes, findFilesContaining, getSectionTexts, readText } from '../support.js'
import { restartHost, startHost } from './setup.js'

test('a closed session is forgotten by a prefix of its id, with its subagents, and its notes stay', async (t) => {
  const { host, agent } = await startHost(t)
  const closed = await host.createAgent({ id: 'session-7f3a91' })
  await closed.runTurn('Quillfeather', () => closed.saveNote('/memories/session/plan.md', 'step one'))
  const subagent = await closed.createSubagent()
  await subagent.runTurn('Quillfeather too')
  await closed.dispose()

  const reply = await agent.runCommand('/prolong forget 7f3a')
  assertIncludes(reply, 'Erased 2 logs', 'plan.md')
  assertIncludes(await agent.runCommand('/prolong forget session-7f3a91'), 'already forgotten')
  const resumed = await restartHost(t, closed)
  await resumed.runTurn('more')
  assert.deepEqual(findFilesContaining(host.home, 'Quillfeather'), [])
})

test('a forgotten session is in no search result, and neither are its session notes', async (t) => {
  const { host, agent } = await startHost(t)
  await agent.runTurn('ask Zebulon', () => agent.saveNote('/memories/session/plan.md', 'phone Zebulon'))
  const other = await host.createAgent()
  assertIncludes(await other.callTool('recall', { query: 'Zebulon' }), 'ask Zebulon', 'phone Zebulon')
  await agent.runCommand('/prolong forget')
  for (const args of [{ query: 'Zebulon' }, {}]) {
    assertExcludes(await other.callTool('recall', args), 'ask Zebulon', 'phone Zebulon', 'plan.md')
  }
})

test('an unknown or ambiguous id erases nothing', async (t) => {
  const { host, agent } = await startHost(t)
  for (const id of ['session-7f3a-1', 'session-7f3a-2']) await (await host.createAgent({ id })).runTurn('kept')
  assert.match(await agent.runCommand('/prolong forget 7f3a'), /^Error: .*2 sessions have this prefix/)
  assert.match(await agent.runCommand('/prolong forget ../..'), /^Error: No recorded session/)
  assert.equal(findFilesContaining(host.home, '\nkept\n').length, 2)
})

test('a log that an editor saved with a BOM is erased, and so is its backup', async (t) => {
  const { host, agent } = await startHost(t)
  const closed = await host.createAgent()
  await closed.runTurn('Quillfeather')
  const logFile = closed.env.DSH_PROLONG_LOG
  await closed.dispose()
  writeFileSync(`${logFile}~`, readText(logFile))
  writeFileSync(logFile, `\ufeff${readText(logFile)}`)
  assertIncludes(await agent.runCommand(`/prolong forget ${closed.id}`), 'Erased 2 logs')
  assert(!existsSync(logFile) && !existsSync(`${logFile}~`))
})

test('a session that another host is writing stays erased', async (t) => {
  const { host, agent } = await startHost(t)
  const { agent: other } = await startHost(t, { directory: host.directory })
  await agent.runTurn('Quillfeather', async () => {
    await agent.flush()
    assertIncludes(await other.runCommand(`/prolong forget ${agent.id}`), 'Erased 1 log')
    agent.appendAssistantMessage('Quillfeather again')
  })
  assert.deepEqual(findFilesContaining(host.home, 'Quillfeather'), [])
})

test('with no conversation there is nothing to forget, and the session is still recorded', async (t) => {
  const { agent } = await startHost(t)
  assertIncludes(await agent.runCommand('/prolong forget'), 'Nothing to forget')
  await agent.runTurn('first')
  assert.deepEqual(getSectionTexts(await agent.readLog(), 'user'), ['first'])
})

test('a fork loses the title that it took from its forgotten parent, and keeps its own events', async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn('Quillfeather')
  const fork = await agent.fork()
  await fork.runTurn('own', () => fork.session.append('session/title', { title: 'Quillfeather (1)' }))
  await agent.runCommand('/prolong forget')
  assertExcludes(await fork.readLog(), 'Quillfeather')
  assert.deepEqual(getSectionTexts(await fork.readLog(), 'user'), ['own'])
})

test('a password that is masked in a log by hand is not recalled', async (t) => {
  const { host, agent } = await startHost(t)
  const closed = await host.createAgent()
  await closed.runTurn('the gateway opens with swordfish')
  const logFile = closed.env.DSH_PROLONG_LOG
  await closed.dispose()
  assertIncludes(await agent.callTool('recall', { query: 'gateway' }), 'swordfish')
  writeFileSync(logFile, readText(logFile).replace('swordfish', '*********'))
  const reply = await agent.callTool('recall', { query: 'gateway' })
  assertIncludes(reply, 'the gateway opens with')
  assertExcludes(reply, 'swordfish')
})
