// Opens dsh's web UI with the plugin, in a separate dsh home that persists between runs.
import { join } from 'node:path'
import { getEntryScript, getInstallation } from '../testbed/installations.js'
import { ROOT, runProgram } from './process.js'
import { TOOLS_DIRECTORY } from './setup.js'

const entryScript = getEntryScript(getInstallation())
const home = join(TOOLS_DIRECTORY, 'home')
const options = { env: { ...process.env, DSH_HOME: home }, cwd: process.env.INIT_CWD ?? ROOT }

runProgram('node', [entryScript, 'plugin', '--profile', 'web', 'add', ROOT], options)
console.log(`\nThis dsh keeps its sessions and notes in ${home}.`)
if (!process.env.DEEPSEEK_API_KEY) console.log('Set DEEPSEEK_API_KEY, or enter your key in the UI.')
runProgram('node', [entryScript, 'web', ...process.argv.slice(2)], options)
