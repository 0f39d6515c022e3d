import assert from 'node:assert/strict'
import { test } from 'node:test'
import { DshFixture } from '../../testbed/dsh-fixture.js'
import { callBash, callTool, getLastToolResult, getSystemPrompt, saveNote } from '../../testbed/scripted-model.js'
import { assertExcludes, assertIncludes } from '../support.js'
import { DSH } from './setup.js'

const skip = !DSH.wheelVersion && 'this dsh has no standalone executable'

test("the plugin works in DeepSeek's standalone executable, on the Node that it embeds", { skip }, async () => {
  await using fixture = await DshFixture.create(['headless'], { standalone: true })
  // The wheel omits the sandbox launcher.
  fixture.env = { DSH_PERMISSION_MODE: 'danger-full-access' }
  const first = await fixture.runHeadless(
    'Work.',
    saveNote('/memories/a.md', 'Use pnpm.\n'),
    callBash('echo E$((4400 + 17))'),
    callBash('grep ^E4417 "$DSH_PROLONG_LOG"'),
  )
  assertExcludes(first.stderr, 'dsh-prolong-kit')
  assert.equal(getLastToolResult(first.requests[3]).trim(), 'E4417')

  const { requests } = await fixture.runHeadless('Again.', callTool('recall', { query: 'E4417' }))
  assertIncludes(getSystemPrompt(requests[0]), 'Use pnpm.')
  assertIncludes(getLastToolResult(requests[1]), '| E4417')
})
