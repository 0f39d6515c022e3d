import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { globSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  callTool,
  getCacheableParts,
  getConversation,
  getSystemPrompt,
  getToolNames,
  saveNote,
} from '../../testbed/scripted-model.js'
import { ALL_DSH_VERSIONS, assertExcludes, assertIncludes, countOccurrences } from '../support.js'
import { DSH, createFixture, listLogFiles, startWebSession } from './setup.js'

const selectPreset = (web, { id }, agentPreset) =>
  web.hasLegacyApi
    ? web.callRpc('agentPreset.select', { sessionId: id, agentPreset })
    : web.callRpc('agentPresets/select', { args: { agentId: id, agentPreset } })

test('selecting another preset for a blank session gives it what that preset gets', ALL_DSH_VERSIONS, async (t) => {
  const { web } = await startWebSession(t)
  for (const [from, to, policyCount] of [
    ['standard', 'coding-kit', 1],
    ['standard', 'minimal', 0],
    ['minimal', 'standard', 1],
  ]) {
    const session = await web.createSession({ agentPreset: from })
    await selectPreset(web, session, to)
    const [request] = await session.sendMessage('Hello.')
    assert.equal(countOccurrences(getSystemPrompt(request), '<memoryProtocol>'), policyCount, to)
    assert.equal(getToolNames(request).includes('memory'), policyCount > 0, to)
    assert.equal(getSystemPrompt(request).includes('careful engineer'), to === 'coding-kit', to)
  }
  assertExcludes(web.output, 'dsh-prolong-kit:')
})

test('allPresets: false keeps memory to coding-kit, and recallToolName renames the tool in the prompt too', async (t) => {
  const fixture = await createFixture(t)
  fixture.writePatch('web', [{ id: 'coding-kit', config: { allPresets: false, recallToolName: 'history_search' } }])
  const web = await fixture.startWeb()
  const [standard] = await (await web.createSession({ agentPreset: 'standard' })).sendMessage('Hello.')
  assertExcludes(getSystemPrompt(standard) + getToolNames(standard), '/memories', 'history_search')
  const [kit] = await (await web.createSession()).sendMessage('Hello.')
  assert(getToolNames(kit).includes('history_search') && !getToolNames(kit).includes('recall'))
  assertIncludes(getSystemPrompt(kit), 'Call history_search')
})

test('the request prefix survives a restart after a note is written', ALL_DSH_VERSIONS, async (t) => {
  const { fixture, web, session } = await startWebSession(t)
  await session.sendMessage('Plan.', saveNote('/memories/session/plan.md', 'the plan\n'))
  const [before] = await session.sendMessage('Go on.')
  await web.stop()
  const restarted = await fixture.startWeb()
  const [after] = await restarted.getSession(session.id).sendMessage('Still there?')
  // dsh's own prompt states the port, which the test does not fix.
  const listParts = (request) =>
    getCacheableParts(request).map((part) => JSON.stringify(part).replaceAll(/127\.0\.0\.1:\d+/g, ''))
  assert.deepEqual(listParts(after).slice(0, listParts(before).length), listParts(before))
  assertExcludes(getConversation(after), 'Memory update')
})

test(
  'repo notes follow the agent into another repository, and its log stays',
  { skip: DSH.line !== '0.2.1' && 'this dsh has no working_directory tool' },
  async (t) => {
    const { fixture, web, session } = await startWebSession(t)
    const otherRepository = join(fixture.workspace, 'billing')
    mkdirSync(otherRepository)
    execFileSync('git', ['init', '--quiet', otherRepository])
    const other = await web.createSession({ cwd: otherRepository })
    await other.sendMessage('Remember.', saveNote('/memories/repo/billing.md', 'Invoices use cents.\n'))

    const requests = await session.sendMessage(
      'Go to billing.',
      callTool('working_directory', { cd: otherRepository }),
      saveNote('/memories/repo/tax.md', 'Tax is rounded last.\n'),
    )
    assertExcludes(getSystemPrompt(requests[0]), 'Your working directory is')
    assert.equal(getSystemPrompt(requests.at(-1)), getSystemPrompt(requests[0]))
    assertIncludes(getConversation(requests[1]), 'in another project now', 'Invoices use cents.')
    assert.equal(globSync(join(fixture.home, 'prolong/projects/billing-*/memories/tax.md')).length, 1)
    assertExcludes(
      listLogFiles(fixture).find((path) => path.includes(session.id)),
      'billing-',
    )
  },
)
