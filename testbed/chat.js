// Drives dsh's chat view in a browser, on every release line.

/** @import { Page } from 'playwright-core' */
/** @import { WebServer } from './web-server.js' */

/** Creates a session that the sidebar lists under the workspace `path`. @param {WebServer} web */
export async function createListedSession(web, path = web.fixture.workspace) {
  const { workspace } = await (web.hasLegacyApi
    ? web.callRpc('workspace.create', { path })
    : web.callRpc('workspace/create', { args: { request: { path } } }))
  const { sessionId } = await web.callSessionApi('create', { workspaceId: workspace.workspaceId })
  return web.getSession(sessionId)
}

/** Opens the most recent session whose title matches. @param {Page} page @param {string} title */
export async function openSession(page, title = 'Scripted session') {
  await page.getByRole('treeitem', { name: title }).first().click()
  // The item's hover card would cover the chat.
  await page.mouse.move(0, 0)
  await page.locator('[data-chat-flow-kind=user]').first().waitFor()
}

/** Shows the tool calls of the first turn, which dsh folds from 0.1.5. @param {Page} page */
export async function expandToolCalls(page) {
  await page.locator('[data-chat-call-id]').first().waitFor({ state: 'attached' })
  for (const selector of ['[data-chat-flow-kind=turn-process]', '[data-chat-group-key]']) {
    for (const container of await page.locator(selector).all()) {
      const toggle = container.locator('button[aria-expanded]').first()
      if ((await toggle.getAttribute('aria-expanded')) === 'false') await toggle.click()
    }
  }
}

/** Types a slash command, and returns its row once it has the reply. @param {Page} page @param {string} line */
export async function typeCommand(page, line) {
  const rows = page.locator('[data-command]')
  const row = rows.nth(await rows.count())
  await page.locator('textarea, [contenteditable=true]').last().click()
  // Without the space, Enter only completes the name of a command that has no arguments.
  await page.keyboard.insertText(`${line} `)
  await page.keyboard.press('Enter')
  await row.locator('.reply').waitFor()
  return row
}
