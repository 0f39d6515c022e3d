import assert from 'node:assert/strict'
import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, beforeEach, describe, test } from 'node:test'
import { openMemoryPage } from '../../testbed/browser.js'
import { callBash, saveNote } from '../../testbed/scripted-model.js'
import { ALL_DSH_VERSIONS, assertIncludes, findFilesContaining, writeFile } from '../support.js'
import { MemoryPage } from './memory-page.js'
import { NEEDS_BROWSER } from './setup.js'

describe("the Memory page's sessions, search and projects", NEEDS_BROWSER, () => {
  let ui
  const resources = new AsyncDisposableStack()
  const findStoredCopies = (text) => findFilesContaining(join(ui.fixture.home, 'prolong'), text)

  before(async () => (ui = await MemoryPage.open(resources)))
  beforeEach(() => ui.removeUserNotes())
  after(() => resources.disposeAsync())

  test('a search hit opens the transcript at its line, and the query is kept', ALL_DSH_VERSIONS, async () => {
    await ui.selectTab('Search')
    await ui.panel.getByRole('searchbox').fill('redis econnreset')
    const hit = ui.getButton(/^Failed/)
    await hit.waitFor()
    assert.deepEqual(await hit.locator('mark').allInnerTexts(), ['redis', 'ECONNRESET'])
    await hit.click()
    assert.equal(await ui.panel.locator('[aria-current=true]').innerText(), 'Error: redis ECONNRESET <b>pool</b>')
    await ui.getButton(/earlier lines/).click()
    await ui.waitForText(/^line 500$/)
    await ui.selectTab('Notes')
    await ui.selectTab('Search')
    assert.equal(await ui.panel.getByRole('searchbox').inputValue(), 'redis econnreset')
  })

  test('sessions are filtered, and one opens with its output folded and its notes', async () => {
    await ui.runAgent('Say hello')
    await ui.selectTab('Sessions')
    await ui.waitForText('Say hello')
    await ui.panel.getByRole('checkbox').check()
    await ui.panel.getByText('Say hello').waitFor({ state: 'detached' })
    await ui.getButton(/Fix the checkout tests/).click()
    const transcript = ui.panel.getByRole('region', { name: 'Transcript' })
    await transcript.getByText('Exit code 3').waitFor()
    assert.equal(await transcript.locator('pre').count(), 0)
    await ui.getButton(/^Error: redis/).click()
    assert.equal(await transcript.locator('[aria-current=true]').innerText(), 'Error: redis ECONNRESET <b>pool</b>')
    await ui.getButton('session/plan.md').click()
    assert.equal(await ui.editor.inputValue(), 'Start Redis first.\n')
    await ui.selectTab('Notes')
    await ui.selectTab('Sessions')
    assert(await ui.panel.getByRole('checkbox').isChecked())
    await ui.panel.getByRole('checkbox').uncheck()
  })

  test('a note, a session and a text are erased after a confirmation', ALL_DSH_VERSIONS, async () => {
    await ui.runAgent('Note this', saveNote('/memories/home.md', 'My landlord is Ms Quillfeather.\n'))
    await ui.openNote('home.md')
    await ui.getButton('Erase…').click()
    await ui.confirmation.getByText('1 version in the history').waitFor()
    assert(existsSync(join(ui.notesDirectory, 'home.md')))
    await ui.confirmAction('Erase for good')
    assert.deepEqual([existsSync(join(ui.notesDirectory, 'home.md')), findStoredCopies('Quillfeather')], [false, []])

    await ui.runAgent('Plan the Zanzibar trip')
    await ui.selectTab('Sessions')
    await ui.getButton(/Zanzibar/).click()
    await ui.getButton('Erase…').click()
    await ui.confirmation.getByText("This session's log").waitFor()
    await ui.confirmAction('Erase for good')
    assert.deepEqual(findStoredCopies('Zanzibar'), [])

    await ui.runAgent('Hello', callBash('echo Marmaduke Pemberton'))
    await ui.selectTab('Search')
    await ui.getButton('Erase a text…').click()
    await ui.confirmation.getByRole('textbox').fill('Marmaduke Pemberton')
    await ui.confirmation.getByText('2 occurrences in logs').waitFor()
    await ui.confirmAction('Erase for good')
    assert.deepEqual(findStoredCopies('Marmaduke'), [])
  })

  test('a lost connection is explained, and the request can be repeated', async () => {
    await ui.page.route(`**${ui.web.pagePath}`, (route) => route.abort())
    await ui.selectTab('History')
    await ui.waitForText("dsh can't be reached")
    await ui.page.unrouteAll()
    await ui.getButton('Try again').click()
    await ui.panel.getByRole('article').first().waitFor()
  })

  test('in Chinese and 390 px wide, the page is translated and names are readable', ALL_DSH_VERSIONS, async () => {
    writeFile(ui.notesDirectory, 'a-rather-long-name.md', 'one\n')
    await using chinese = await openMemoryPage(ui.browser, ui.web, { locale: 'zh-CN' })
    await chinese.setViewportSize({ width: 390, height: 800 })
    const name = chinese.getByText('a-rather-long-name.md')
    assert(await name.evaluate((element) => element.clientWidth >= element.scrollWidth))
    assertIncludes(await chinese.locator('section.prolong').innerText(), '记忆', '个人笔记', '新会话收到的内容')
  })

  test('new projects of one name have distinct labels, and the choice survives a reload', async () => {
    for (const client of ['acme', 'globex']) {
      const cwd = join(ui.fixture.directory, client, 'services/api')
      mkdirSync(cwd, { recursive: true })
      await ui.web.createSession({ cwd })
    }
    const selector = ui.page.getByRole('combobox', { name: 'Project' })
    await selector.focus()
    await selector.selectOption({ label: 'api · acme' })
    await ui.reloadPage()
    assert.equal(await selector.locator('option:checked').innerText(), 'api · acme')
  })

  test("a search of all projects opens another project's note", async () => {
    await ui.selectTab('Search')
    await ui.panel.getByRole('searchbox').fill('tests need redis')
    await ui.panel.getByRole('checkbox', { name: 'All projects' }).check()
    await ui.getButton(/^Note Tests need Redis/).click()
    assert.equal(await ui.editor.inputValue(), 'Tests need Redis.\n')
    const selectedProject = ui.page.getByRole('combobox', { name: 'Project' }).locator('option:checked')
    assert.equal(await selectedProject.innerText(), 'shop')
    await ui.getButton('Back').click()
    assert.equal(await selectedProject.innerText(), 'api · acme')
  })

  test("another agent's history is offered, and imported on request", async () => {
    const record = {
      type: 'user',
      uuid: '1',
      sessionId: '7d1c5b1e-0c53-4f0a-9a55-2f6f1f0c9e11',
      cwd: join(ui.fixture.directory, 'acme/services/api'),
      timestamp: new Date().toISOString(),
      message: { role: 'user', content: 'Why is the invoice total wrong?' },
    }
    writeFile(ui.fixture.env.CLAUDE_CONFIG_DIR, `projects/api/${record.sessionId}.jsonl`, `${JSON.stringify(record)}\n`)
    await ui.selectTab('Sessions')
    await ui.waitForText('Claude Code has 1 transcript to import')
    await ui.getButton('Import').click()
    await ui.getButton(/invoice total.*Claude Code/).waitFor()
  })

  test("the endpoint is behind dsh's origin check", ALL_DSH_VERSIONS, async () => {
    const headers = { ...ui.web.headers, origin: 'https://example.com' }
    assert.equal(
      (await fetch(`${ui.web.origin}${ui.web.pagePath}`, { method: 'POST', headers, body: '{}' })).status,
      403,
    )
  })
})
