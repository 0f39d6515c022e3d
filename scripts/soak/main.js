// Two dsh processes and the CLI share one home, with random kills and a disk that fills and is freed:
// `npm run soak [-- --minutes N --kills N --keep DIRECTORY]`. It requires Linux, for a private tmpfs and /proc.
import { randomInt } from 'node:crypto'
import { appendFileSync, cpSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { DshFixture } from '../../testbed/dsh-fixture.js'
import { ROOT, exitWithError, runProgram } from '../process.js'
import { CliWorker } from './cli-worker.js'
import { DshWorker, SHARED_NOTE } from './dsh-worker.js'
import { Ledger } from './ledger.js'
import { compareSamples } from './resources.js'
import { verifyFiles, verifyLogs, verifySearch } from './verify.js'

const DISK_SIZE = '512m'
const KILLS_PER_MINUTE = 20
/** dsh takes seconds to restart, so the CLI gets the other kills. */
const DSH_KILL_INTERVAL = 4
const MAX_PRINTED_FAULTS = 30

const { values: options } = parseArgs({
  options: { minutes: { type: 'string', default: '10' }, kills: { type: 'string' }, keep: { type: 'string' } },
})
const durationMs = Number(options.minutes) * 60_000
const killCount = Number(options.kills ?? Math.round(Number(options.minutes) * KILLS_PER_MINUTE))
if (!(durationMs > 0) || !Number.isInteger(killCount) || killCount < 0) {
  exitWithError('--minutes must be a positive number, and --kills a non-negative integer.')
}
if (!process.env.PROLONG_SOAK_NAMESPACE) {
  // Mounting a tmpfs requires no privileges in a new user namespace.
  const command = [process.execPath, ...process.argv.slice(1)]
  runProgram('unshare', ['--user', '--map-root-user', '--mount', ...command], {
    env: { ...process.env, PROLONG_SOAK_NAMESPACE: '1' },
  })
  process.exit(0)
}

/** @param {DshWorker} dsh @param {CliWorker} cli @param {AbortSignal} signal */
async function killRandomly(dsh, cli, signal) {
  // The schedule ends early, so that kills that missed a short command can be repeated.
  const times = Array.from({ length: killCount }, () => randomInt(Math.ceil(durationMs * 0.9))).toSorted(
    (a, b) => a - b,
  )
  for (const [index, time] of times.entries()) {
    await sleep(time - (times[index - 1] ?? 0))
    if (signal.aborted) return
    if (index % DSH_KILL_INTERVAL === 0 && !dsh.ledger.isDiskFull && dsh.killProcess())
      dsh.ledger.countOperation('kill of dsh')
    else cli.pendingKillCount++
  }
}

/** Keeps the disk full for a twentieth of the run. @param {DshWorker} dsh @param {AbortSignal} signal */
async function fillDisk(dsh, signal) {
  const { ledger } = dsh
  await sleep(durationMs * 0.1)
  // A dsh that boots on a full disk leaves an empty lock file of its own, and never starts again.
  while (!dsh.web && !signal.aborted) await sleep(100)
  const fillerPath = join(dsh.fixture.home, 'filler')
  const chunk = Buffer.alloc(1 << 20)
  ledger.diskEpoch++
  try {
    for (;;) appendFileSync(fillerPath, chunk)
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ENOSPC') throw error
  }
  await sleep(durationMs * 0.05)
  rmSync(fillerPath)
  ledger.diskEpoch++
}

await using resources = new AsyncDisposableStack()
const fixture = resources.use(await DshFixture.create([]))
const { home, workspace } = fixture
mkdirSync(home)
runProgram('mount', ['-t', 'tmpfs', '-o', `size=${DISK_SIZE}`, 'tmpfs', home])
resources.defer(() => void runProgram('umount', ['--lazy', home]))
await fixture.runDsh('plugin', '--profile', 'web', 'add', ROOT)
// Inside the checkout, dsh would take this row for a second copy of the plugin.
const probePath = join(fixture.directory, 'probe.mjs')
cpSync(join(import.meta.dirname, 'resources.js'), probePath)
fixture.writePatch('web', [{ insert: [{ id: 'soak-probe', name: probePath }] }])

const ledger = new Ledger()
// Each process has a scripted model of its own. The second is never killed, so that its resources can be measured.
const secondFixture = Object.assign(resources.use(await DshFixture.create([])), { home, workspace })
const [killedDsh, measuredDsh] = [fixture, secondFixture].map((owner) => new DshWorker(owner, ledger))
const cli = new CliWorker(fixture, ledger)
measuredDsh.web = await secondFixture.startWeb()
await (await measuredDsh.web.createSession()).runCommand(`/memory add ${SHARED_NOTE} Shared by every writer.`)

console.log(`Soaking dsh ${fixture.installation.version} for ${options.minutes} minutes, with ${killCount} kills.`)
const signal = AbortSignal.timeout(durationMs)
await Promise.all([
  killedDsh.runTurns(signal),
  measuredDsh.runTurns(signal),
  cli.runCommands(signal),
  killRandomly(killedDsh, cli, signal),
  fillDisk(killedDsh, signal),
])
cli.pendingKillCount = 0
const comparisons = compareSamples(measuredDsh.web?.output ?? '')
await Promise.all([killedDsh.web?.stop(), measuredDsh.web?.stop()])

const web = await fixture.startWeb()
const faults = [...(await Array.fromAsync(verifyLogs(web, ledger)))]
await web.stop()
faults.push(...verifyFiles(home, ledger), ...(await Array.fromAsync(verifySearch(cli, ledger))), ...ledger.faults)
for (const { description, isFlat } of comparisons) {
  console.log(description)
  if (!isFlat) faults.push(`not flat: ${description}`)
}
console.table(Object.fromEntries(ledger.operationCounts))
if (options.keep) cpSync(home, options.keep, { recursive: true, verbatimSymlinks: true })
console.log([...faults.slice(0, MAX_PRINTED_FAULTS), `${faults.length} faults`].join('\n'))
process.exitCode = faults.length > 0 ? 1 : 0
