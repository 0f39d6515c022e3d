import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ROOT } from '../../testbed/dsh-fixture.js'
import {
  callBash,
  callSubagent,
  callTool,
  getLastToolResult,
  getSystemPrompt,
  getToolNames,
  saveNote,
} from '../../testbed/scripted-model.js'
import { ALL_DSH_VERSIONS, assertExcludes, assertIncludes, countOccurrences } from '../support.js'
import { createFixture } from './setup.js'

const NOTE = 'Use pnpm, never yarn.'
const RECALL_CALL = callTool('recall', { query: 'E4417' })

/** `requests` are those before and after `RECALL_CALL`. */
function assertHasMemory([firstRequest, recallRequest]) {
  const prompt = getSystemPrompt(firstRequest)
  assert.deepEqual([countOccurrences(prompt, NOTE), countOccurrences(prompt, '<memoryProtocol>')], [1, 1])
  assertIncludes(getLastToolResult(recallRequest), 'E4417: port 5309 is in use')
}

test(
  "with default settings, every kind of agent gets an earlier session's note and recalls its output",
  ALL_DSH_VERSIONS,
  async (t) => {
    const fixture = await createFixture(t)
    const persona = 'You review code.'
    fixture.writePreset('reviewer', [
      { id: 'persona', name: '@deepseek-ai/dsh-persona', config: { text: persona, prefix: persona } },
    ])
    const web = await fixture.startWeb()
    const firstSession = await web.createSession({ agentPreset: 'standard' })
    await firstSession.sendMessage(
      'Deploy.',
      saveNote('/memories/tools.md', `${NOTE}\n`),
      callBash('echo "E$((4400 + 17)): port 5309 is in use"; exit 3'),
    )
    const runTurn = async (agentPreset, ...steps) =>
      (await web.createSession({ agentPreset })).sendMessage('Go.', ...steps)

    await t.test('a new standard session, which keeps its persona', async () => {
      const requests = await runTurn('standard', RECALL_CALL)
      assertHasMemory(requests)
      assertExcludes(getSystemPrompt(requests[0]), 'careful engineer')
    })
    await t.test('coding-kit', async () => assertHasMemory(await runTurn('coding-kit', RECALL_CALL)))
    await t.test("the user's own preset, which is told of no tool that it lacks", async () => {
      const requests = await runTurn('reviewer', RECALL_CALL)
      assertHasMemory(requests)
      assertIncludes(getSystemPrompt(requests[0]), persona)
      assertExcludes(getSystemPrompt(requests[0]), 'DSH_PROLONG_LOG', 'todo_write', 'create_goal')
    })
    await t.test('but not minimal', async () => {
      const [request] = await runTurn('minimal')
      assertExcludes(JSON.stringify(request.messages) + getSystemPrompt(request), NOTE, '/memories')
      assert(!getToolNames(request).some((name) => ['memory', 'recall'].includes(name)))
    })
    await t.test('a subagent of standard', async () => {
      const [, ...subagentRequests] = await runTurn('standard', callSubagent('Help out.', RECALL_CALL))
      assertHasMemory(subagentRequests)
    })
    await t.test('headless', async () => {
      await web.stop()
      await fixture.runDsh('plugin', '--profile', 'headless', 'add', ROOT)
      assertHasMemory((await fixture.runHeadless('Go.', RECALL_CALL)).requests)
    })
    assertExcludes(web.output, 'dsh-prolong-kit:')
  },
)
