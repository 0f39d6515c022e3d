// Builds, tests and packs the platform binaries on Linux x64: `npm run release [-- --pack-only | PLATFORM…]`.
// Without arguments, a platform whose prerequisites are missing is skipped. A platform that is named must build.
import { mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { ROOT, exitWithError } from '../process.js'
import { buildForPlatform, findMissingPrerequisite } from './cross-build.js'
import { packTarballs } from './pack.js'
import { testPlatform } from './platform-tests.js'
import { PLATFORMS } from './platforms.js'

const { values, positionals } = parseArgs({ options: { 'pack-only': { type: 'boolean' } }, allowPositionals: true })
const isExplicit = positionals.length > 0 || values['pack-only']
for (const platform of positionals) {
  if (!PLATFORMS.includes(platform)) exitWithError(`Unknown platform ${platform}; expected ${PLATFORMS.join(', ')}.`)
}

const binaryDirectory = join(ROOT, 'dist', 'binaries')
// A full release must not pack an earlier run's binary for a platform that it skips.
if (!isExplicit) rmSync(binaryDirectory, { recursive: true, force: true })
mkdirSync(binaryDirectory, { recursive: true })
const summaryLines = []
for (const platform of isExplicit ? positionals : PLATFORMS) {
  const prerequisite = findMissingPrerequisite(platform)
  if (prerequisite) {
    const message = `${platform}: not built, requires ${prerequisite}`
    if (isExplicit) exitWithError(message)
    summaryLines.push(message)
    continue
  }
  const outputDirectory = join(binaryDirectory, platform)
  buildForPlatform(platform, outputDirectory)
  summaryLines.push(`${platform}: built, ${testPlatform(platform, outputDirectory)}`)
}
const binaryDirectories = readdirSync(binaryDirectory).map((name) => join(binaryDirectory, name))
const tarballs = packTarballs(binaryDirectories, join(ROOT, 'dist', 'packages'))
console.log(['', ...summaryLines, ...tarballs].join('\n'))
