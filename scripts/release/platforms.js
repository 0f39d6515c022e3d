/**
 * Maps a platform's package suffix to the Rust target that builds it on Linux.
 * @type {Record<string, string>}
 */
export const RUST_TARGETS = {
  'linux-x64-gnu': 'x86_64-unknown-linux-gnu',
  'linux-arm64-gnu': 'aarch64-unknown-linux-gnu',
  'linux-x64-musl': 'x86_64-unknown-linux-musl',
  'linux-arm64-musl': 'aarch64-unknown-linux-musl',
  'darwin-arm64': 'aarch64-apple-darwin',
  'darwin-x64': 'x86_64-apple-darwin',
  // MSVC's linker needs Windows. A MinGW build imports only system libraries, so the same Node loads it.
  'win32-x64-msvc': 'x86_64-pc-windows-gnu',
}

export const PLATFORMS = Object.keys(RUST_TARGETS)

/** @param {string} platform */
export const getAddonName = (platform) => `prolong.${platform}.node`

/** The name under which bin/prolong.js finds the CLI. It omits the C library. @param {string} platform */
export function getExecutableName(platform) {
  const [os, architecture] = platform.split('-')
  return `prolong-${os}-${architecture}${os === 'win32' ? '.exe' : ''}`
}
