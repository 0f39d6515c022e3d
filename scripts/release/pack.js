// Packs one package for each platform's addon and CLI, and the main package that depends on them all.
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { ROOT, captureOutput, runProgram } from '../process.js'
import { PLATFORMS, getAddonName, getExecutableName } from './platforms.js'

/**
 * Returns the tarball paths in publishing order. napi requires `outputDirectory` to be inside the project.
 * @param {string[]} binaryDirectories each contains one platform's addon and CLI @param {string} outputDirectory
 */
export function packTarballs(binaryDirectories, outputDirectory) {
  rmSync(outputDirectory, { recursive: true, force: true })
  runProgram('napi', ['create-npm-dirs', '--npm-dir', relative(ROOT, outputDirectory)], { stdio: 'pipe' })
  const builtPlatforms = []
  for (const platform of PLATFORMS) {
    const binaryDirectory = binaryDirectories.find((directory) => existsSync(join(directory, getAddonName(platform))))
    if (!binaryDirectory) continue
    fillPlatformPackage(platform, binaryDirectory, join(outputDirectory, platform))
    builtPlatforms.push(platform)
  }

  // The checkout can't list these, as `npm ci` would then need them to be published already.
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
  const optionalDependencies = Object.fromEntries(
    builtPlatforms.map((platform) => [`${manifest.name}-${platform}`, manifest.version]),
  )
  const files = manifest.files.filter((/** @type {string} */ path) => !/^native\/.*\*/.test(path))
  const mainDirectory = join(outputDirectory, 'main')
  mkdirSync(mainDirectory)
  for (const path of [...files, 'README.md', 'LICENSE'])
    cpSync(join(ROOT, path), join(mainDirectory, path), { recursive: true })
  const published = { ...manifest, files, optionalDependencies, scripts: undefined, devDependencies: undefined }
  writeFileSync(join(mainDirectory, 'package.json'), JSON.stringify(published, null, 2))

  const tarballs = []
  for (const name of [...builtPlatforms, 'main']) {
    const args = ['pack', '--silent', join(outputDirectory, name), '--pack-destination', outputDirectory]
    tarballs.push(join(outputDirectory, captureOutput('npm', args)))
  }
  return tarballs
}

/** @param {string} platform @param {string} binaryDirectory @param {string} packageDirectory */
function fillPlatformPackage(platform, binaryDirectory, packageDirectory) {
  const files = [getAddonName(platform), getExecutableName(platform)]
  for (const name of files) cpSync(join(binaryDirectory, name), join(packageDirectory, name))
  // A workflow artifact loses its mode.
  chmodSync(join(packageDirectory, getExecutableName(platform)), 0o755)
  cpSync(join(ROOT, 'LICENSE'), join(packageDirectory, 'LICENSE'))
  const manifestPath = join(packageDirectory, 'package.json')
  const manifest = JSON.parse(readFileSync(manifestPath, 'utf8'))
  writeFileSync(manifestPath, JSON.stringify({ ...manifest, files }, null, 2))
}
