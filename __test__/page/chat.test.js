import assert from 'node:assert/strict'
import { join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { openWebUi } from '../../testbed/browser.js'
import { createListedSession, expandToolCalls, openSession, typeCommand } from '../../testbed/chat.js'
import { callBash, callMemory, callTool, getConversation, saveNote } from '../../testbed/scripted-model.js'
import { ALL_DSH_VERSIONS, assertExcludes, assertIncludes, writeFile } from '../support.js'
import { NEEDS_BROWSER, startBrowserAndDsh } from './setup.js'

describe('the chat in Chromium', NEEDS_BROWSER, () => {
  let fixture, web, browser, page, requests
  const resources = new AsyncDisposableStack()
  const findRow = (selector, text) => page.locator(selector).filter({ hasText: text })
  const expandRow = (row) => row.locator('.title').click()
  const closeDialog = () => page.getByRole('dialog').getByRole('button', { name: 'Close' }).click()

  before(async () => {
    ;({ fixture, web, browser } = await startBrowserAndDsh(resources))
    const earlierSession = await createListedSession(web)
    await earlierSession.sendMessage(
      'Fix the checkout tests',
      callBash("seq -f 'line %g' 400; echo 'Error: redis ECONN''RESET <b>pool</b>'; exit 3"),
      saveNote('/memories/style.md', 'Use yarn.\n'),
    )
    const session = await createListedSession(web)
    requests = await session.sendMessage(
      'Continue',
      callMemory({ command: 'str_replace', path: '/memories/style.md', old_str: 'yarn', new_str: 'pnpm' }),
      callMemory({ command: 'view', path: '/memories/missing.md' }),
      () => {
        writeFile(join(fixture.home, 'memories'), 'reviews.md', 'Lead with the fault.\n')
        return callTool('recall', { query: 'ECONNRESET' })
      },
    )
    page = await openWebUi(browser, web)
    await openSession(page)
    await expandToolCalls(page)
  })
  after(() => resources.disposeAsync())

  test('a memory call names the note, expands to a diff, and links to the editor', ALL_DSH_VERSIONS, async () => {
    const row = findRow('[data-tool=memory]', 'Edit note')
    await expandRow(row)
    assert.deepEqual(await row.locator('del, ins').allTextContents(), ['Use yarn.', 'Use pnpm.'])
    await row.getByRole('button', { name: 'style.md', exact: true }).click()
    assert.equal(await page.getByRole('dialog').getByRole('textbox', { name: 'Text' }).inputValue(), 'Use pnpm.\n')
    await closeDialog()
    assertIncludes(await findRow('[data-tool=memory]', 'missing.md').textContent(), 'Read note', 'Failed')
  })

  test(
    'a recall call gives its query and count, and a hit opens the session at its line',
    ALL_DSH_VERSIONS,
    async () => {
      const row = page.locator('[data-tool=recall]')
      await row.getByText('1 match').waitFor()
      await expandRow(row)
      await row.locator('mark', { hasText: 'ECONNRESET' }).click()
      const currentLine = page.getByRole('dialog').locator('[aria-current=true]')
      assert.equal(await currentLine.textContent(), 'Error: redis ECONNRESET <b>pool</b>')
      await closeDialog()
    },
  )

  test('a notice says what happened, and expands to the text that the model received', ALL_DSH_VERSIONS, async () => {
    for (const summary of ['HandoffScripted session', 'Notes changedreviews.md']) {
      const row = findRow('[data-notice]', summary)
      await expandRow(row)
      assertIncludes(getConversation(requests.at(-1)), await row.locator('pre').textContent())
    }
    assert.equal(await page.getByText('dsh-prolong-kit').filter({ visible: true }).count(), 0)
  })

  test('a reply is shown on the New Session screen, in the language of the interface', ALL_DSH_VERSIONS, async () => {
    await using chinese = await openWebUi(browser, web, { locale: 'zh-CN' })
    await chinese.getByRole('button', { name: '新建会话' }).first().click()
    const status = await typeCommand(chinese, '/prolong status')
    assertIncludes(await status.textContent(), '此会话正在正常记录', 'writable=yes')
    const failure = await typeCommand(chinese, '/memory show nothing.md')
    const message = await failure.getByRole('alert').textContent()
    assertIncludes(message, '不存在')
    assertExcludes(message, 'exist')
  })

  test('a reply has the language of the tab that sent its command', ALL_DSH_VERSIONS, async () => {
    await using chinese = await openWebUi(browser, web, { locale: 'zh-CN' })
    await openSession(chinese)
    assertIncludes(await (await typeCommand(page, '/memory help')).textContent(), 'The commands of /memory')
    await chinese.getByText('The commands of /memory').waitFor()
    assertIncludes(await (await typeCommand(chinese, '/prolong help')).textContent(), '/prolong 的命令')
  })
})
