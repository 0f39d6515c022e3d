// Facts about the running dsh. The files in this directory test for features, never for version numbers.
import { readFileSync, realpathSync } from 'node:fs'
import { findPackageJSON } from 'node:module'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'

export const PACKAGE_NAME = 'dsh-prolong-kit'

/** @param {import('./types.js').Context} ctx @returns {string} */
export function getDshHome(ctx) {
  return ctx.get('dshHomePath')?.() ?? resolve(process.env.DSH_HOME?.trim() || join(homedir(), '.dsh'))
}

/** For the status report only. @returns {string | undefined} */
export function readDshVersion() {
  try {
    const manifestPath = findPackageJSON(pathToFileURL(realpathSync(process.argv[1])))
    const { name, version } = JSON.parse(readFileSync(manifestPath ?? '', 'utf8'))
    return name === '@deepseek-ai/dsh' ? version : undefined
  } catch {
    return undefined
  }
}
