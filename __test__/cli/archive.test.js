import assert from 'node:assert/strict'
import { cpSync, existsSync, readFileSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { POSIX_ONLY, assertIncludes, findFilesContaining, readText, writeFile } from '../support.js'
import { CliFixture, TAX_SESSION, createReply, createRequest, createToolStep, readTree } from './setup.js'

const START_TIME = Date.now() - 3_600_000

/** Returns a home with a note in two scopes and one session. */
function createSource(t) {
  const fixture = new CliFixture(t)
  fixture.runCommand('notes', 'add', 'Answer briefly.')
  fixture.runCommand('notes', 'add', '/memories/repo/build.md', 'Use pnpm.')
  importSession(fixture, TAX_SESSION)
  return fixture
}

function importSession(fixture, messages) {
  fixture.writeTranscript('tax', messages, { startTime: START_TIME })
  fixture.runCommand('import', 'claude-code')
}

function exportArchive(fixture, ...args) {
  return fixture.runJsonCommand('export', join(fixture.directory, 'memory.tar.gz'), '--force', ...args).path
}

test('a clone on another machine finds its notes, history and logs, and a second restore changes nothing', (t) => {
  const source = createSource(t)
  utimesSync(join(source.home, 'memories/notes.md'), 1_700_000_000, 1_700_000_000)
  const archive = exportArchive(source)
  rmSync(source.workspace, { recursive: true })
  const target = new CliFixture(t)
  assertIncludes(target.runCommand('restore', archive), 'Added 1 project, 2 notes, 2 history records and 1 log')
  const restored = readTree(target.home)
  assertIncludes(target.runCommand('restore', archive), 'Already here: 2 notes and 1 log')
  assert.deepEqual(readTree(target.home), restored)

  assert.equal(statSync(join(target.home, 'memories/notes.md')).mtimeMs, 1_700_000_000_000)
  assertIncludes(target.runCommand('notes', 'history', 'repo/build.md'), 'Use pnpm.')
  assertIncludes(target.runCommand('search', 'ECONNRESET'), 'redis pool')
  assert.equal(readText(target.listLogFiles()[0]), readText(source.listLogFiles()[0]))
})

test('the archive is private, and replaces a file only with --force', POSIX_ONLY, (t) => {
  const source = createSource(t)
  const archive = exportArchive(source)
  assert.equal(statSync(archive).mode & 0o777, 0o600)
  assertIncludes(source.runFailingCommand('export', archive), '--force')
})

test('--project exports one project without the user notes', (t) => {
  const source = createSource(t)
  source.runCommand('notes', 'add', '/memories/repo/a.md', 'Private.', '--project', source.createRepository('other'))
  const report = new CliFixture(t).runJsonCommand('restore', exportArchive(source, '--project', 'shop'))
  assert.deepEqual([report.addedProjectCount, report.addedNoteCount, report.addedLogCount], [1, 1, 1])
})

test('a note that differs in the same repository is kept beside the local one, once', (t) => {
  const archive = exportArchive(createSource(t))
  const target = new CliFixture(t)
  target.runCommand('notes', 'add', '/memories/repo/build.md', 'Use yarn.')
  const [{ path, copyPath }] = target.runJsonCommand('restore', archive).differingNotes
  assertIncludes(target.runCommand('restore', archive), path, copyPath)
  assert.deepEqual([readText(path), readText(copyPath)], ['- Use yarn.\n', '- Use pnpm.\n'])
  assert.equal(readdirSync(join(path, '..')).length, 2)
  assert.equal(target.runJsonCommand('status').projectCount, 1)

  rmSync(copyPath)
  assert.equal(target.runJsonCommand('restore', archive).addedNoteCount, 0)
  target.runCommand('notes', 'undo', 'repo/build.md')
  assert(!existsSync(path))
})

test('an edit after the export stays, with no duplicate', (t) => {
  const fixture = createSource(t)
  const archive = exportArchive(fixture)
  fixture.runCommand('notes', 'add', 'Use metric units.')
  const expected = readTree(join(fixture.home, 'memories'))
  for (let count = 0; count < 2; count++) assertIncludes(fixture.runCommand('restore', archive), 'notes.md', 'history')
  assert.deepEqual(readTree(join(fixture.home, 'memories')), expected)
})

test('half an archive changes nothing, and the whole one then restores everything', (t) => {
  const archive = exportArchive(createSource(t))
  const bytes = readFileSync(archive)
  const target = new CliFixture(t)
  const half = writeFile(target.directory, 'half.tar.gz', bytes.subarray(0, bytes.length >> 1))
  assertIncludes(target.runFailingCommand('restore', half), half, 'Nothing was changed')
  assert(!existsSync(target.home))
  assert.equal(target.runJsonCommand('restore', archive).addedNoteCount, 2)
})

test('a log gains later events, and is never shortened', (t) => {
  const source = createSource(t)
  const target = new CliFixture(t)
  const older = writeFile(target.directory, 'older.tar.gz', readFileSync(exportArchive(source)))
  target.runCommand('restore', older)
  importSession(source, [...TAX_SESSION, createRequest('Now the invoices')])
  assert.equal(target.runJsonCommand('restore', exportArchive(source)).extendedLogCount, 1)
  assert.equal(target.runJsonCommand('restore', older).unchangedLogCount, 1)
  assert.equal(readText(target.listLogFiles()[0]), readText(source.listLogFiles()[0]))
  assertIncludes(target.runCommand('search', 'invoices'), 'Now the invoices')
})

test('an older archive brings back no forgotten note, session or text', (t) => {
  const fixture = createSource(t)
  const fact = 'My landlord is Ms Quillfeather'
  fixture.runCommand('notes', 'add', '/memories/rent.md', fact)
  const save = createToolStep('mcp__prolong__memory', { command: 'create', path: '/memories/rent.md' }, 'Saved.')
  fixture.writeTranscript('rent', [createRequest(fact), save, createReply('Saved, with the deposit.')])
  fixture.runCommand('import', 'claude-code')
  const archive = exportArchive(fixture)
  fixture.runCommand('notes', 'forget', 'rent.md')
  fixture.runCommand('forget', 'tax')
  fixture.runCommand('redact', 'Answer briefly')
  rmSync(join(fixture.home, 'memories/notes.md'))
  rmSync(fixture.listLogFiles()[0])

  assertIncludes(fixture.runCommand('restore', archive), 'Left out 2 items')
  assertIncludes(readText(fixture.listLogFiles()[0]), 'deposit')
  for (const text of ['Quillfeather', 'ECONNRESET', 'Answer briefly']) {
    assert.deepEqual(findFilesContaining(fixture.home, text), [])
  }
})

test("an older archive brings back no part of a redacted text in a fork's title", (t) => {
  const source = new CliFixture(t)
  const forkedFrom = { sessionId: 'parent' }
  // The fork's log precedes its parent's in the archive.
  for (const [sessionId, request, customTitle, fields] of [
    ['parent', 'ask Ms Quillfeather today', 'ask Ms Quillf', {}],
    ['fork', 'go on', 'ask Ms Quillf (1)', { forkedFrom }],
  ]) {
    const record = { type: 'user', sessionId, cwd: source.workspace, message: createRequest(request) }
    const records = [{ ...record, ...fields }, record, { type: 'custom-title', customTitle }]
    const lines = records.map((value) => JSON.stringify(value))
    writeFile(source.directory, `.claude/projects/shop/${sessionId}.jsonl`, lines.join('\n'))
  }
  source.runCommand('import', 'claude-code')
  const target = new CliFixture(t)
  target.runCommand('notes', 'add', 'Answer briefly.')
  target.spawnCommand(['redact', 'Ms Quillfeather'])
  target.runCommand('restore', exportArchive(source))
  assert.deepEqual(findFilesContaining(target.home, 'Quillf'), [])
  assertIncludes(
    target
      .listLogFiles()
      .map((path) => readText(path))
      .join(''),
    'ask [REDACTED text] (1)',
  )
})

test('a restore names the notes that a full scope has no room for, and adds them once it has', (t) => {
  const source = createSource(t)
  source.runCommand('notes', 'add', '/memories/topic/a.md', 'First.')
  const archive = exportArchive(source)
  const target = new CliFixture(t)
  for (let index = 0; index < 4998; index++) writeFile(target.home, `memories/${index}.md`, '')
  const { status, stdout } = target.spawnCommand(['restore', archive])
  assert.equal(status, 2)
  assertIncludes(stdout, 'Not restored', '5000')
  assert(readdirSync(join(target.home, 'memories'), { recursive: true }).length <= 5000)

  rmSync(join(target.home, 'memories/0.md'))
  assert.equal(target.runJsonCommand('restore', archive).addedNoteCount, 1)
  assert.equal(readText(join(target.home, 'memories/topic/a.md')), '- First.\n')
})

test('what the source forgot is not imported on the target, but a log that it has stays', (t) => {
  const source = createSource(t)
  source.runCommand('forget', 'tax')
  const archive = exportArchive(source)
  const emptyTarget = new CliFixture(t)
  emptyTarget.runCommand('restore', archive)
  importSession(emptyTarget, TAX_SESSION)
  assert.deepEqual(emptyTarget.listLogFiles(), [])

  const target = createSource(t)
  assertIncludes(target.runCommand('restore', archive), 'prolong forget')
  assertIncludes(target.runCommand('search', 'ECONNRESET'), 'redis pool')
})

test('a home of the first release survives a round trip', (t) => {
  const source = new CliFixture(t)
  cpSync(join(import.meta.dirname, '../fixtures/home-format-1'), source.home, { recursive: true })
  const target = new CliFixture(t)
  target.runCommand('restore', exportArchive(source))
  const [expected, actual] = [source.home, target.home].map(readTree)
  for (const [path, content] of Object.entries(expected)) {
    if (/\.(md|txt)$|forgotten$/.test(path)) assert.equal(actual[path], content, path)
    if (/\d{16}$/.test(path)) assert(path in actual, path)
  }
})
