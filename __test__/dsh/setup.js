import { globSync } from 'node:fs'
import { join } from 'node:path'
import { DshFixture } from '../../testbed/dsh-fixture.js'
import { getInstallation } from '../../testbed/installations.js'
import { readText } from '../support.js'

/** The dsh release under test. */
export const DSH = getInstallation()

/** Creates a dsh home with the plugin installed into one profile. */
export async function createFixture(t, profile = 'web') {
  const fixture = await DshFixture.create([profile])
  t.after(() => fixture[Symbol.asyncDispose]())
  return fixture
}

/** Creates a fixture, starts `dsh web`, and creates a session on `coding-kit`. */
export async function startWebSession(t) {
  const fixture = await createFixture(t)
  const web = await fixture.startWeb()
  return { fixture, web, session: await web.createSession() }
}

export function listLogFiles(fixture) {
  return globSync(join(fixture.home, 'prolong/projects/*/sessions/*/log.txt'))
}

/** Reads a session's log. `/prolong status` flushes it first. */
export async function readLog(session) {
  const status = await session.runCommand('/prolong status')
  return readText(status.text.match(/^file=(.*)/m)[1])
}

/** Removes the field `v`, which holds dsh's session format and so differs between releases. */
export const stripFormatVersions = (log) => log.replace(/^(=== #.*) v=\d+/gm, '$1')
