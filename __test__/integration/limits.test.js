// The limits in docs/limits.md that only a session of dsh reaches.
import assert from 'node:assert/strict'
import { truncateSync } from 'node:fs'
import { test } from 'node:test'
import { assertExcludes, assertIncludes, generateLines, writeFile } from '../support.js'
import { logShellCall, startHost } from './setup.js'

test('all output is left out of the log when a command reads too many notes to compare it with', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const readNotes = async (name) =>
    (await logShellCall(agent, `grep -r Fridays ${notesDirectory}/${name}; npm test`, '11 passing')).text
  writeFile(notesDirectory, 'few/a.md', 'text\n')
  assert.equal(await readNotes('few'), '11 passing')
  for (let index = 0; index <= 2000; index++) writeFile(notesDirectory, `many/${index}.md`, 'text\n')
  assert.equal(await readNotes('many'), '[1 line left out of the log]')
  truncateSync(writeFile(notesDirectory, 'large/a.md', ''), (32 << 20) + 1)
  assert.equal(await readNotes('large'), '[1 line left out of the log]')
})

test('a dotenv file that the search does not reach is read once a call names it', async (t) => {
  const { host, agent } = await startHost(t)
  writeFile(host.workspace, 'a/b/c/d/.env', 'MAIL_AUTH=plum-orchard-velvet\n')
  await logShellCall(agent, 'source a/b/c/d/.env', '')
  assert.match((await logShellCall(agent, './send', 'using plum-orchard-velvet')).text, /^using \[REDACTED [\w ]+\]$/)
})

test('the latest secrets of a session are found by value, after more than it remembers', async (t) => {
  const { agent } = await startHost(t)
  for (const offset of [0, 100]) {
    const output = generateLines(100, (line) => `DB_PASSWORD=Gl4cier!${offset + line}Peak`)
    await logShellCall(agent, './setup', output)
  }
  assertExcludes(
    (await logShellCall(agent, './connect', 'accepted Gl4cier!73Peak and Gl4cier!200Peak')).text,
    'Gl4cier',
  )
})

test('a query of more than 10,000 bytes is refused, and one of too many terms uses its first and last', async (t) => {
  const { agent } = await startHost(t)
  await agent.saveNote('/memories/a.md', 'Ask Quillfeather.\n')
  assert.match(await agent.callTool('recall', { query: 'x'.repeat(10_001) }), /^Error.*10,?000/)
  const otherTerms = generateLines(500, (line) => `term${line}`)
  for (const query of [`Quillfeather ${otherTerms}`, `${otherTerms} Quillfeather`])
    assertIncludes(await agent.callTool('recall', { query }), 'a.md')
})
