// The benchmark's inputs: generated from a seed, or the real runs in the directory that `--data` names.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'

/** @import { Agent, InProcessHost } from '../testbed/in-process-host.js' */
/** @typedef {{ thought: string, command: string, exit: number | string, output: string }} Step */
/** @typedef {{ title: string, steps: Step[] }} Run */

export const CLI_PATH = join(import.meta.dirname, `../native/prolong-${process.platform}-${process.arch}`)

let seed = 1
const nextRandom = () => (seed = (seed * 48271) % 2147483647) / 2147483647
/** Returns an integer below `limit`, with small values most frequent, like word ranks. @param {number} limit */
const sampleLogUniform = (limit) => Math.floor(limit ** nextRandom()) - 1
const SYLLABLES = 'ba ce di fo gu ha je ki lo mu na pe qui ro su ta ve wi xo zu'.split(' ')

/** @param {number} rank */
const formatWord = (rank) => Array.from(rank.toString(20), (digit) => SYLLABLES[parseInt(digit, 20)]).join('')

/** @param {number} bytes @param {() => string} generateChunk */
function generateToSize(bytes, generateChunk) {
  const chunks = []
  let byteCount = 0
  while (byteCount < bytes) {
    const chunk = generateChunk()
    chunks.push(chunk)
    byteCount += Buffer.byteLength(chunk)
  }
  return chunks.join('')
}

/** Lines of words and identifiers. @param {number} bytes */
export const generateText = (bytes) =>
  generateToSize(bytes, () => formatWord(sampleLogUniform(50_000)) + '     _._,\n'[Math.floor(nextRandom() * 10)])
/** @param {number} bytes */
export const generateChineseText = (bytes) =>
  generateToSize(
    bytes,
    () => String.fromCodePoint(0x4e00 + sampleLogUniform(3000)) + (nextRandom() < 0.04 ? '。\n' : ''),
  )

/** @param {number} runCount @param {number} stepCount @param {() => string} generateOutput @returns {Run[]} */
export function generateRuns(runCount, stepCount, generateOutput = () => generateText(100 + sampleLogUniform(10_000))) {
  const generateStep = () => ({
    thought: generateText(150),
    command: generateText(60),
    exit: nextRandom() < 0.1 ? 1 : 0,
    output: generateOutput(),
  })
  return Array.from({ length: runCount }, () => ({
    title: generateOutput().slice(0, 50),
    steps: Array.from({ length: stepCount }, generateStep),
  }))
}

/** @param {string} name @returns {any[] | undefined} */
export function readDataSet(name) {
  if (!process.env.BENCH_DATA) return undefined
  const compressed = readFileSync(join(process.env.BENCH_DATA, `${name}.jsonl.gz`))
  const lines = gunzipSync(compressed).toString().trim().split('\n')
  return lines.map((line) => JSON.parse(line))
}

/** @returns {{ name: string, runs: Run[], isReal: boolean }} */
export function loadAgentRuns() {
  const realRuns = readDataSet('agent-runs')
  return {
    name: realRuns ? 'agent runs' : 'synthetic runs',
    runs: realRuns ?? generateRuns(250, 40),
    isReal: !!realRuns,
  }
}

/** @param {Agent} agent @param {Step} step */
export function appendStep(agent, { thought, command, output, exit }) {
  agent.session.append('step/start', { turn: agent.turnCount, step: 1 })
  agent.appendAssistantMessage(thought)
  agent.appendShellCall(command, output, Number(exit) || 0)
}

/** Replays a run as a new session, without its title. @param {InProcessHost} host @param {Run} run */
export async function replayRun(host, { steps }) {
  const agent = await host.createAgent()
  agent.session.append('turn/start', { turn: ++agent.turnCount })
  for (const step of steps) appendStep(agent, step)
  agent.session.append('turn/end', { turn: agent.turnCount, reason: { kind: 'completed' } })
  await agent.dispose()
  return agent
}
