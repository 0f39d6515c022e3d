import assert from 'node:assert/strict'
import { existsSync, utimesSync } from 'node:fs'
import { dirname } from 'node:path'
import { test } from 'node:test'
import {
  API_KEY,
  assertExcludes,
  assertIncludes,
  findFilesContaining,
  getSectionTexts,
  readText,
  waitUntil,
  writeFile,
} from '../support.js'
import { restartHost, startHost } from './setup.js'

const PEM_LINE = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj'
const PEM = ['BEGIN', 'END'].map((marker) => `-----${marker} PRIVATE KEY-----`).join(`\n${PEM_LINE}\n${PEM_LINE}\n`)

test('credentials are replaced before they reach disk, and the surrounding text is preserved', async (t) => {
  const { agent } = await startHost(t)
  await agent.runTurn(`Use ${API_KEY} for it.`, () => {
    agent.appendShellCall(
      `curl -H "Authorization: Bearer ${API_KEY.slice(3)}" localhost`,
      `postgres://app:hunter22@db/shop\n${PEM}\ndone`,
    )
  })
  const log = await agent.readLog()
  assertIncludes(log, 'Use [REDACTED API key] for it.', 'Bearer [REDACTED authorization token]" localhost')
  assertIncludes(log, 'postgres://app:[REDACTED URL password]@db/shop\n[REDACTED private key]\ndone')
})

test('no key material is logged, however a tool reads or writes it', async (t) => {
  function beforeLoad(host) {
    for (const name of ['read', 'write']) host.addTool(name, ({ limit }) => (limit ? `2: ${PEM_LINE}` : 'ok'))
  }
  const { agent } = await startHost(t, { beforeLoad })
  await agent.runTurn('Rotate the key.', async () => {
    await agent.callTool('read', { file_path: 'tls/key.pem', offset: 2, limit: 1 })
    await agent.callTool('write', { file_path: 'notes.txt', content: PEM })
    await agent.callTool('write', { file_path: '.env', content: 'DB=opensesame' })
    agent.appendShellCall('cat .env', 'DB=opensesame')
    agent.appendShellCall('dump', `${'x '.repeat(2 ** 21 - 30)}${PEM}${' y'.repeat(2 ** 22)}`)
  })
  const log = await agent.readLog()
  assertIncludes(log, 'file_path: tls/key.pem', 'about=secret-file', 'command: cat .env')
  assertExcludes(log, 'MIIE', 'opensesame')
})

test('a forgotten log is not recreated by later turns, a fork or a restart', async (t) => {
  const { host, agent } = await startHost(t)
  const subagent = await agent.createSubagent()
  const unrelated = await host.createAgent()
  await agent.runTurn('Zebulon is my landlord.', () => subagent.runTurn('Look up Zebulon.'))
  await unrelated.runTurn('Unrelated.')
  assertIncludes(await agent.runCommand('/prolong forget'), 'Erased 2 logs', "dsh's own record")

  await agent.runTurn('Zebulon again.', () => subagent.runTurn('More on Zebulon.'))
  const fork = await agent.fork()
  await fork.runTurn('In the fork.', () => fork.session.append('compaction/summary', { summary: 'About Zebulon.' }))
  assert.deepEqual(
    [getSectionTexts(await fork.readLog(), 'user'), getSectionTexts(await unrelated.readLog(), 'user')],
    [['In the fork.'], ['Unrelated.']],
  )
  const resumed = await restartHost(t, agent)
  await resumed.runTurn('Zebulon after a restart.')
  assertIncludes(await resumed.runCommand('/prolong status'), 'was forgotten')
  assert.deepEqual(findFilesContaining(host.home, 'Zebulon'), [])
})

for (const logLocation of ['home', 'workspace']) {
  test(`retainDays prunes old logs in the ${logLocation} by their last event, and deletes nothing else`, async (t) => {
    const { host, agent: old } = await startHost(t, { log: { logLocation } })
    const recent = await host.createAgent()
    await old.runTurn('old', () => old.saveNote('/memories/session/plan.md', 'a plan'))
    await recent.runTurn('recent')
    const [oldLog, recentLog] = [old, recent].map(({ env }) => env.DSH_PROLONG_LOG)
    await host.stop()
    writeFile(oldLog, '', readText(oldLog).replace(/^(=== #\S+ )\d{4}/gm, '$12020'))
    utimesSync(recentLog, 0, 0)
    const userFile = writeFile(dirname(oldLog), 'mine.txt', 'by hand')

    const { agent } = await startHost(t, { directory: host.directory, log: { logLocation, retainDays: 30 } })
    await agent.runTurn('now')
    await waitUntil(() => !existsSync(oldLog))
    assert.deepEqual(
      [existsSync(recentLog), existsSync(userFile), findFilesContaining(dirname(old.host.home), 'a plan').length > 0],
      [true, true, true],
    )
  })
}
