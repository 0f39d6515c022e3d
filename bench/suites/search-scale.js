// Search over 400 MB and 1 GB of logs, which are copies of the agent runs. Each probe runs in a new process.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { InProcessHost } from '../../testbed/in-process-host.js'
import { loadAgentRuns } from '../inputs.js'
import {
  compareWithBaseline,
  computeMedian,
  formatDuration,
  formatSize,
  measureDuration,
  printRow,
} from '../measure.js'
import {
  HAS_RIPGREP,
  callRecall,
  copySessions,
  populateProject,
  readFileSizes,
  runRipgrep,
  sumValues,
} from '../search-support.js'

/** @import { Agent } from '../../testbed/in-process-host.js' */

const SIZES = { '400 MB': 400e6, '1 GB': 1e9 }
/** Longer than the time for which an unused index stays in memory. */
const IDLE_WAIT_MS = 66_000

/**
 * Returns the duration of each call, and the resident memory that the calls added at its peak and after `idleWaitMs`.
 * @param {{ directory: string, calls: object[], idleWaitMs?: number }} probe
 */
async function executeProbe({ directory, calls, idleWaitMs = 0 }) {
  const host = await InProcessHost.start({ directory })
  const agent = await host.createAgent()
  await agent.runTurn('Start')
  const initialRss = process.memoryUsage.rss()
  let peakRss = initialRss
  const recordRss = () => (peakRss = Math.max(peakRss, process.memoryUsage.rss()))
  const sampler = setInterval(recordRss, 5)
  const durations = []
  for (const args of calls) {
    durations.push(await measureDuration(() => callRecall(agent, args)))
    recordRss()
  }
  clearInterval(sampler)
  await setTimeout(idleWaitMs)
  const idleBytes = process.memoryUsage.rss() - initialRss
  await host.stop()
  return { durations, peakBytes: peakRss - initialRss, idleBytes }
}

/** @param {Parameters<typeof executeProbe>[0]} probe @returns {Awaited<ReturnType<typeof executeProbe>>} */
function runProbe(probe) {
  const args = ['--no-warnings', import.meta.filename, JSON.stringify(probe)]
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }))
}

/** @param {string} size @param {string} directory @param {string} logRoot @param {string[]} queries */
async function benchmarkSize(size, directory, logRoot, queries) {
  const indexDirectory = join(logRoot, '../index')
  const calls = queries.map((query) => ({ query }))
  rmSync(indexDirectory, { recursive: true, force: true })
  const listing = runProbe({ directory, calls: [{}] })
  printRow(`The first listing of sessions, with no index, ${size}`, formatDuration(listing.durations[0]))
  const build = runProbe({ directory, calls: calls.slice(0, 1) })
  printRow(
    `The first search, which builds the whole index, ${size}: time, and memory added`,
    `${formatDuration(build.durations[0])}, ${formatSize(build.peakBytes)}`,
  )
  const indexBytes = sumValues(readFileSizes(indexDirectory).values())
  const logBytes = sumValues(readFileSizes(logRoot).values())
  const indexShare = `${Math.round((100 * indexBytes) / logBytes)}%`
  printRow(`Index size, ${size}`, formatSize(indexBytes), formatSize(logBytes), 'the logs', indexShare)

  const restartMetric = `The first query after a restart, ${size}`
  if (HAS_RIPGREP) {
    await compareWithBaseline(
      restartMetric,
      '`rg --count`',
      async (round) => runProbe({ directory, calls: [calls[round]] }).durations[0],
      (round) => measureDuration(() => runRipgrep(queries[round], logRoot)),
    )
  } else {
    printRow(restartMetric, 'not run: needs ripgrep')
  }
  const { durations, peakBytes, idleBytes } = runProbe({ directory, calls, idleWaitMs: IDLE_WAIT_MS })
  printRow(`Median query, ${size}`, formatDuration(computeMedian(durations)))
  printRow(
    `Memory added by ${calls.length} queries, ${size}: at its peak, and a minute later`,
    `${formatSize(peakBytes)}, ${formatSize(idleBytes)}`,
  )
}

/** @param {Agent} agent @param {string} sessionId @param {string} query */
async function benchmarkForget(agent, sessionId, query) {
  const indexDirectory = join(agent.env.DSH_PROLONG_DIR, '../index')
  await callRecall(agent, { query })
  const earlierSizes = readFileSizes(indexDirectory)
  const elapsedMs = await measureDuration(async () => {
    assert.doesNotMatch(await agent.runCommand(`/prolong forget ${sessionId}`), /^Error/)
    await callRecall(agent, { query })
  })
  const laterSizes = readFileSizes(indexDirectory)
  const removedBytes = sumValues(earlierSizes.entries().map(([path, bytes]) => (laterSizes.has(path) ? 0 : bytes)))
  printRow(
    'Forgetting one session and searching again, 1 GB: time, and index rewritten',
    `${formatDuration(elapsedMs)}, ${formatSize(removedBytes)}`,
    formatSize(sumValues(earlierSizes.values())),
    'the whole index',
  )
}

async function benchmarkScale() {
  const { runs } = loadAgentRuns()
  const queries = runs.slice(0, 100).map(({ title }) => title)
  await using host = await InProcessHost.start()
  const { agent, sessionIds } = await populateProject(host, runs)
  await agent.runTurn('Start')
  const logRoot = agent.env.DSH_PROLONG_DIR
  const bytesPerCopy = sumValues(readFileSizes(logRoot).values())
  // The first restart starts a one-time redaction pass over existing logs, which is not what is measured.
  runProbe({ directory: host.directory, calls: [], idleWaitMs: 5_000 })
  let copyCount = 1
  for (const [size, bytes] of Object.entries(SIZES)) {
    const endCopy = Math.round(bytes / bytesPerCopy)
    copySessions(logRoot, sessionIds, copyCount, endCopy)
    copyCount = endCopy
    await benchmarkSize(size, host.directory, logRoot, queries)
  }
  await benchmarkForget(agent, sessionIds[0], queries[0])
}

if (process.argv[2]) console.log(JSON.stringify(await executeProbe(JSON.parse(process.argv[2]))))
else await benchmarkScale()
