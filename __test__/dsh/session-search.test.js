import { test } from 'node:test'
import { callTool, getLastToolResult } from '../../testbed/scripted-model.js'
import { assertExcludes, assertIncludes } from '../support.js'
import { DSH, createFixture, readLog } from './setup.js'

const skip = DSH.line !== '0.2.1' && 'this dsh has no session_search tool'

test("the results of dsh's opt-in session search are not logged", { skip }, async (t) => {
  const fixture = await createFixture(t)
  fixture.writePatch('web', [
    { id: 'session-query-sqlite', config: { path: ':memory:', openAt: 'first-search' } },
    { insert: [{ id: 'tool-session-query', name: '@deepseek-ai/dsh-tool-session-query' }] },
  ])
  const web = await fixture.startWeb()
  await (await web.createSession()).sendMessage('The planet is Zebulon.')
  const session = await web.createSession()
  const requests = await session.sendMessage('Find it.', callTool('session_search', { query: 'planet' }))
  assertIncludes(getLastToolResult(requests.at(-1)), 'Zebulon')
  const log = await readLog(session)
  assertIncludes(log, 'tool=session_search')
  assertExcludes(log, 'Zebulon')
})
