// Runs external programs from the project's root.
import { spawnSync } from 'node:child_process'
import { delimiter, join } from 'node:path'

/** @import { SpawnSyncOptions } from 'node:child_process' */

export const ROOT = join(import.meta.dirname, '..')

/** @param {string} message @returns {never} */
export function exitWithError(message) {
  console.error(message)
  process.exit(1)
}

/** @param {string} directory */
export function prependToPath(directory) {
  process.env.PATH = `${directory}${delimiter}${process.env.PATH}`
}

/** @param {string} program @param {string[]} args @param {SpawnSyncOptions} options */
function spawnProgram(program, args, options) {
  // On Windows, npm and the programs that it installs are batch files, which require a shell.
  const isBatchFile = process.platform === 'win32' && !/^(node|cargo|rustc|git|python|tar)$|\.exe$/.test(program)
  if (!isBatchFile) return spawnSync(program, args, { cwd: ROOT, ...options })
  const commandLine = [program, ...args.map((arg) => `"${arg}"`)].join(' ')
  return spawnSync(commandLine, { cwd: ROOT, shell: true, ...options })
}

/**
 * Runs `program`, and exits this process if it fails.
 * @param {string} program @param {string[]} args @param {SpawnSyncOptions} options
 */
export function runProgram(program, args, options = {}) {
  const { status, signal, error, stdout } = spawnProgram(program, args, { stdio: 'inherit', ...options })
  if (status !== 0) {
    exitWithError(`${program} ${args.join(' ')} failed: ${error?.message ?? signal ?? `exit code ${status}`}`)
  }
  return stdout
}

/** Runs `program` and returns its trimmed stdout. @param {string} program @param {string[]} args */
export function captureOutput(program, args) {
  const stdout = runProgram(program, args, { stdio: ['ignore', 'pipe', 'inherit'] })
  return stdout.toString().trim()
}

/** @param {string} program @param {string[]} args precede `--version` */
export function isInstalled(program, args = []) {
  return spawnProgram(program, [...args, '--version'], { stdio: 'ignore' }).status === 0
}

/** @param {string[]} args test files, and options of `node --test` @param {NodeJS.ProcessEnv} env */
export function runTests(args, env = {}, { reporter = 'spec', program = 'node' } = {}) {
  runProgram(
    program,
    ['--test', '--disable-warning=ExperimentalWarning', '--test-concurrency=2', `--test-reporter=${reporter}`, ...args],
    {
      env: { ...process.env, ...env },
    },
  )
}
