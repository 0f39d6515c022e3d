// The dsh releases that the project runs against, and where scripts/install-dsh.js installs each.
import { join } from 'node:path'

/**
 * @typedef {object} Installation
 * @property {string} line the release line, which PROLONG_DSH_VERSION selects
 * @property {string} version what `dsh --version` prints
 * @property {string} directory holds dsh's node_modules
 * @property {string} [wheelVersion] the version of deepseek-harness-runtime-bin, if it is installed from PyPI
 */

const INSTALL_ROOT = join(import.meta.dirname, '../.tools/dsh')

/** Newest first. @type {Installation[]} */
export const INSTALLATIONS = [
  { line: '0.2.1', version: '0.2.1-rc.2', wheelVersion: '0.2.1rc2', directory: join(INSTALL_ROOT, '0.2.1rc2') },
  { line: '0.1.5', version: '0.1.5-rc.1', wheelVersion: '0.1.5rc1', directory: join(INSTALL_ROOT, '0.1.5rc1') },
  { line: '0.1.0', version: '0.1.0-rc.8', directory: join(INSTALL_ROOT, '0.1.0rc8') },
]

/** The platform's name in the wheel's file names. */
const WHEEL_PLATFORM = `${{ darwin: 'macos', win32: 'win' }[String(process.platform)] ?? process.platform}-${process.arch}`

/** Whether DeepSeek publishes a wheel for this platform. The Linux wheels require glibc 2.28. */
export function hasWheel() {
  if (!['linux-x64', 'linux-arm64', 'macos-x64', 'macos-arm64', 'win-x64'].includes(WHEEL_PLATFORM)) return false
  if (process.platform !== 'linux') return true
  const { header } = /** @type {any} */ (process.report.getReport())
  const [major, minor] = (header.glibcVersionRuntime ?? '0.0').split('.').map(Number)
  return major > 2 || minor >= 28
}

/** Returns the installation that PROLONG_DSH_VERSION names, by default the newest one for this platform. */
export function getInstallation(line = process.env.PROLONG_DSH_VERSION || (hasWheel() ? '0.2.1' : '0.1.0')) {
  const installation = INSTALLATIONS.find((candidate) => candidate.line === line || candidate.version === line)
  if (installation) return installation
  const lines = INSTALLATIONS.map((candidate) => candidate.line)
  throw new Error(`Unknown PROLONG_DSH_VERSION ${line}; expected ${lines.join(', ')}.`)
}

/** Returns the script that starts dsh on any Node. @param {Installation} installation */
export function getEntryScript({ directory }) {
  return join(directory, 'node_modules/@deepseek-ai/dsh/lib/bin.js')
}

/**
 * Returns the path of the wheel's standalone executable, or of its helper program with `suffix`.
 * @param {string} directory an installation's directory @param {'' | '-rg' | '-spawn-helper'} suffix
 */
export function getExecutable(directory, suffix = '') {
  const name = `deepseek-harness-sdk-runtime-${WHEEL_PLATFORM}${suffix}${process.platform === 'win32' ? '.exe' : ''}`
  return join(directory, 'wheel/deepseek_harness_runtime/runtime', name)
}
