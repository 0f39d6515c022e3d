// What logging costs the event loop, and how fast events reach the disk.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { InProcessHost } from '../../testbed/in-process-host.js'
import { appendStep, generateChineseText, generateRuns, generateText, loadAgentRuns, replayRun } from '../inputs.js'
import { compareWithBaseline, measureDuration, measureLowerBound, printRow } from '../measure.js'
import { logSynchronously, logThroughQueue } from '../peers/js-log.js'

/** @import { Step } from '../inputs.js' */

const { name, runs, isReal } = loadAgentRuns()
const NO_PLUGIN = /** @type {const} */ ({ log: false, kit: false })
/** @type {[string, Step[]][]} */
const INPUTS = [
  [name, runs.flatMap(({ steps }) => steps)],
  ['tiny events', Array.from({ length: 5000 }, () => ({ thought: 'Next.', command: 'ls', exit: 0, output: 'ok' }))],
  ['20 KB of Chinese each', generateRuns(1, 300, () => generateChineseText(20_000))[0].steps],
  ['one line of 1 MB each', generateRuns(1, 10, () => generateText(1e6).replaceAll('\n', ' '))[0].steps],
]

/** A session whose log is open and up to date. @param {InProcessHost} host */
async function createLoggingAgent(host) {
  const agent = await host.createAgent()
  agent.session.append('turn/start', { turn: ++agent.turnCount })
  await agent.flush()
  return agent
}

/**
 * The mean time that dsh's dispatch of an event spends in the listeners.
 * @param {InProcessHost} host @param {Step[]} steps
 */
async function measureEventLoopTime(host, steps) {
  const agent = await createLoggingAgent(host)
  let totalMs = 0
  let startTime = 0
  const listeners = [
    host.ctx.on('session/event', () => void (startTime = performance.now()), { prepend: true }),
    host.ctx.on('session/event', () => void (totalMs += performance.now() - startTime)),
  ]
  for (const step of steps) {
    appendStep(agent, step)
    await agent.flush()
  }
  for (const removeListener of listeners) removeListener()
  await agent.dispose()
  return totalMs / steps.length / 3
}

/**
 * The events are created beforehand, which excludes dsh's cost of creating them.
 * @param {InProcessHost} host @param {readonly any[]} events
 */
async function measureTimeToDisk(host, events) {
  const agent = await createLoggingAgent(host)
  const elapsedMs = await measureDuration(async () => {
    for (const [index, event] of events.entries()) {
      host.ctx.emit('session/event', agent.session, event)
      if (index % 3000 === 0) await agent.flush()
    }
    await agent.flush()
  })
  await agent.dispose()
  return elapsedMs / events.length
}

for (const [input, steps] of INPUTS) {
  await using plugin = await InProcessHost.start()
  await using synchronous = await InProcessHost.start(NO_PLUGIN)
  await using queued = await InProcessHost.start(NO_PLUGIN)
  await using recorder = await InProcessHost.start(NO_PLUGIN)
  logSynchronously(synchronous.ctx, join(synchronous.directory, 'log.txt'))
  await using resources = new AsyncDisposableStack()
  resources.use(await logThroughQueue(queued.ctx, join(queued.directory, 'log.txt')))
  const { events } = await replayRun(recorder, { title: '', steps })
  await compareWithBaseline(
    `Event-loop time for an event, ${input}`,
    '`appendFileSync`',
    () => measureEventLoopTime(plugin, steps),
    () => measureEventLoopTime(synchronous, steps),
    5,
  )
  await compareWithBaseline(
    `Time to disk for an event, redacted, ${input}`,
    'JS queue',
    () => measureTimeToDisk(plugin, events.slice(1)),
    () => measureTimeToDisk(queued, events.slice(1)),
    5,
  )
  if (isReal && input === name) {
    const agent = await replayRun(plugin, { title: '', steps })
    const log = readFileSync(agent.env.DSH_PROLONG_LOG, 'utf8')
    printRow(`Redactions in the ${name}`, String(log.split('[REDACTED ').length - 1))
  }
  if (input === name) {
    recorder.ctx.on('session/event', () => {})
    await measureLowerBound('event-loop time for an event, with an empty listener', () =>
      measureEventLoopTime(recorder, steps),
    )
    await measureLowerBound("time to disk, as dsh's dispatch to that listener", () =>
      measureTimeToDisk(recorder, events),
    )
  }
}
