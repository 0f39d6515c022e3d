// Notes as editors and other tools write them.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { API_KEY, assertExcludes, assertIncludes, readText, writeFile } from '../support.js'
import { startHost } from './setup.js'

test('over the budget, the text of notes with front matter is loaded, after their index', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const facts = Array.from({ length: 34 }, (_, index) => `Fact number ${index}.`)
  for (const [index, fact] of facts.entries())
    writeFile(notesDirectory, `${index}.md`, `---\nname: n\ndescription: d\ntype: user\n---\n${fact}\n`)
  writeFile(notesDirectory, 'MEMORY.md', 'The index.\n')
  writeFile(notesDirectory, 'rule.md', '---\n# Always squash\n---\nBody\n')
  const prompt = await agent.renderPrompt()
  assertIncludes(prompt, ...facts, '# Always squash')
  assertExcludes(prompt, 'type: user', 'Left out')
  assert(prompt.indexOf('The index.') < prompt.indexOf('Fact number'))
})

test('a name in either Unicode normalization denotes the same note', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const name = 'café/résumé.md'
  const path = `/memories/${name}`
  writeFile(notesDirectory, name.normalize('NFD'), 'one\n')
  assertIncludes(await agent.saveNote(path, 'blind\n'), 'View it first')
  assertIncludes(await agent.callMemory('view', path), '\tone')
  assertIncludes(await agent.saveNote(path, 'two\n'), 'replaced the earlier text')
  await agent.saveNote('/memories/café/other.md', 'other\n')
  assertIncludes(await agent.callMemory('rename', '/memories/café/other.md', { new_path: path }), 'already exists')
  assert.equal(readText(notesDirectory, name.normalize('NFD')), 'two\n')
  assertIncludes(await agent.callMemory('delete', path), 'Successfully deleted')
  assert.equal(readdirSync(notesDirectory, { recursive: true }).length, 2)
})

test('CR line endings and UTF-16 with a BOM are loaded, edited and preserved', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const encoders = {
    'cr.md': (text) => Buffer.from(text.replaceAll('\n', '\r')),
    'le.md': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'be.md': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  }
  for (const [name, encode] of Object.entries(encoders)) writeFile(notesDirectory, name, encode('一\n🦊\nend\n'))
  for (const [name, encode] of Object.entries(encoders)) {
    assertIncludes(await agent.renderPrompt(), `/memories/${name}\n\`\`\`\n一\n🦊\nend\n`)
    await agent.callMemory('str_replace', `/memories/${name}`, { old_str: '一\n🦊', new_str: '二\n三\n四' })
    assert.deepEqual(readFileSync(join(notesDirectory, name)), encode('二\n三\n四\nend\n'))
  }
})

test('overlapping matches are ambiguous', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  await agent.saveNote('/memories/a.md', 'ababa')
  const reply = await agent.callMemory('str_replace', '/memories/a.md', { old_str: 'aba', new_str: 'x' })
  assertIncludes(reply, 'Error:', 'Multiple occurrences')
  assert.equal(readText(notesDirectory, 'a.md'), 'ababa')
})

test('a note that a scan would not reach is rejected', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  await agent.saveNote('/memories/d/first.md', 'one\n')
  for (let index = 0; index < 4997; index++) writeFile(notesDirectory, `d/${index}.md`, '')
  assertIncludes(await agent.saveNote('/memories/e/a.md', 'x'), 'Error:', 'limit of 5000')
  assertIncludes(await agent.saveNote('/memories/d/last.md', 'x'), 'created successfully')
  assertIncludes(await agent.saveNote('/memories/d/surplus.md', 'x'), 'Error:', 'limit of 5000')
  const new_path = '/memories/e/last.md'
  assertIncludes(await agent.callMemory('rename', '/memories/d/last.md', { new_path }), 'Error:', 'limit of 5000')
  assert(!existsSync(join(notesDirectory, 'e')))
  assertIncludes(await agent.saveNote('/memories/d/first.md', 'two\n'), 'created successfully')
  rmSync(join(notesDirectory, 'd/0.md'))
  assertIncludes(await agent.saveNote('/memories/d/surplus.md', 'x'), 'created successfully')
})

test('a credential typed in an editor is masked everywhere but in view, and its marker is not saved', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const text = `Staging uses ${API_KEY}\nPrefer pnpm.\n`
  for (const name of ['a.md', 'listed/b.md']) writeFile(notesDirectory, name, text)
  writeFile(notesDirectory, 'secrets.env', 'MAIL_AUTH=plumbing-otter\n')
  const prompt = await agent.renderPrompt()
  assertExcludes(prompt + (await agent.callTool('recall', { query: 'mail' })), 'plumbing-otter')
  writeFile(notesDirectory, 'c.md', text)
  const outputs = [prompt, await agent.startStep(), await agent.callTool('recall', { query: 'staging' })]
  outputs.push(await agent.callMemory('str_replace', '/memories/c.md', { old_str: 'pnpm', new_str: 'bun' }))
  for (const output of outputs) {
    assertIncludes(output, 'Staging uses [REDACTED ')
    assertExcludes(output, API_KEY)
  }
  assertIncludes(await agent.runCommand('/memory'), '/memories/a.md holds a credential')

  const [maskedLine] = prompt.match(/^Staging uses .*$/m)
  assertIncludes(await agent.saveNote('/memories/a.md', 'Prefer yarn.\n'), 'View it first')
  assertIncludes(await agent.callMemory('view', '/memories/a.md'), API_KEY)
  assertIncludes(await agent.saveNote('/memories/a.md', `${maskedLine}\nPrefer yarn.\n`), 'Error:', 'marker')
  assert.equal(readText(notesDirectory, 'a.md'), text)
  assertIncludes(await agent.saveNote('/memories/d.md', `Logs show: ${maskedLine}\n`), 'created successfully')
})

test('the user can override the rejection of a credential', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  assertIncludes(await agent.runCommand(`/memory add ${API_KEY}`), 'Error:')
  assertIncludes(await agent.runCommand(`/memory add --force ${API_KEY}`), 'Added')
  assertIncludes(await agent.runCommand(`/memory add a.md --force ${API_KEY}`), 'Added')
  for (const name of ['notes.md', 'a.md']) assert.equal(readText(notesDirectory, name), `- ${API_KEY}\n`)
})
