// Builds the addon and the CLI on Linux with the active Rust toolchain, and Zig or MinGW as the linker.
import { existsSync, mkdirSync } from 'node:fs'
import { delimiter, extname, join } from 'node:path'
import { captureOutput, isInstalled, runProgram } from '../process.js'
import { TOOLS_DIRECTORY, replaceBinary, runCachedStep } from '../setup.js'
import { RUST_TARGETS, getAddonName, getExecutableName } from './platforms.js'

const MINGW_COMPILER = 'x86_64-w64-mingw32-gcc'
const ZIG_PACKAGES = ['cargo-zigbuild==0.24.1', 'ziglang==0.17.1']
const MIN_GLIBC_VERSION = '2.17'
const ZIG_DIRECTORY = join(TOOLS_DIRECTORY, 'zig')
const TARGET_DIRECTORY = join(TOOLS_DIRECTORY, 'cross-builds')
const STUB_DIRECTORY = join(TOOLS_DIRECTORY, 'stubs')
export const PIP = join(ZIG_DIRECTORY, 'bin', 'pip')

/** Returns the prerequisite for `platform` that this machine lacks, if any. @param {string} platform */
export function findMissingPrerequisite(platform) {
  const target = RUST_TARGETS[platform]
  const libraryDirectory = captureOutput('rustc', ['--print', 'target-libdir', '--target', target])
  if (!existsSync(libraryDirectory)) return `the standard library (rustup target add ${target})`
  if (target.includes('windows') && !isInstalled(MINGW_COMPILER)) return "Debian's gcc-mingw-w64-x86-64-win32"
  return undefined
}

/** @param {string} platform @param {string} outputDirectory */
export function buildForPlatform(platform, outputDirectory) {
  runCachedStep(`Installing ${ZIG_PACKAGES.join(' and ')}`, ZIG_DIRECTORY, [], () => {
    runProgram('python3', ['-m', 'venv', ZIG_DIRECTORY])
    runProgram(PIP, ['install', '--quiet', ...ZIG_PACKAGES])
  })
  const target = RUST_TARGETS[platform]
  /** @type {NodeJS.ProcessEnv} */
  const env = {
    ...process.env,
    PATH: `${join(ZIG_DIRECTORY, 'bin')}${delimiter}${process.env.PATH}`,
    CARGO_TARGET_DIR: TARGET_DIRECTORY,
  }
  let subcommand = 'zigbuild'
  let targetArgument = target
  let libraryName = 'libdsh_prolong_kit.so'
  if (target.endsWith('linux-gnu')) {
    targetArgument = `${target}.${MIN_GLIBC_VERSION}`
  } else if (target.endsWith('darwin')) {
    env.MACOSX_DEPLOYMENT_TARGET = '11.0'
    libraryName = 'libdsh_prolong_kit.dylib'
  } else if (target.includes('windows')) {
    subcommand = 'build'
    libraryName = 'dsh_prolong_kit.dll'
    // napi-build requires libnode.dll, although Node's symbols are resolved at load time.
    env.LIBNODE_PATH = STUB_DIRECTORY
    mkdirSync(STUB_DIRECTORY, { recursive: true })
    runProgram(MINGW_COMPILER, ['-shared', '-o', join(STUB_DIRECTORY, 'libnode.dll'), '-x', 'c', '/dev/null'])
  }
  const cargoArgs = [subcommand, '--release', '--locked', '--target', targetArgument]
  if (target.endsWith('linux-musl')) {
    // The addon's threads outlive a worker that unloads it, and napi-build passes `nodelete` only for glibc.
    const RUSTFLAGS = '-C target-feature=-crt-static -C link-arg=-Wl,-z,nodelete'
    runProgram('cargo', [...cargoArgs, '--lib'], { env: { ...env, RUSTFLAGS } })
    // Without those flags, the executable is static.
    runProgram('cargo', [...cargoArgs, '--package', 'prolong-cli'], { env })
  } else {
    runProgram('cargo', [...cargoArgs, '--workspace'], { env })
  }

  const buildDirectory = join(TARGET_DIRECTORY, target, 'release')
  const executableName = getExecutableName(platform)
  mkdirSync(outputDirectory, { recursive: true })
  replaceBinary(join(buildDirectory, libraryName), join(outputDirectory, getAddonName(platform)))
  replaceBinary(join(buildDirectory, `prolong${extname(executableName)}`), join(outputDirectory, executableName))
}
