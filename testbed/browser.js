// Opens the UI of a running `dsh web` in Chromium.
import { existsSync } from 'node:fs'
import { chromium } from 'playwright-core'

const BROWSER_CANDIDATES = [
  process.env.CHROMIUM,
  '/usr/bin/chromium',
  '/usr/bin/chromium-browser',
  '/usr/bin/google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
]
export const BROWSER = BROWSER_CANDIDATES.find((path) => path && existsSync(path))

const welcomedFixtures = new WeakSet()

export const launchBrowser = () => chromium.launch({ executablePath: BROWSER })

/** @import { Browser, BrowserContextOptions, Page } from 'playwright-core' */
/** @import { WebServer } from './web-server.js' */

/** Opens the chat view. @param {Browser} browser @param {WebServer} web @param {BrowserContextOptions} options */
export async function openWebUi(browser, web, options = {}) {
  const page = await browser.newPage({ locale: 'en-US', viewport: { width: 1200, height: 860 }, ...options })
  await page.goto(web.loginUrl)
  // dsh shows a welcome dialog once for each home. It appears late, and would close a menu that is open by then.
  if (!welcomedFixtures.has(web.fixture)) {
    const continueButton = page.getByRole('button', { name: /^(Continue|继续)$/ })
    await continueButton.click()
    await continueButton.waitFor({ state: 'detached' })
    welcomedFixtures.add(web.fixture)
  }
  return page
}

/** Opens dsh's Settings dialog. @param {Page} page @param {WebServer} web */
export async function openSettings(page, web) {
  const isInMenu = web.fixture.installation.line === '0.2.1'
  if (isInMenu) await page.getByRole('button', { name: /^(Account menu|账号菜单)$/ }).click()
  await page.getByRole(isInMenu ? 'menuitem' : 'button', { name: /^(Settings|设置)/ }).click()
}

/** @param {Browser} browser @param {WebServer} web @param {BrowserContextOptions} options */
export async function openMemoryPage(browser, web, options = {}) {
  const page = await openWebUi(browser, web, options)
  await openSettings(page, web)
  await page.getByRole('button', { name: /^(Memory|记忆)$/ }).click()
  await page.locator('.prolong').waitFor()
  return page
}

/** Opens the page with the plugin's settings forms. @param {Page} page @param {WebServer} web */
export async function openPluginSettings(page, web) {
  const hasPluginsPage = web.fixture.installation.line === '0.2.1'
  if (!hasPluginsPage) await openSettings(page, web)
  await page.getByRole('button', { name: /^(Plugins|插件)$/ }).click()
  if (hasPluginsPage)
    await page
      .getByRole('button', { name: /Prolong (Kit|记忆套件)/ })
      .first()
      .click()
  await page.locator('.prolong-settings').first().waitFor()
}
