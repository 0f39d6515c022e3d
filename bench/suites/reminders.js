// The handoff and error hints: how often they fire, their size, and what they add to a step.
// With BENCH_HINTS set to a path, each failure of the agent runs is written there with its hint, for labelling.
import { writeFileSync } from 'node:fs'
import { InProcessHost } from '../../testbed/in-process-host.js'
import { appendStep, generateRuns, readDataSet, replayRun } from '../inputs.js'
import { computeMedian, formatDuration, formatSize, measureDuration, printRow } from '../measure.js'

/** @import { Agent } from '../../testbed/in-process-host.js' */

const LOG_MEGABYTES = 400
const SAMPLE_COUNT = 41
/** The rules were written from the runs of these repositories. */
const TUNING_REPOSITORIES = ['django', 'astropy', 'pydata', 'pylint-dev', 'psf', 'mwaskom']

/** @param {Agent} agent @param {string} kind the first word of a notice's summary @returns {Promise<string | undefined>} */
async function readNotice(agent, kind) {
  const messages = await agent.proposeStep()
  for (const message of messages) agent.session.append('user/message', message, { surfaceOp: 'append' })
  return messages.find(({ source }) => source.summary.startsWith(kind))?.content[0].text
}

/** @param {InProcessHost} host */
async function startAgent(host) {
  const agent = await host.createAgent()
  agent.session.append('turn/start', { turn: ++agent.turnCount })
  agent.appendUserMessage('Continue.')
  await agent.assemblePrompt()
  await agent.flush()
  return agent
}

/** Replays the runs in order, with one project for each repository. @param {any[]} runs */
async function replayForHints(runs) {
  const records = []
  const handoffSizes = []
  for (const [repository, repositoryRuns] of Map.groupBy(runs, ({ id }) => id.split('__')[0])) {
    await using host = await InProcessHost.start()
    for (const { id, steps } of repositoryRuns) {
      const agent = await startAgent(host)
      const handoff = await readNotice(agent, 'Handoff')
      if (handoff) handoffSizes.push(Buffer.byteLength(handoff))
      for (const [index, step] of steps.entries()) {
        appendStep(agent, step)
        const hint = await readNotice(agent, 'Hint')
        const isHeldOut = !TUNING_REPOSITORIES.includes(repository)
        if (hint || Number(step.exit)) records.push({ id, index, isHeldOut, hint })
      }
      agent.session.append('turn/end', { turn: agent.turnCount, reason: { kind: 'completed' } })
      await agent.dispose()
    }
  }
  if (process.env.BENCH_HINTS) writeFileSync(process.env.BENCH_HINTS, JSON.stringify(records))
  for (const [isHeldOut, failures] of Map.groupBy(records, (record) => record.isHeldOut)) {
    const hintCount = failures.filter(({ hint }) => hint).length
    printRow(`Hints, ${isHeldOut ? 'held-out' : 'tuning'} repositories`, `${hintCount} for ${failures.length} failures`)
  }
  const hintSizes = records.flatMap(({ hint }) => (hint ? [Buffer.byteLength(hint)] : []))
  for (const [name, sizes] of Object.entries({ Handoff: handoffSizes, Hint: hintSizes }))
    printRow(
      `${name} size, median and maximum`,
      `${formatSize(computeMedian(sizes))}, ${formatSize(Math.max(...sizes))}`,
    )
}

/** @param {number} index */
const createFailure = (index) =>
  `error: the schema table_${index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[+digit])} is not generated`

/** @param {InProcessHost} host */
async function fillProject(host) {
  const runs = generateRuns(100, 40)
  for (let bytes = 0, index = 0; bytes < LOG_MEGABYTES * 2 ** 20; index++) {
    const run = runs[index % runs.length]
    await replayRun(host, run)
    bytes += JSON.stringify(run).length
  }
  const agent = await startAgent(host)
  for (let index = 0; index < SAMPLE_COUNT; index++) {
    agent.appendShellCall('make', createFailure(index), 2)
    agent.appendShellCall('./generate', '')
    agent.appendShellCall('make', '')
  }
  await agent.dispose()
  await host.stop()
}

/** @param {Agent} agent @param {string} output @param {number} exitCode */
async function measureStep(agent, output, exitCode) {
  agent.appendShellCall('make', output, exitCode)
  await agent.flush()
  return measureDuration(async () => {
    if (!!(await readNotice(agent, 'Hint')) !== (exitCode !== 0))
      throw new Error(`Unexpected hint result for: ${output}`)
  })
}

async function measureLookups() {
  await using writer = await InProcessHost.start({ kit: false })
  await fillProject(writer)
  const [withHints, withoutHints] = await Promise.all(
    [true, false].map((errorHints) => InProcessHost.start({ directory: writer.directory, kit: { errorHints } })),
  )
  const agent = await startAgent(withHints)
  const label = `${LOG_MEGABYTES} MB of logs`
  printRow(
    `Handoff in a new process, ${label}`,
    formatDuration(await measureDuration(() => readNotice(agent, 'Handoff'))),
  )
  printRow(`First hint in a new process, ${label}`, formatDuration(await measureStep(agent, createFailure(0), 2)))

  // A search returns when the background indexing has finished.
  await agent.executeTool('recall', { query: 'schema' })
  const baselineAgent = await startAgent(withoutHints)
  await readNotice(baselineAgent, 'Handoff')
  const samples = []
  for (let index = 1; index < SAMPLE_COUNT; index++) {
    const baseline = await measureStep(baselineAgent, 'built', 0)
    samples.push([
      (await measureStep(agent, 'built', 0)) - baseline,
      (await measureStep(agent, createFailure(index), 2)) - baseline,
    ])
  }
  for (const [index, name] of ['that succeeds', 'that gets a hint'].entries())
    printRow(`Added to a step ${name}, ${label}`, formatDuration(computeMedian(samples.map((sample) => sample[index]))))
  await Promise.all([withHints.stop(), withoutHints.stop()])
}

const agentRuns = readDataSet('agent-runs')
if (agentRuns) await replayForHints(agentRuns)
if (!process.env.BENCH_HINTS) await measureLookups()
