// Drives the Memory page, in English.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { openMemoryPage, openSettings } from '../../testbed/browser.js'
import { callBash, saveNote } from '../../testbed/scripted-model.js'
import { startBrowserAndDsh } from './setup.js'

export class MemoryPage {
  /** Opens the page of a dsh that has one session, with a failed command, a project note and a session note. */
  static async open(resources) {
    const ui = Object.assign(new MemoryPage(), await startBrowserAndDsh(resources))
    await ui.runAgent(
      'Fix the checkout tests',
      callBash("seq -f 'line %g' 900; echo 'Error: redis ECONN''RESET <b>pool</b>'; exit 3"),
      saveNote('/memories/repo/build.md', 'Tests need Redis.\n'),
      saveNote('/memories/session/plan.md', 'Start Redis first.\n'),
    )
    ui.page = await openMemoryPage(ui.browser, ui.web)
    ui.panel = ui.page.locator('#prolong-panel')
    ui.editor = ui.panel.getByRole('textbox', { name: 'Text' })
    ui.nameInput = ui.panel.getByRole('textbox', { name: 'Name' })
    ui.confirmation = ui.page.locator('.prolong-confirmation')
    ui.notesDirectory = join(ui.fixture.home, 'memories')
    return ui
  }

  getButton(name) {
    return this.panel.getByRole('button', { name, exact: typeof name === 'string' })
  }

  selectTab(name) {
    return this.page.getByRole('tab', { name }).click()
  }

  waitForText(text) {
    return this.panel.getByText(text).filter({ visible: true }).first().waitFor()
  }

  removeUserNotes() {
    rmSync(this.notesDirectory, { recursive: true, force: true })
  }

  /** Remounts the Notes tab, so that it lists the files that the test wrote. */
  async openNotes() {
    await this.selectTab('Search')
    await this.selectTab('Notes')
  }

  async openNote(name) {
    await this.openNotes()
    await this.panel.getByRole('listitem').getByText(name, { exact: true }).click()
  }

  async confirmAction(name) {
    await this.confirmation.getByRole('button', { name, exact: true }).click()
    await this.confirmation.waitFor({ state: 'detached' })
  }

  async saveDraft(buttonName = 'Save') {
    await this.getButton(buttonName).click()
    await this.waitForText(/^Saved$/)
  }

  async runAgent(request, ...steps) {
    const session = await this.web.createSession()
    return session.sendMessage(request, ...steps)
  }

  async reloadPage() {
    await this.page.reload()
    // dsh closes its Settings dialog when its list of sessions arrives.
    await this.page.getByText('Ungrouped').waitFor()
    await openSettings(this.page, this.web)
    await this.page.getByRole('button', { name: 'Memory', exact: true }).click()
  }
}
