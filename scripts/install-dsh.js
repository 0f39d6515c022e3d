// Installs a whole dsh. The newer releases are complete only in DeepSeek's PyPI wheel, as a standalone executable.
// Its packages are extracted, so that they run on the project's Node and the in-process host can import them.
import {
  appendFileSync,
  cpSync,
  existsSync,
  globSync,
  mkdirSync,
  mkdtempDisposableSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { INSTALLATIONS, getExecutable, getInstallation, hasWheel } from '../testbed/installations.js'
import { captureOutput, exitWithError, isInstalled, runProgram } from './process.js'
import { installLockedPackages, installPnpm } from './setup.js'

/** @import { Installation } from '../testbed/installations.js' */

const PYTHON = process.platform === 'win32' ? 'python' : 'python3'
const DISABLE_OFFICE_PATCH = '\n- id: office-to-pdf\n  disabled: true\n'
const SCOPE_PATH = 'node_modules/@deepseek-ai'

/** Whether this machine can install the releases that come from a wheel. */
function canInstallWheel() {
  return hasWheel() && isInstalled(PYTHON, ['-m', 'pip'])
}

/** Installs the selected release. Without a selection, that is the newest one that this machine can install. */
export function installDefaultDsh() {
  if (!process.env.PROLONG_DSH_VERSION && !existsSync(getInstallation().directory) && !canInstallWheel()) {
    console.error(`Using dsh 0.1.0: the newer releases require ${PYTHON} with pip, and a wheel for this platform.`)
    process.env.PROLONG_DSH_VERSION = '0.1.0'
  }
  installDsh(getInstallation())
}

/** Installs the releases other than the selected one, and returns them. A CI run skips none that has a wheel here. */
export function installOtherDshVersions() {
  const includesWheels = process.env.CI ? hasWheel() : canInstallWheel()
  const installations = INSTALLATIONS.filter(
    (installation) => installation !== getInstallation() && (includesWheels || !installation.wheelVersion),
  )
  for (const installation of installations) installDsh(installation)
  return installations
}

/** @param {Installation} installation */
function installDsh({ line, version, directory, wheelVersion }) {
  if (!wheelVersion) return installLockedPackages(`dsh ${version}`, `testbed/dsh-${line}`, directory)
  installPnpm()
  if (existsSync(directory)) return
  if (!canInstallWheel()) exitWithError(`dsh ${version} requires ${PYTHON} with pip, and a wheel for this platform.`)

  console.error(`▸ Installing dsh ${version} from PyPI`)
  mkdirSync(dirname(directory), { recursive: true })
  // `directory` appears by a rename, so an interrupted install is never taken for a complete one.
  using temporary = mkdtempDisposableSync(`${directory}-`)
  const staging = join(temporary.path, 'dsh')
  const pipOptions = ['--quiet', '--disable-pip-version-check', '--no-deps', '--only-binary=:all:']
  const requirement = `deepseek-harness-runtime-bin==${wheelVersion}`
  runProgram(PYTHON, ['-m', 'pip', 'install', ...pipOptions, '--target', join(staging, 'wheel'), requirement], {
    env: { ...process.env, PIP_ROOT_USER_ACTION: 'ignore' },
  })
  extractPackages(staging, temporary.path)
  addHelperPrograms(staging, temporary.path)
  repairPackages(staging, temporary.path)
  renameSync(staging, directory)
}

/** @param {string} directory @param {string} temporaryDirectory */
function extractPackages(directory, temporaryDirectory) {
  const name = pathToFileURL(join(import.meta.dirname, 'extract-runtime.js')).href
  const patchFile = join(temporaryDirectory, 'extract.yml')
  writeFileSync(
    patchFile,
    JSON.stringify([{ insert: [{ id: 'extract', name, config: { outputDirectory: directory } }] }]),
  )
  runProgram(
    getExecutable(directory),
    ['web', '--patch', patchFile, '--no-open', '--host', '127.0.0.1', '--port', '0'],
    {
      env: { ...process.env, DSH_HOME: join(temporaryDirectory, 'home'), DSH_TELEMETRY_DISABLED: '1' },
    },
  )
}

/** Puts the programs that are not embedded where the packages expect them. @param {string} directory @param {string} temporaryDirectory */
function addHelperPrograms(directory, temporaryDirectory) {
  const platform = `${process.platform}-${process.arch}`
  const ripgrepName = process.platform === 'win32' ? 'rg.exe' : 'rg'
  cpSync(getExecutable(directory, '-rg'), join(directory, `node_modules/@vscode/ripgrep-${platform}/bin`, ripgrepName))
  if (process.platform === 'darwin') {
    for (const addon of globSync('node_modules/node-pty/**/pty.node', { cwd: directory })) {
      cpSync(getExecutable(directory, '-spawn-helper'), join(directory, dirname(addon), 'spawn-helper'))
    }
  }
  // The wheel omits this package's sandbox launcher, landlock-run.
  if (process.platform === 'linux')
    unpackNpmPackage(`node-addon-system-${platform}`, '0.1.2', directory, temporaryDirectory)
}

/** @param {string} directory @param {string} temporaryDirectory */
function repairPackages(directory, temporaryDirectory) {
  // 0.1.5 omits a package that its default profiles import.
  if (!existsSync(join(directory, SCOPE_PATH, 'dsh-session-title-llm'))) {
    unpackNpmPackage('dsh-session-title-llm', '0.1.5-rc.2', directory, temporaryDirectory)
  }
  // 0.2.1 omits the office suite that one of its rows imports, and would print a stack trace at every boot.
  for (const patchFile of globSync(`${SCOPE_PATH}/dsh/**/dsh-web-app/cordis.patch.yml`, { cwd: directory })) {
    const path = join(directory, patchFile)
    if (readFileSync(path, 'utf8').includes('id: office-to-pdf')) appendFileSync(path, DISABLE_OFFICE_PATCH)
  }
  // 0.2.1 nests a package where the web UI's workspace controller can't resolve it. Its importers must share one copy.
  const pickerPath = join(directory, SCOPE_PATH, 'dsh-host-directory-picker')
  for (const nested of globSync(`${SCOPE_PATH}/dsh/**/dsh-host-directory-picker`, { cwd: directory })) {
    if (existsSync(pickerPath)) rmSync(join(directory, nested), { recursive: true })
    else renameSync(join(directory, nested), pickerPath)
  }
}

/**
 * Unpacks `@deepseek-ai/<name>` into the installation, without its dependencies.
 * @param {string} name @param {string} version @param {string} directory @param {string} temporaryDirectory
 */
function unpackNpmPackage(name, version, directory, temporaryDirectory) {
  const spec = `@deepseek-ai/${name}@${version}`
  const tarball = captureOutput('npm', ['pack', '--silent', '--pack-destination', temporaryDirectory, spec])
  const packageDirectory = join(directory, SCOPE_PATH, name)
  mkdirSync(packageDirectory, { recursive: true })
  runProgram('tar', ['-xzf', join(temporaryDirectory, tarball), '-C', packageDirectory, '--strip-components=1'])
}
