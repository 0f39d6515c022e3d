// Installs and builds what the project's commands require. A step is skipped while its inputs are unchanged.
import { createHash } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, extname, join, relative } from 'node:path'
import { ROOT, captureOutput, exitWithError, isInstalled, prependToPath, runProgram } from './process.js'
import { getExecutableName } from './release/platforms.js'

export const TOOLS_DIRECTORY = join(ROOT, '.tools')
const PNPM_VERSION = '12.31.0'

/**
 * Runs `action`, unless `outputPath` exists and the step last ran with the same `title` and input contents.
 * @param {string} title @param {string} outputPath a path that `action` creates
 * @param {string[]} inputs files and directories, relative to the root @param {() => void} action
 */
export function runCachedStep(title, outputPath, inputs, action) {
  const hash = createHash('sha256')
  for (const input of inputs) {
    for (const file of listFiles(join(ROOT, input))) hash.update(relative(ROOT, file)).update(readFileSync(file))
  }
  const digest = hash.digest('hex')
  const stampFile = join(TOOLS_DIRECTORY, 'stamps', title.replace(/\W+/g, '-'))
  if (existsSync(outputPath) && existsSync(stampFile) && readFileSync(stampFile, 'utf8') === digest) return

  console.error(`▸ ${title}`)
  mkdirSync(dirname(stampFile), { recursive: true })
  action()
  writeFileSync(stampFile, digest)
}

/** @param {string} path @returns {string[]} */
function listFiles(path) {
  if (!statSync(path).isDirectory()) return [path]
  return readdirSync(path).flatMap((name) => listFiles(join(path, name)))
}

export function installDevDependencies() {
  const binDirectory = join(ROOT, 'node_modules', '.bin')
  runCachedStep('Installing the build tools', binDirectory, ['package-lock.json'], () =>
    runProgram('npm', ['ci', '--ignore-scripts', '--include=dev']),
  )
  prependToPath(binDirectory)
}

/** Builds the addon and the `prolong` executable into native/. */
export function buildBinaries() {
  const inputs = ['Cargo.toml', 'Cargo.lock', 'build.rs', 'src', 'crates']
  const outputOptions = ['--output-dir', 'native', '--js', 'binding.cjs', '--dts', 'binding.d.cts']
  const executablePath = join(ROOT, 'native', getExecutableName(`${process.platform}-${process.arch}`))
  runCachedStep('Building the addon and the CLI (a few minutes the first time)', executablePath, inputs, () => {
    if (!isInstalled('cargo')) exitWithError('cargo was not found. Install Rust 1.100 or later from https://rustup.rs.')
    const target = captureOutput('rustc', ['--print', 'host-tuple'])
    // One cargo run builds both, so that the core and its dependencies are compiled once.
    const cargoOptions = ['--', '--workspace']
    runProgram('napi', ['build', '--platform', '--release', '--target', target, ...outputOptions, ...cargoOptions])
    const metadata = JSON.parse(captureOutput('cargo', ['metadata', '--no-deps', '--format-version=1']))
    replaceBinary(
      join(metadata.target_directory, target, 'release', `prolong${extname(executablePath)}`),
      executablePath,
    )
  })
}

/** Copies a binary without overwriting one that is running. @param {string} sourcePath @param {string} targetPath */
export function replaceBinary(sourcePath, targetPath) {
  rmSync(targetPath, { force: true })
  cpSync(sourcePath, targetPath)
}

export function bundleClient() {
  const script = 'scripts/bundle-client.js'
  runCachedStep('Bundling the Memory page', join(ROOT, 'dist/client.js'), ['client', script], () =>
    runProgram('node', [script]),
  )
}

/** Installs a program from npm and adds it to PATH. @param {string} name @param {string} version */
export function installNpmTool(name, version) {
  const prefix = join(TOOLS_DIRECTORY, name)
  runCachedStep(`Installing ${name} ${version}`, join(prefix, 'node_modules'), [], () =>
    runProgram('npm', ['install', '--prefix', prefix, '--no-package-lock', '--loglevel=error', `${name}@${version}`]),
  )
  prependToPath(join(prefix, 'node_modules', '.bin'))
}

/** `dsh plugin` requires pnpm on PATH. */
export function installPnpm() {
  installNpmTool('pnpm', PNPM_VERSION)
}

/**
 * Installs the packages in the pnpm lockfile of `directory`, which is relative to the root, into `targetDirectory`.
 * @param {string} description @param {string} directory
 */
export function installLockedPackages(description, directory, targetDirectory = join(ROOT, directory)) {
  installPnpm()
  const inputs = [join(directory, 'pnpm-lock.yaml')]
  runCachedStep(`Installing ${description}`, join(targetDirectory, 'node_modules'), inputs, () => {
    if (targetDirectory !== join(ROOT, directory)) cpSync(join(ROOT, directory), targetDirectory, { recursive: true })
    runProgram('pnpm', ['install', '--frozen-lockfile'], { cwd: targetDirectory, env: { ...process.env, CI: 'true' } })
  })
}
