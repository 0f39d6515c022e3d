import { join } from 'node:path'
import { BROWSER, launchBrowser } from '../../testbed/browser.js'
import { DshFixture } from '../../testbed/dsh-fixture.js'

export const NEEDS_BROWSER = {
  skip: !BROWSER && !process.env.CI && 'no browser: install Chromium (apt install chromium), or set CHROMIUM to one',
}

/** Starts dsh and Chromium, which `resources` disposes. The other agents' directories are in the fixture. */
export async function startBrowserAndDsh(resources) {
  const fixture = resources.use(await DshFixture.create(['web']))
  fixture.env = { CLAUDE_CONFIG_DIR: join(fixture.directory, 'claude'), CODEX_HOME: join(fixture.directory, 'codex') }
  const web = await fixture.startWeb()
  return { fixture, web, browser: resources.use(await launchBrowser()) }
}
