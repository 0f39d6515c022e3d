import assert from 'node:assert/strict'
import { test } from 'node:test'
import { BROWSER, launchBrowser, openPluginSettings, openWebUi } from '../../testbed/browser.js'
import { getToolNames } from '../../testbed/scripted-model.js'
import { createFixture, readLog } from '../dsh/setup.js'
import { ALL_DSH_VERSIONS, assertExcludes, assertIncludes, getSectionTexts } from '../support.js'

const options = { ...ALL_DSH_VERSIONS, skip: !BROWSER && !process.env.CI && 'no browser' }

test('the settings form applies to running sessions, keeps other keys, and survives a restart', options, async (t) => {
  const fixture = await createFixture(t)
  fixture.writePatch('web', [{ id: 'coding-kit', config: { toolName: 'notes' } }])
  const web = await fixture.startWeb()
  const sessions = [await web.createSession(), await web.createSession({ agentPreset: 'standard' })]
  for (const session of sessions) assert(getToolNames((await session.sendMessage('one'))[0]).includes('recall'))

  await using browser = await launchBrowser()
  const page = await openWebUi(browser, web)
  await openPluginSettings(page, web)
  const kitForm = page.getByRole('form', { name: 'notes and recall' })
  await kitForm.getByLabel('Recall', { exact: true }).uncheck()
  await kitForm.getByLabel('Lines of notes').fill('100001')
  await kitForm.getByText('Enter a whole number from 0 to 100000.').waitFor()
  assert(await kitForm.getByRole('button', { name: 'Save' }).isDisabled())
  await kitForm.getByLabel('Lines of notes').fill('50')
  const logForm = page.getByRole('form', { name: 'session log' })
  await logForm.getByLabel('Sections to keep').fill('500')
  for (const form of [kitForm, logForm]) {
    await form.getByRole('button', { name: 'Save' }).click()
    await form.getByText('Saved').waitFor()
  }

  async function assertNewSettings(session) {
    const [request] = await session.sendMessage('two')
    assert.deepEqual(
      getToolNames(request).filter((name) => ['memory', 'notes', 'recall'].includes(name)),
      ['notes'],
    )
    assertIncludes(JSON.stringify(request.body), 'its last 500 sections')
  }
  for (const session of sessions) {
    await assertNewSettings(session)
    assert.deepEqual(getSectionTexts(await readLog(session), 'user'), ['one', 'two'])
    assert.equal((await session.runCommand('/memory')).kind, 'success')
  }
  assert('value' in (await web.callPage({ call: 'notes' })))
  assertExcludes(web.output, 'dsh-prolong-kit:')
  await web.stop()
  await assertNewSettings(await (await fixture.startWeb()).createSession())
})
