import assert from 'node:assert/strict'
import { test } from 'node:test'
import { callBash, callTool, getLastToolResult, replyWith } from '../../testbed/scripted-model.js'
import { ALL_DSH_VERSIONS, assertIncludes, countOccurrences, waitUntil } from '../support.js'
import { startWebSession } from './setup.js'

test(
  "after a restart, a new session recalls an earlier one's failure and reads the matching line",
  ALL_DSH_VERSIONS,
  async (t) => {
    const { fixture, web, session } = await startWebSession(t)
    await session.sendMessage(
      '部署一下',
      callBash("seq 50; printf '连接%s redis pool\\n' 池超时; exit 7"),
      replyWith('已把上限调到 64。'),
    )
    await web.stop()

    const restarted = await fixture.startWeb()
    const newSession = await restarted.createSession()
    const readHit = (request) => {
      const [, id, line] = getLastToolResult(request).match(/^# (\S+).*\nL(\d+)/m)
      return callTool('recall', { session: id, line_range: [Number(line) - 1, Number(line)] })
    }
    const [, recallRequest, readRequest] = await newSession.sendMessage(
      '上次那个问题怎么回事？',
      callTool('recall', { query: '连接池超时', failed: true }),
      readHit,
    )
    assertIncludes(
      getLastToolResult(recallRequest),
      `# ${session.id}`,
      'failed result $ seq 50;',
      '| 连接池超时 redis pool',
    )
    assertIncludes(getLastToolResult(readRequest), '| 50\n', '| 连接池超时 redis pool')
    assert.equal(
      countOccurrences((await newSession.runCommand('/prolong search "连接池超时"')).text, `${session.id}:`),
      1,
    )
    assertIncludes((await newSession.runCommand('/prolong sessions')).text, session.id, '已把上限调到 64。')
  },
)

test('a session that is archived in dsh is marked in the listing', ALL_DSH_VERSIONS, async (t) => {
  const { web, session } = await startWebSession(t)
  await session.sendMessage('Rename the cart.')
  const request = { sessionId: session.id }
  if (web.hasLegacyApi) await web.callRpc('workspace.archiveSession', request)
  else await web.callRpc('workspace/archiveSession', { args: { request } })
  const newSession = await web.createSession()
  await waitUntil(async () => (await newSession.runCommand('/prolong sessions')).text.includes('· archived'))
})
