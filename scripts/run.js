// The project's commands. Each installs and builds its own prerequisites, so all of them work in a fresh clone.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { installDefaultDsh, installOtherDshVersions } from './install-dsh.js'
import { ROOT, exitWithError, runProgram, runTests } from './process.js'
import { buildBinaries, bundleClient, installDevDependencies, installLockedPackages } from './setup.js'

const MIN_NODE_MAJOR = 26
const PRETTIER_GLOB = '**/*.{js,jsx,ts,css}'

const [commandName, ...args] = process.argv.slice(2)

function buildPlugin() {
  if (parseInt(process.versions.node) < MIN_NODE_MAJOR) {
    exitWithError(`Node.js ${MIN_NODE_MAJOR} or later is required; this is ${process.version}.`)
  }
  installDevDependencies()
  buildBinaries()
  bundleClient()
}

/** @param {string} script */
function runWithDsh(script) {
  buildPlugin()
  installDefaultDsh()
  runProgram('node', [script, ...args])
}

function installBenchmarkPeers() {
  installLockedPackages("the benchmark's peers", 'bench')
}

/** @type {Record<string, () => void>} */
const COMMANDS = {
  build: buildPlugin,
  /** A package manager runs this during a git install, after it has installed the dev dependencies. */
  prepare: buildBinaries,
  start: () => runWithDsh('scripts/demo.js'),
  web: () => runWithDsh('scripts/web.js'),
  /** With arguments, runs only the JavaScript tests that they name. */
  test() {
    buildPlugin()
    installDefaultDsh()
    if (args.length > 0) return runTests(args)
    runProgram('cargo', ['test', '--workspace', '--quiet'])
    runTests(['__test__/**/*.test.js'])
    for (const { line, version } of installOtherDshVersions()) {
      console.log(`\nOn dsh ${version}:`)
      runTests(['__test__/integration/**/*.test.js'], { PROLONG_DSH_VERSION: line }, { reporter: 'dot' })
      const tagFilter = '--experimental-test-tag-filter=all-dsh-versions'
      runTests([tagFilter, '__test__/{dsh,page}/**/*.test.js'], { PROLONG_DSH_VERSION: line })
    }
  },
  lint() {
    const readBundle = () => readFileSync(join(ROOT, 'dist', 'client.js'), 'utf8')
    const committedBundle = readBundle()
    buildPlugin()
    if (readBundle() !== committedBundle)
      exitWithError('dist/client.js was out of date and has been rebuilt. Commit it.')
    installBenchmarkPeers()
    runProgram('cargo', ['fmt', '--all', '--check'])
    runProgram('cargo', ['clippy', '--workspace', '--all-targets', '--', '-D', 'warnings'])
    runProgram('prettier', ['--check', PRETTIER_GLOB])
    runProgram('oxlint', ['--deny-warnings'])
    for (const project of ['.', 'client']) runProgram('tsc', ['--checkJs', '--strict', '--project', project])
  },
  format() {
    installDevDependencies()
    runProgram('cargo', ['fmt', '--all'])
    runProgram('prettier', ['--write', '--log-level=warn', PRETTIER_GLOB])
  },
  bench() {
    installBenchmarkPeers()
    runWithDsh('bench/main.js')
  },
  soak: () => runWithDsh('scripts/soak/main.js'),
  'check-dsh'() {
    buildPlugin()
    runProgram('node', ['scripts/check-dsh.js', ...args])
  },
  'check-install': () => runWithDsh('scripts/check-install.js'),
  release: () => runWithDsh('scripts/release/main.js'),
}

if (!Object.hasOwn(COMMANDS, commandName)) {
  exitWithError(`Usage: node scripts/run.js ${Object.keys(COMMANDS).join(' | ')}`)
}
COMMANDS[commandName]()
