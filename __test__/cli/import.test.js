import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { assertExcludes, assertIncludes, findFilesContaining, readText, waitUntil, writeFile } from '../support.js'
import { CliFixture, LAUNCHER, TAX_SESSION, createRequest, encodeSlug, readTree } from './setup.js'

test('status offers the import until it is done, and the import changes neither source nor repository', (t) => {
  const fixture = new CliFixture(t)
  fixture.writeTranscript('tax', TAX_SESSION)
  const readSources = () => [join(fixture.directory, '.claude'), fixture.workspace].map(readTree)
  const sources = readSources()
  assertIncludes(fixture.runCommand('status'), 'Run: prolong import claude-code')
  assertIncludes(fixture.runCommand('import', 'claude-code', '--dry-run'), 'Dry run', 'Imported 1 session')
  assert(!existsSync(fixture.home))

  assertIncludes(fixture.runCommand('import', 'claude-code'), 'Imported 1 session')
  assertExcludes(fixture.runCommand('status'), 'prolong import')
  assertIncludes(fixture.runCommand('import', 'claude-code'), 'Imported 0 sessions', 'unchanged 1')
  assert.deepEqual(readSources(), sources)
})

test('CODEX_HOME selects the source, and a session whose directory is gone is found in all projects', (t) => {
  const fixture = new CliFixture(t)
  const content = [{ type: 'input_text', text: 'Why does the ledger drift?' }]
  const records = [
    { type: 'session_meta', payload: { id: 'ledger', cwd: join(fixture.directory, 'deleted') } },
    { type: 'response_item', payload: { type: 'message', role: 'user', content } },
  ]
  const transcript = records.map((record) => JSON.stringify({ timestamp: '2025-03-04T05:06:07Z', ...record }))
  writeFile(fixture.directory, 'codex/sessions/2025/03/04/rollout-ledger.jsonl', transcript.join('\n'))
  assertIncludes(fixture.runFailingCommand('import', 'codex'), 'no history of Codex', '.codex')
  fixture.env.CODEX_HOME = join(fixture.directory, 'codex')
  fixture.runCommand('import', 'codex')
  assert.equal(fixture.spawnCommand(['search', 'ledger']).status, 1)
  assertIncludes(fixture.runCommand('search', 'ledger', '--all-projects'), 'ledger drift', '2025-03-04')
})

test('the summary names damaged lines and expired sessions, and --project limits the import', (t) => {
  const fixture = new CliFixture(t)
  fixture.writeSettings('prolong-memory', { retainDays: 90 })
  const path = fixture.writeTranscript('tax', TAX_SESSION)
  appendFileSync(path, '{"type":"user","mess\n')
  fixture.writeTranscript('old', TAX_SESSION, { startTime: Date.now() - 365 * 86_400_000 })
  fixture.writeTranscript('other', TAX_SESSION, { cwd: fixture.createRepository('other') })
  const summary = fixture.runCommand('import', 'claude-code', '--project', '.')
  assertIncludes(summary, 'Imported 1 session', '1 damaged line', `${path}:9`, 'older than retainDays', '--project')
  assert.equal(fixture.listLogFiles().length, 1)
})

test('logs go to the configured location', (t) => {
  const fixture = new CliFixture(t)
  fixture.writeSettings('prolong-memory', { logLocation: 'workspace', logFile: 'events.txt' })
  fixture.writeTranscript('tax', TAX_SESSION)
  fixture.runCommand('import', 'claude-code')
  assertIncludes(fixture.runCommand('search', 'ECONNRESET'), join(fixture.workspace, '.dsh/logs/tax/events.txt'))
})

test('project notes come along, overwrite nothing, and stay erased', (t) => {
  const fixture = new CliFixture(t)
  fixture.writeTranscript('tax', TAX_SESSION)
  const notes = join(fixture.directory, '.claude/projects', encodeSlug(fixture.workspace), 'memory')
  writeFile(notes, 'MEMORY.md', 'Deploy on Tuesdays.\n')
  writeFile(notes, 'build.md', 'Use yarn.\n')
  assert.equal(fixture.runJsonCommand('import', 'claude-code', '--dry-run').importedNoteCount, 2)
  fixture.runCommand('notes', 'add', '/memories/repo/build.md', 'Use pnpm.')
  assertIncludes(fixture.runCommand('import', 'claude-code'), 'Imported 1 project note', join(notes, 'build.md'))
  assertIncludes(fixture.runCommand('notes', 'show', 'repo/MEMORY.md'), 'Deploy on Tuesdays.')
  assertExcludes(fixture.runCommand('notes', 'show', 'repo/build.md'), 'yarn')

  fixture.runCommand('notes', 'forget', 'repo/MEMORY.md')
  writeFile(notes, 'MEMORY.md', 'Deploy on Tuesdays.\nAnd never on Fridays.\n')
  assert.equal(fixture.runJsonCommand('import', 'claude-code').importedNoteCount, 0)
  assert.deepEqual(findFilesContaining(fixture.home, 'Tuesdays'), [])
})

test('a forgotten session and a redacted text stay erased when their transcripts grow', (t) => {
  const fixture = new CliFixture(t)
  const landlord = createRequest('My landlord is Ms Quillfeather')
  const startTime = Date.now() - 60_000
  fixture.writeTranscript('tax', TAX_SESSION, { startTime })
  fixture.writeTranscript('rent', [landlord], { startTime })
  fixture.runCommand('import', 'claude-code')
  fixture.runCommand('forget', 'tax')
  fixture.runCommand('redact', 'Quillfeather')
  fixture.writeTranscript('tax', [...TAX_SESSION, createRequest('Still ECONNRESET')], { startTime })
  fixture.writeTranscript('rent', [landlord, createRequest('Write to Ms Quillfeather')], { startTime })
  assertIncludes(fixture.runCommand('import', 'claude-code'), 'updated 1', 'the session was forgotten')
  for (const text of ['ECONNRESET', 'Quillfeather']) assert.deepEqual(findFilesContaining(fixture.home, text), [])
})

test('a killed import leaves only complete logs, and the next one finishes', async (t) => {
  const fixture = new CliFixture(t)
  const sessionCount = 200
  for (let index = 0; index < sessionCount; index++) fixture.writeTranscript(`session-${index}`, TAX_SESSION)
  const child = spawn(process.execPath, [LAUNCHER, 'import', 'claude-code'], { env: fixture.env })
  const exit = once(child, 'exit')
  await waitUntil(() => fixture.listLogFiles().length > 0)
  child.kill('SIGKILL')
  await exit
  const completeLogs = fixture.listLogFiles()
  for (const path of completeLogs) assert.match(readText(path), /turn-end\n=== #end\n$/)
  const { importedCount, unchangedCount } = fixture.runJsonCommand('import', 'claude-code')
  assert.deepEqual([importedCount, unchangedCount], [sessionCount - completeLogs.length, completeLogs.length])
})
