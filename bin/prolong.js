#!/usr/bin/env node
// Starts the native `prolong` executable of this platform, from a local build or from its platform package.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'

const PLATFORM = `${process.platform}-${process.arch}`
const EXECUTABLE_NAME = `prolong-${PLATFORM}${process.platform === 'win32' ? '.exe' : ''}`
/** The musl executable is static, so it is the right one if a package manager installed both Linux packages. */
const PACKAGE_SUFFIXES = ['', '-musl', '-gnu', '-msvc']

function findExecutable() {
  const candidates = [join(import.meta.dirname, '..', 'native', EXECUTABLE_NAME)]
  for (const directory of createRequire(import.meta.url).resolve.paths('dsh-prolong-kit') ?? []) {
    for (const suffix of PACKAGE_SUFFIXES) {
      candidates.push(join(directory, `dsh-prolong-kit-${PLATFORM}${suffix}`, EXECUTABLE_NAME))
    }
  }
  return candidates.find((path) => existsSync(path))
}

/** @param {string} message @returns {never} */
function exitWithError(message) {
  console.error(`prolong: ${message}`)
  process.exit(2)
}

const executable = findExecutable()
if (!executable) {
  exitWithError(
    `no executable for ${PLATFORM}. Install dsh-prolong-kit again with its optional dependencies, ` +
      'or run `npm run build` in a checkout.',
  )
}

const args = process.argv.slice(2)
if (process.platform === 'win32') {
  // The child shares the console and the standard handles, and libuv's job object ends it with this process.
  const { status, error } = spawnSync(executable, args, { stdio: 'inherit' })
  if (error) exitWithError(`cannot run ${executable}: ${error.message}`)
  process.exit(status ?? 2)
}
try {
  // The executable replaces this process, so signals, stdin and the exit code need no forwarding.
  process.execve?.(executable, ['prolong', ...args], process.env)
} catch (error) {
  exitWithError(`cannot run ${executable}: ${/** @type {Error} */ (error).message}`)
}
