import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ROOT } from '../../testbed/dsh-fixture.js'
import { getConversation, getSystemPrompt, getToolNames, saveNote } from '../../testbed/scripted-model.js'
import { ALL_DSH_VERSIONS, assertExcludes, assertIncludes, countOccurrences, readText, writeFile } from '../support.js'
import { DSH, createFixture, startWebSession } from './setup.js'

const PATCH_PATH = 'profiles/web/cordis.patch.yml'

test(
  "after the manual's uninstall steps, sessions resume and fork, and a reinstall works",
  ALL_DSH_VERSIONS,
  async (t) => {
    const { fixture, web, session } = await startWebSession(t)
    await session.sendMessage('Remember. '.repeat(300), saveNote('/memories/a.md', 'Use pnpm.\n'))
    await session.sendMessage('Go on.')
    assert.equal((await session.runCommand('/compact')).kind, 'success')
    await session.sendMessage('With a notice.')
    const { text } = await session.runCommand('/prolong prepare-uninstall')
    assertIncludes(text, DSH.line === '0.2.1' ? PATCH_PATH : 'nothing to prepare', 'remove dsh-prolong-kit')
    await web.stop()
    await fixture.runDsh('plugin', '--profile', 'web', 'remove', 'dsh-prolong-kit')

    const uninstalled = await fixture.startWeb()
    const resumed = uninstalled.getSession(session.id)
    for (const plainSession of [await resumed.fork(), resumed]) {
      const [request] = await plainSession.sendMessage('Still there?')
      assertIncludes(getConversation(request), 'With a notice.')
      assert(getToolNames(request).includes('bash') && !getToolNames(request).includes('memory'))
    }
    await uninstalled.stop()
    await fixture.runDsh('plugin', '--profile', 'web', 'add', ROOT)

    const reinstalled = await fixture.startWeb()
    for (const kitSession of [reinstalled.getSession(session.id), await reinstalled.createSession()]) {
      const [request] = await kitSession.sendMessage('Back again?')
      assertIncludes(getSystemPrompt(request), 'careful engineer', 'Use pnpm.')
    }
    assertExcludes(reinstalled.output, 'dsh-prolong-kit:', 'warning')
  },
)

const skip = DSH.line !== '0.2.1' && 'this dsh keeps presets in files'

test("prepare-uninstall preserves the user's patch file, and adds its row once", { skip }, async (t) => {
  const fixture = await createFixture(t)
  const userPatch = '# Mine.\r\n- id: prolong-memory\r\n  config:\r\n    denyKeep: !!js 2 + 3 # five'
  writeFile(fixture.home, PATCH_PATH, `\u{feff}${userPatch}`)
  const web = await fixture.startWeb()
  const session = await web.createSession()
  await session.runCommand('/prolong prepare-uninstall')
  const patch = readText(fixture.home, PATCH_PATH)
  assertIncludes(patch, userPatch)
  assert.equal(countOccurrences(patch, 'id: preset-coding-kit\r\n'), 1)
  await session.runCommand('/prolong Prepare-Uninstall')
  assert.equal(readText(fixture.home, PATCH_PATH), patch)

  writeFile(fixture.home, PATCH_PATH, '- [unclosed')
  const { kind, text } = await session.runCommand('/prolong prepare-uninstall')
  assert.deepEqual([kind, readText(fixture.home, PATCH_PATH)], ['error', '- [unclosed'])
  assertIncludes(text, 'cordis.patch.yml was not changed')
})

test('switching the plugin off and on in a running dsh swaps the fallback preset in and out', { skip }, async (t) => {
  const { web, session } = await startWebSession(t)
  await session.sendMessage('one')
  await session.runCommand('/prolong prepare-uninstall')
  for (const enabled of [false, true]) {
    await web.callRpc('pluginManager/setBundleEnabled', { args: { name: 'dsh-prolong-kit', enabled } })
    for (const kitSession of [session, await web.createSession()]) {
      const [request] = await kitSession.sendMessage('Go on.')
      assert.equal(getToolNames(request).includes('memory'), enabled)
    }
  }
  assertExcludes(web.output, 'dsh-prolong-kit:')
})
