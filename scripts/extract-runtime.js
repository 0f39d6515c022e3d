// A dsh row that runs inside the standalone executable, and copies its embedded packages to `outputDirectory`.
// The executable's virtual file system does not support fs.cp.
import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** @param {string} source @param {string} target */
function copyDirectory(source, target) {
  mkdirSync(target, { recursive: true })
  for (const name of readdirSync(source)) {
    const path = join(source, name)
    if (statSync(path).isDirectory()) copyDirectory(path, join(target, name))
    // File modes are not embedded, and some of the files are programs.
    else writeFileSync(join(target, name), readFileSync(path), { mode: 0o755 })
  }
}

/** @param {unknown} _ctx @param {{ outputDirectory: string }} config */
export function apply(_ctx, { outputDirectory }) {
  try {
    copyDirectory(dirname(process.argv[1]), outputDirectory)
  } catch (error) {
    // dsh would report a failed row as a warning, and keep running.
    console.error(error)
    process.exit(1)
  }
  process.exit(0)
}
