import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { assertExcludes, assertIncludes, findFilesContaining, generateLines, readText, writeFile } from '../support.js'
import { CliFixture, LAUNCHER, TAX_SESSION, createRequest, createShellStep } from './setup.js'

const ESCAPE = '\x1b'

function createFixture(t, messages = TAX_SESSION) {
  const fixture = new CliFixture(t)
  fixture.writeTranscript('tax-session', messages)
  fixture.runCommand('import', 'claude-code')
  return fixture
}

test('a hit has a path and line that an editor can open, and show prints its context', (t) => {
  const fixture = createFixture(t)
  const [, path, line] = fixture.runCommand('search', 'ECONNRESET', '--failed').match(/^(\S.*log\.txt):(\d+): /m)
  assertIncludes(readText(path).split('\n')[line - 1], 'ECONNRESET')
  assertIncludes(fixture.runCommand('show', 'tax-s', '--lines', `${line}-`), `${line}  Error: connect`, 'exit=1')
  assertIncludes(fixture.runCommand('show', 'tax-s'), 'Fix the tax rounding', 'npm test', 'src/tax.js')
})

test('sessions lists the digest of an imported session, and filters', (t) => {
  const fixture = createFixture(t)
  const listing = fixture.runCommand('sessions', '--file', 'src/tax.js', '--since', '1d', '--agent', 'claude-code')
  assertIncludes(listing, 'tax-session', 'branch tax', 'Add a refund test', 'Still failing: npm test')
  assert.equal(fixture.spawnCommand(['sessions', '--agent', 'codex']).status, 1)
})

test('the exit status is 1 for no match and 2 for an error, and --json prints one document in each case', (t) => {
  const fixture = createFixture(t)
  for (const [args, expectedStatus] of [
    [['search', 'redis'], 0],
    [['notes'], 0],
    [['search', 'zebra'], 1],
    [['search', 'redis', '--since', 'soon'], 2],
    [['search', 'redis', '--project', 'missing'], 2],
    [['show', 'missing'], 2],
    [['notes', 'show', 'missing.md'], 2],
  ]) {
    const { status, stdout } = fixture.spawnCommand([...args, '--json'])
    assert.deepEqual([status, 'error' in JSON.parse(stdout)], [expectedStatus, expectedStatus === 2], stdout)
  }
  assertIncludes(fixture.runFailingCommand('serch'), 'search')
})

test('--project takes a directory or a name, and reading creates nothing', (t) => {
  const emptyFixture = new CliFixture(t)
  assertIncludes(emptyFixture.spawnCommand(['search', 'redis']).stderr, '--all-projects')
  for (const command of ['sessions', 'notes', 'status']) emptyFixture.spawnCommand([command])
  assert(!existsSync(emptyFixture.home))

  const fixture = createFixture(t)
  const cwd = fixture.createRepository('other')
  for (const option of ['--project=shop', `--project=${fixture.workspace}`, '--all-projects']) {
    assertIncludes(fixture.spawnCommand(['search', 'redis', option], { cwd }).stdout, 'ECONNRESET')
  }
})

test('colour needs a terminal or an option, and stored text has no control characters', (t) => {
  const text = `redis ${ESCAPE}]0;title\x07${ESCAPE}[2J \x9b2J \u202e end`
  const fixture = createFixture(t, [createRequest(text)])
  writeFile(fixture.home, 'memories/a.md', text)
  assertIncludes(fixture.runCommand('search', 'redis', '--color=always'), `${ESCAPE}[31mredis`)
  for (const args of [['search', 'redis'], ['sessions'], ['show', 'tax-s', '--lines=1-'], ['notes', 'show', 'a.md']]) {
    for (const option of ['--color=auto', '--json']) {
      assertExcludes(fixture.runCommand(...args, option), ESCAPE, '\x07', '\x9b', '\u202e')
    }
    assertExcludes(fixture.runCommand(...args, '--color=always'), `${ESCAPE}]`, `${ESCAPE}[2J`)
  }
})

test('a closed pipe is a success', async (t) => {
  const fixture = createFixture(t, [createShellStep('seq', generateLines(50_000, String))])
  const child = spawn(process.execPath, [LAUNCHER, 'show', 'tax-s', '--lines=1-'], { env: fixture.env })
  child.stdout.once('data', () => child.stdout.destroy())
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')])
  assert.deepEqual([status, stderr], [0, []])
})

test('notes are added, shown and reverted in the configured location', (t) => {
  const fixture = new CliFixture(t)
  fixture.writeSettings('coding-kit', { repoLocation: 'workspace' })
  fixture.runCommand('notes', 'add', '/memories/repo/my build.md', 'Use', 'pnpm.')
  const path = join(fixture.workspace, '.dsh/memories/my build.md')
  assert.equal(readText(path), '- Use pnpm.\n')
  assertIncludes(fixture.runCommand('notes', 'show', 'repo/my build.md'), 'Use pnpm.')
  fixture.runCommand('notes', 'undo')
  assert(!existsSync(path))
})

test('a dry run erases nothing, and redact reads stdin', (t) => {
  const fixture = createFixture(t)
  assertIncludes(fixture.runCommand('forget', 'tax-session', '--dry-run'), 'Dry run')
  assertIncludes(fixture.runCommand('redact', 'ECONNRESET', '--dry-run'), 'Dry run')
  assertIncludes(fixture.runCommand('search', 'ECONNRESET'), 'redis pool')
  assert.equal(fixture.spawnCommand(['redact', '-'], { input: '\ufeffECONNRESET\r\n' }).status, 0)
  assert.deepEqual(findFilesContaining(fixture.home, 'ECONNRESET'), [])
})

test('advice names subcommands, and a slash command in a note stays as it is', (t) => {
  const fixture = createFixture(t)
  fixture.runCommand('notes', 'add', 'Run /memory undo for Quillfeather.')
  assertIncludes(fixture.runCommand('notes'), 'Run /memory undo for', 'prolong notes add')
  assertIncludes(fixture.runCommand('redact', 'Quillfeather'), 'run prolong notes forget')
  assertIncludes(fixture.runFailingCommand('notes', 'show', 'absent.md'), 'prolong notes lists')
})

test('status names what is stored and what is wrong, in the language of the locale', (t) => {
  const fixture = createFixture(t)
  assertIncludes(fixture.runCommand('status'), fixture.home, fixture.workspace, '1 session', 'No problems found')
  const note = writeFile(fixture.home, 'memories/gbk.md', Buffer.from([0xd6, 0xd0, 0xce, 0xc4]))
  const log = writeFile(fixture.listLogFiles()[0], '', 'not a log\n')
  assertIncludes(fixture.runCommand('status'), `${note} is skipped`, `${log} is skipped`)
  assertIncludes(fixture.spawnCommand(['status'], { env: { LANG: 'zh_CN.UTF-8' } }).stdout, '已跳过')
  assertIncludes(fixture.spawnCommand(['status'], { env: { DSH_HOME: '~/typo' } }).stdout, 'set DSH_HOME')
})

test('help has examples, and completions know the subcommands', (t) => {
  const fixture = new CliFixture(t)
  assertIncludes(fixture.runCommand('--help'), 'Examples:', 'Exit status')
  assertIncludes(fixture.runCommand('completions', 'bash'), 'restore', '--all-projects')
})
