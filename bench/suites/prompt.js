// The time that notes add to a step, including the detection of external edits: assembling, rendering and `agent/pre-
// step`.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { performance } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { InProcessHost } from '../../testbed/in-process-host.js'
import { generateText } from '../inputs.js'
import { createMedianSampler, printComparison, runInterleaved } from '../measure.js'
import * as reread from '../peers/reread.js'

/** The mean time that the event loop is busy with `action`. @type {typeof createMedianSampler} */
const createEventLoopSampler = (callCount, action) => async () => {
  const start = performance.eventLoopUtilization()
  for (let index = 0; index < callCount; index++) await action(index)
  return performance.eventLoopUtilization(start).active / callCount
}

for (const noteCount of [5, 50, 500]) {
  await using plugin = await InProcessHost.start({ log: false })
  await using peer = await InProcessHost.start({ log: false, kit: false })
  await using bare = await InProcessHost.start({ log: false, kit: false })
  const directory = join(plugin.home, 'memories')
  mkdirSync(directory, { recursive: true })
  for (let note = 0; note < noteCount; note++) writeFileSync(join(directory, `${note}.md`), generateText(500))
  await peer.ctx.plugin(reread, { directory })
  await sleep(50)

  const agents = await Promise.all([plugin, peer, bare].map((host) => host.createAgent()))
  // All hosts get the same static prompt and tool schemas, so that dsh's cost for those cancels out.
  const { sections, tools } = await agents[0].assemblePrompt()
  for (const { services } of [peer, bare]) {
    for (const section of sections.filter((/** @type {any} */ { name }) => name === 'prolong:policies'))
      services.systemPrompt.section({ ...section, order: 1 })
    for (const { name } of tools) services.tools.register(plugin.services.tools.get(name, agents[0]))
  }
  const steps = agents.map((agent) => () => agent.renderPrompt().then(() => agent.proposeStep()))
  for (const [clock, createSampler] of Object.entries({
    elapsed: createMedianSampler,
    'event-loop': createEventLoopSampler,
  })) {
    const samples = await runInterleaved(steps.map((step) => createSampler(300, step)))
    const overheads = samples.map((hostSamples) => hostSamples.map((sample, round) => sample - samples[2][round]))
    printComparison(`Prompt providers, ${clock} time a step, ${noteCount} notes`, '`node:fs` re-read', overheads)
  }
}
