import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, beforeEach, describe, test } from 'node:test'
import { callMemory, getConversation, getSystemPrompt } from '../../testbed/scripted-model.js'
import { ALL_DSH_VERSIONS, API_KEY, assertIncludes, generateLines, readText, writeFile } from '../support.js'
import { MemoryPage } from './memory-page.js'
import { NEEDS_BROWSER } from './setup.js'

describe("the Memory page's notes and their history", NEEDS_BROWSER, () => {
  let ui
  const resources = new AsyncDisposableStack()

  before(async () => (ui = await MemoryPage.open(resources)))
  beforeEach(() => ui.removeUserNotes())
  after(() => resources.disposeAsync())

  test('a note is created, edited, renamed and deleted', ALL_DSH_VERSIONS, async () => {
    await ui.getButton('New note').first().click()
    await ui.nameInput.fill('Node.js')
    await ui.editor.fill('Use yarn.\n')
    await ui.saveDraft()
    assert.equal(readText(ui.notesDirectory, 'Node.js.md'), 'Use yarn.\n')

    await ui.editor.fill('Use pnpm.\n')
    await ui.nameInput.fill('tools/npm')
    await ui.saveDraft()
    await ui.waitForText('A note in a subdirectory is not loaded')
    assert.equal(readText(ui.notesDirectory, 'tools/npm.md'), 'Use pnpm.\n')
    assert(!existsSync(join(ui.notesDirectory, 'Node.js.md')))

    await ui.getButton('Delete').click()
    await ui.confirmAction('Delete')
    assert(!existsSync(join(ui.notesDirectory, 'tools/npm.md')))
  })

  test('a save under a name that exists or selects another scope changes nothing', async () => {
    writeFile(ui.notesDirectory, 'first.md', 'one\n')
    writeFile(ui.notesDirectory, 'second.md', 'two\n')
    await ui.openNote('first.md')
    await ui.editor.fill('changed\n')
    for (const [name, message] of Object.entries({ 'second.md': 'already exists', 'repo/x': 'other scopes' })) {
      await ui.nameInput.fill(name)
      await ui.getButton('Save').click()
      await ui.panel.getByRole('alert').getByText(message).waitFor()
    }
    assert.deepEqual(
      [readText(ui.notesDirectory, 'first.md'), readText(ui.notesDirectory, 'second.md')],
      ['one\n', 'two\n'],
    )
    await ui.getButton('Discard changes').click()
  })

  test('a conflict shows the difference and its author, and can keep both texts', async () => {
    const original = generateLines(30, (line) => `rule ${line}`)
    writeFile(ui.notesDirectory, 'rules.md', original)
    await ui.openNote('rules.md')
    await ui.editor.fill(`${original}my rule\n`)
    const edit = { command: 'insert', path: '/memories/rules.md', insert_line: 21, insert_text: 'their rule' }
    await ui.runAgent('Add a rule', callMemory(edit))
    await ui.getButton('Save').click()
    const alert = ui.panel.getByRole('alert').filter({ hasText: 'changed while you were editing' })
    assert.deepEqual(
      [await alert.locator('del').innerText(), await alert.locator('ins').innerText()],
      ['their rule', 'my rule'],
    )
    assert.match(await alert.innerText(), /By: (Scripted session|Add a rule)/)
    await ui.saveDraft('Keep both')
    assert(await ui.editor.evaluate((element) => element.matches(':focus')))
    assert.equal(
      readText(ui.notesDirectory, 'rules.md'),
      `${original.replace('rule 22', 'their rule\nrule 22')}my rule\n`,
    )
  })

  test('a draft survives a reload and the renaming of its note', async () => {
    writeFile(ui.notesDirectory, 'old.md', 'one\n')
    await ui.openNote('old.md')
    await ui.editor.fill('draft\n')
    await ui.runAgent(
      'Rename it',
      callMemory({ command: 'rename', old_path: '/memories/old.md', new_path: '/memories/new.md' }),
    )
    await ui.reloadPage()
    await ui.panel.getByRole('region', { name: 'Unsaved drafts' }).getByRole('button', { name: 'old.md' }).click()
    await ui.waitForText('renamed to new.md')
    await ui.saveDraft('Keep only mine')
    assert.deepEqual(
      [readText(ui.notesDirectory, 'new.md'), existsSync(join(ui.notesDirectory, 'old.md'))],
      ['draft\n', false],
    )
  })

  test('a credential is rejected until the user overrides that', async () => {
    writeFile(ui.notesDirectory, 'keys.md', 'one\n')
    await ui.openNote('keys.md')
    await ui.editor.fill(`one\n${API_KEY}\n`)
    await ui.getButton('Save').click()
    await ui.waitForText('Line 2 looks like a credential')
    assert.equal(readText(ui.notesDirectory, 'keys.md'), 'one\n')
    await ui.saveDraft('Save anyway')
    assertIncludes(readText(ui.notesDirectory, 'keys.md'), API_KEY)
  })

  test('a delete warns of a concurrent change, and works on a file that is not UTF-8', async () => {
    writeFile(ui.notesDirectory, 'changing.md', 'one\n')
    writeFile(ui.notesDirectory, 'gbk.md', Buffer.from([0xd6, 0xd0, 0xce, 0xc4]))
    await ui.openNote('changing.md')
    await ui.getButton('Delete').click()
    writeFile(ui.notesDirectory, 'changing.md', 'two\n')
    await ui.confirmation.getByRole('button', { name: 'Delete' }).click()
    await ui.confirmation.getByText('changed after you opened it').waitFor()
    await ui.confirmAction('Cancel')
    await ui.openNote('gbk.md')
    await ui.getButton('Delete').click()
    await ui.confirmAction('Delete')
    assert.deepEqual(
      [readText(ui.notesDirectory, 'changing.md'), existsSync(join(ui.notesDirectory, 'gbk.md'))],
      ['two\n', false],
    )
  })

  test('a double click opens a confirmation, which keeps the focus until it closes', ALL_DSH_VERSIONS, async () => {
    writeFile(ui.notesDirectory, 'kept.md', 'one\n')
    await ui.openNote('kept.md')
    await ui.getButton('Delete').dblclick()
    for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Shift+Tab', 'Shift+Tab', 'Shift+Tab', 'Shift+Tab']) {
      await ui.page.keyboard.press(key)
      assert.equal(await ui.page.locator(':focus:not(.prolong-confirmation *, .prolong-confirmation)').count(), 0)
    }
    await ui.confirmAction('Cancel')
    assert.equal(await ui.page.locator(':focus').innerText(), 'Delete')
    assert(existsSync(join(ui.notesDirectory, 'kept.md')))
  })

  test('history names the author, and restores a deleted directory in one step', async () => {
    for (let index = 0; index < 12; index++) writeFile(ui.notesDirectory, `db/${index}.md`, `fact ${index}\n`)
    await ui.runAgent('Tidy my notes', callMemory({ command: 'delete', path: '/memories/db' }))
    await ui.selectTab('History')
    const change = ui.panel.getByRole('article').first()
    assert.match(await change.innerText(), /db\s+Deleted\s+12 notes[^]*(Scripted session|Tidy my notes)/)
    await change.getByRole('button', { name: 'Restore' }).click()
    await ui.waitForText('Restored 12 notes')
    assert.equal(readText(ui.notesDirectory, 'db/11.md'), 'fact 11\n')
  })

  test('the meter names the cut-off line, and the preview is what a new session receives', async () => {
    writeFile(
      ui.notesDirectory,
      'long.md',
      generateLines(412, (line) => `rule ${line}`),
    )
    await ui.openNotes()
    await ui.waitForText('412 of 200 lines')
    await ui.waitForText('is cut off at line 201 of 412')
    await ui.getButton('Preview').click()
    const readPreview = (name) => ui.panel.getByRole('region', { name, exact: true }).locator('pre').textContent()
    const [notes, handoff] = [await readPreview('Notes'), await readPreview('Handoff')]
    assertIncludes(notes, 'rule 200', 'build.md')
    const [request] = await ui.runAgent('Hello')
    assertIncludes(getSystemPrompt(request), notes)
    assertIncludes(getConversation(request), handoff)
  })

  test('markup in a note is rendered as text', async () => {
    const markup =
      'zebra <img src=x onerror="document.title=`owned`"><script>document.title="owned"</script> {path} </textarea>'
    await ui.web.callPage({ call: 'save', path: '/memories/&amp;.md', text: markup, revision: null })
    await ui.openNote('&amp;.md')
    assert.equal(await ui.editor.inputValue(), markup)
    await ui.selectTab('History')
    await ui.waitForText(markup)
    await ui.selectTab('Search')
    await ui.panel.getByRole('searchbox').fill('zebra')
    await ui.waitForText(markup)
    assert.equal(await ui.panel.locator('img, script').count(), 0)
    assert.notEqual(await ui.page.title(), 'owned')
  })

  test('a note can be opened, saved and closed with the keyboard alone', ALL_DSH_VERSIONS, async () => {
    writeFile(ui.notesDirectory, 'k.md', 'one\n')
    await ui.selectTab('Sessions')
    await ui.page.keyboard.press('ArrowLeft')
    await ui.waitForText('k.md')
    for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await ui.page.keyboard.press(key)
    await ui.editor.waitFor()
    await ui.page.keyboard.type('zero ')
    await ui.page.keyboard.press('Control+s')
    await ui.waitForText(/^Saved$/)
    await ui.page.keyboard.press('Escape')
    assertIncludes(await ui.panel.locator('button:focus').innerText(), 'k.md')
    assertIncludes(readText(ui.notesDirectory, 'k.md'), 'zero ')
  })

  test('2,000 notes are paginated, and the filter covers all of them', async () => {
    for (let index = 0; index < 2000; index++) writeFile(ui.notesDirectory, `many/${index}.md`, `fact ${index}\n`)
    await ui.openNotes()
    await ui.getButton('Show more (1950 left)').waitFor()
    await ui.panel.getByRole('searchbox').fill('fact 1987')
    await ui.waitForText('many/1987.md')
  })
})
