// Runs the integration tests with the packages of the user's own dsh: `npm run check-dsh [-- PATH]`.
// The tests use temporary directories, and modify neither that installation nor its home.
import { existsSync, realpathSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { exitWithError, runTests } from './process.js'

/** Relative to a package directory, or to a launcher script beside or inside node_modules. */
const MANIFEST_PATHS = [
  'package.json',
  '../node_modules/@deepseek-ai/dsh/package.json',
  '../../@deepseek-ai/dsh/package.json',
]

const requestedPath = process.argv[2] && resolve(process.env.INIT_CWD ?? '.', process.argv[2])
const launcherPaths = (process.env.PATH ?? '').split(delimiter).map((directory) => join(directory, 'dsh'))
const dshPath = (requestedPath ? [requestedPath] : launcherPaths).find(existsSync)
if (!dshPath) {
  exitWithError(
    `${requestedPath ?? 'dsh'} was not found. Pass its package directory: npm run check-dsh -- …/@deepseek-ai/dsh`,
  )
}

// Without a manifest nearby, the launcher is a symlink into the package.
const manifestPath = MANIFEST_PATHS.map((path) => join(dshPath, path)).find(existsSync)
const packageBase = realpathSync(manifestPath ?? dshPath)
console.log(`Resolving dsh's packages from ${packageBase}`)
runTests(['__test__/integration/*.test.js'], { PROLONG_DSH: packageBase })
