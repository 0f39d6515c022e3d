import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { test } from 'node:test'
import { getSystemPrompt } from '../../testbed/scripted-model.js'
import { API_KEY, assertExcludes, assertIncludes, writeFile } from '../support.js'
import { createFixture } from './setup.js'

test('a second clone gets the project notes, with a credential masked, and none after a detach', async (t) => {
  const fixture = await createFixture(t)
  const runCommand = async (target, command) => (await target.runCommand(command)).text
  const cwd = join(fixture.workspace, '../second')
  for (const directory of [fixture.workspace, cwd]) {
    execFileSync('git', ['init', '--quiet', directory])
    execFileSync('git', ['remote', 'add', 'origin', 'git@git.example:acme/shop.git'], { cwd: directory })
  }
  const web = await fixture.startWeb()
  const session = await web.createSession()
  writeFile(fixture.home, 'memories/keys.md', Buffer.from(`\ufeffStaging uses ${API_KEY}\r\n`, 'utf16le'))
  await runCommand(session, '/memory add repo/build.md Use bazel.')
  assertIncludes(await runCommand(session, '/memory undo'), '-- Use bazel.')
  assertIncludes(await runCommand(session, '/memory redo'), '+- Use bazel.')

  const clone = await web.createSession({ cwd })
  const [request] = await clone.sendMessage('Hello.')
  assertIncludes(getSystemPrompt(request), 'Use bazel.', 'Staging uses [REDACTED ')
  assertExcludes(JSON.stringify(request), API_KEY)
  assertIncludes(await runCommand(clone, '/memory forget keys.md'), 'Erased /memories/keys.md')
  assertIncludes(await runCommand(clone, '/memory detach'), 'empty project')
  const [detachedRequest] = await (await web.createSession({ cwd })).sendMessage('Hello.')
  assertExcludes(getSystemPrompt(detachedRequest), 'Use bazel.', 'Staging')
})
