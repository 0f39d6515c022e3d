// Resuming and opening a long session, each compared with itself at a tenth of the size.
import assert from 'node:assert/strict'
import { InProcessHost } from '../../testbed/in-process-host.js'
import { generateRuns, generateText, replayRun } from '../inputs.js'
import { compareWithBaseline, createMedianSampler, measureDuration } from '../measure.js'

const PEER = 'a tenth of the size'
await using hosts = new AsyncDisposableStack()
const output = generateText(100_000)

/** From a resumed session's first event until it is on disk. @param {number} megabytes */
async function createResumeSampler(megabytes) {
  const host = hosts.use(await InProcessHost.start())
  let agent = await replayRun(host, generateRuns(1, 1000, () => output.slice(0, megabytes * 1000))[0])
  return async () => {
    agent = await host.resumeAgent(agent)
    const elapsedMs = await measureDuration(() => agent.runTurn('Go on.'))
    await agent.dispose()
    return elapsedMs
  }
}
const largeLog = await createResumeSampler(100)
const smallLog = await createResumeSampler(10)
await compareWithBaseline('Resuming a session with a 100 MB log', PEER, largeLog, smallLog, 11)

/** Opens the transcript at another line each time, as a search hit does. @param {number} megabytes */
async function createTranscriptSampler(megabytes) {
  const host = hosts.use(await InProcessHost.start())
  const { id } = await replayRun(host, generateRuns(1, 10 * megabytes, () => output)[0])
  await host.provideConnection()
  const { lineCount } = (await host.callPage({ call: 'digest', id })).value
  let sampleCount = 0
  return createMedianSampler(5, async () => {
    const anchor = { around: Math.ceil((lineCount * (1 + (sampleCount++ % 7))) / 8) }
    assert((await host.callPage({ call: 'transcript', id, anchor })).value.entries.length > 0)
  })
}
const transcripts = [await createTranscriptSampler(100), await createTranscriptSampler(10)]
await compareWithBaseline('Page: opening a 100 MB log at a line', PEER, transcripts[0], transcripts[1])
