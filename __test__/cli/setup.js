import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { globSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { writeFile } from '../support.js'

export const LAUNCHER = join(import.meta.dirname, '../../bin/prolong.js')

/** A user's home directory with a dsh home and a repository, all removed after the test. */
export class CliFixture {
  directory = realpathSync(mkdtempSync(join(tmpdir(), 'prolong-cli-')))
  home = join(this.directory, '.dsh')
  env = { PATH: process.env.PATH, HOME: this.directory, USERPROFILE: this.directory, TZ: 'UTC' }
  workspace = this.createRepository('shop')

  constructor(t) {
    t.after(() => rmSync(this.directory, { recursive: true, force: true }))
  }

  createRepository(name, origin = `git@example.test:acme/${name}.git`) {
    const path = join(this.directory, name)
    mkdirSync(path)
    execFileSync('git', ['init', '--quiet'], { cwd: path })
    execFileSync('git', ['remote', 'add', 'origin', origin], { cwd: path })
    return path
  }

  /** Runs `prolong` in the workspace, and returns its `status`, `stdout` and `stderr`. */
  spawnCommand(args, { env, ...options } = {}) {
    const defaults = { cwd: this.workspace, encoding: 'utf8', env: { ...this.env, ...env } }
    return spawnSync(process.execPath, [LAUNCHER, ...args], { ...defaults, ...options })
  }

  /** Returns the stdout of a command that must succeed. */
  runCommand(...args) {
    const { status, stdout, stderr } = this.spawnCommand(args)
    assert.equal(status, 0, stdout + stderr)
    return stdout
  }

  runJsonCommand(...args) {
    return JSON.parse(this.runCommand('--json', ...args))
  }

  /** Returns the stderr of a command that must fail with status 2. */
  runFailingCommand(...args) {
    const { status, stdout, stderr } = this.spawnCommand(args)
    assert.equal(status, 2, stdout + stderr)
    return stderr
  }

  /** Stores a row's settings as dsh does when it loads the plugin. */
  writeSettings(row, settings) {
    writeFile(this.home, `prolong/settings/${row}.json`, JSON.stringify(settings))
  }

  /** Writes a Claude Code transcript to its default location, and returns its path. */
  writeTranscript(sessionId, messages, { cwd = this.workspace, startTime = Date.now() - 3_600_000 } = {}) {
    const path = `.claude/projects/${encodeSlug(cwd)}/${sessionId}.jsonl`
    return writeFile(this.directory, path, encodeTranscript(sessionId, messages, cwd, startTime))
  }

  listLogFiles() {
    return globSync(join(this.home, 'prolong/projects/*/sessions/*/log.txt')).toSorted()
  }
}

export const encodeSlug = (path) => path.replaceAll(/[^a-zA-Z0-9]/g, '-')

export function encodeTranscript(sessionId, messages, cwd, startTime) {
  let text = ''
  for (const [index, message] of messages.flat().entries()) {
    const timestamp = new Date(startTime + 1000 * index)
    text += `${JSON.stringify({ type: message.role, sessionId, cwd, gitBranch: 'tax', timestamp, message })}\n`
  }
  return text
}

export const createRequest = (content) => ({ role: 'user', content })
export const createReply = (text) => ({ role: 'assistant', content: [{ type: 'text', text }] })

/** Returns a call and its result. */
export function createToolStep(name, input, content, isError = false) {
  return [
    { role: 'assistant', content: [{ type: 'tool_use', id: 'call', name, input }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'call', content, is_error: isError }] },
  ]
}

export function createShellStep(command, output, exitCode = 0) {
  const content = exitCode === 0 ? output : `Exit code ${exitCode}\n${output}`
  return createToolStep('Bash', { command }, content, exitCode !== 0)
}

export const TAX_SESSION = [
  createRequest('Fix the tax rounding'),
  createShellStep('npm test', 'Error: connect ECONNRESET in the redis pool', 1),
  createToolStep('Edit', { file_path: 'src/tax.js', old_string: 'floor', new_string: 'round' }, 'Updated.'),
  createToolStep('TodoWrite', { todos: [{ content: 'Add a refund test', status: 'pending' }] }, 'Saved.'),
  createReply('Rounding is fixed.'),
]

/** Returns the content of every file under `directory`, by relative path. */
export function readTree(directory) {
  const contents = {}
  for (const entry of readdirSync(directory, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name)
    if (entry.isFile()) contents[relative(directory, path)] = readFileSync(path, 'latin1')
  }
  return contents
}
