import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { test } from 'node:test'
import { DshFixture, ROOT } from '../../testbed/dsh-fixture.js'
import { INSTALLATIONS } from '../../testbed/installations.js'
import { callBash, getConversation, getToolNames } from '../../testbed/scripted-model.js'
import { assertExcludes, assertIncludes, getSectionTexts, writeFile } from '../support.js'
import { readLog } from './setup.js'

const skip = !INSTALLATIONS.every(({ directory }) => existsSync(directory)) && 'requires every dsh release'

test('a session with notices resumes after each dsh upgrade, and its log continues', { skip }, async () => {
  await using fixture = await DshFixture.create([])
  const installations = INSTALLATIONS.toReversed()
  fixture.installation = installations[0]
  await fixture.runDsh('plugin', '--profile', 'web', 'add', ROOT)
  const prompts = []
  let sessionId
  for (const installation of installations) {
    const { line } = installation
    fixture.installation = installation
    const web = await fixture.startWeb()
    const session = sessionId ? web.getSession(sessionId) : await web.createSession()
    sessionId = session.id
    prompts.push(`Work on ${line}.`)
    const requests = await session.sendMessage(prompts.at(-1), () => {
      writeFile(fixture.home, `memories/${line}.md`, 'An external edit.\n')
      return callBash(`echo ran on ${line}`)
    })
    assertIncludes(getConversation(requests[1]), ...prompts, `/memories/${line}.md`)
    assert(getToolNames(requests[0]).includes('memory'), line)
    const log = await readLog(session)
    assert.deepEqual(getSectionTexts(log, 'user'), prompts)
    assert.equal(getSectionTexts(log, 'result').length, prompts.length)
    assertExcludes(log, 'An external edit')
    assertExcludes(web.output, 'dsh-prolong-kit:')
    await web.stop()
  }
})
