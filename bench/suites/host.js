// What the plugin adds to the real dsh's boot, and to a whole step.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { captureOutput } from '../../scripts/process.js'
import { DshFixture } from '../../testbed/dsh-fixture.js'
import { callTool } from '../../testbed/scripted-model.js'
import { generateText } from '../inputs.js'
import { computeMedian, formatDuration, printRow, runInterleaved } from '../measure.js'

const BOOT_COUNT = 21
/** Two processes of one dsh can differ by more than the plugin adds, so steps are timed in several of each. */
const PROCESS_COUNT = 7
const TURN_COUNT = 7
const STEP_COUNT = 30

await using withPlugin = await DshFixture.create([])
// As the README installs it. With a linked checkout, dsh takes a slower path for every import of every package.
const tarballName = captureOutput('npm', ['pack', '--silent', '--pack-destination', withPlugin.directory])
await withPlugin.runDsh('plugin', '--profile', 'web', 'add', join(withPlugin.directory, tarballName))
await using withStaticPreset = await DshFixture.create([])
await using withoutPlugin = await DshFixture.create([])
const fixtures = [withPlugin, withStaticPreset, withoutPlugin]
mkdirSync(join(withPlugin.home, 'memories'))
for (let note = 0; note < 5; note++) writeFileSync(join(withPlugin.home, 'memories', `${note}.md`), generateText(500))

/** @param {DshFixture} fixture */
const getPresetId = (fixture) => (fixture === withoutPlugin ? 'standard' : 'coding-kit')

/** @param {DshFixture} fixture @param {string} agentPreset */
async function captureRequest(fixture, agentPreset) {
  const web = await fixture.startWeb()
  const [request] = await (await web.createSession({ agentPreset })).sendMessage('Hello.')
  await web.stop()
  return request
}

/** Makes the requests of `withStaticPreset` as large as the plugin's, with constant text and tools. */
async function installStaticPreset() {
  const kit = await captureRequest(withPlugin, 'coding-kit')
  const standard = await captureRequest(withStaticPreset, 'standard')
  const paragraphs = kit.system.split('\n\n').filter((paragraph) => !standard.system.includes(paragraph))
  const tools = kit.tools.filter(({ name }) => !standard.tools.some((tool) => tool.name === name))
  // dsh takes a file inside this package for a second copy of the package.
  const peerPath = join(withStaticPreset.directory, 'static-preset.mjs')
  copyFileSync(new URL('../peers/static-preset.js', import.meta.url), peerPath)
  const row = { id: 'static', name: pathToFileURL(peerPath).href, config: { text: paragraphs.join('\n\n'), tools } }
  withStaticPreset.writePatch('web', [{ insert: [row] }])
}

/**
 * The spread is the 95% confidence interval of the median of the per-round differences.
 * @param {string} metric @param {number[]} samples @param {number[]} baselineSamples @param {string} baselineName
 */
function printOverhead(metric, samples, baselineSamples, baselineName) {
  const differences = samples.map((sample, round) => sample - baselineSamples[round]).toSorted((a, b) => a - b)
  const lowerIndex = Math.floor(differences.length / 2 - 0.98 * Math.sqrt(differences.length))
  const bounds = [differences[lowerIndex], differences[differences.length - 1 - lowerIndex]]
  printRow(
    metric,
    formatDuration(computeMedian(samples)),
    formatDuration(computeMedian(baselineSamples)),
    baselineName,
    `adds ${formatDuration(computeMedian(differences))}`,
    bounds.map(formatDuration).join(' to '),
  )
}

/** @param {string} metric @param {number[][]} samples one array for each of `fixtures` */
function printOverheads(metric, [pluginSamples, staticSamples, baselineSamples]) {
  printOverhead(metric, pluginSamples, baselineSamples, 'dsh without it')
  printOverhead(metric, pluginSamples, staticSamples, 'lower bound: the same preset, prompt and tools as constants')
}

async function measureBoot() {
  const cpuTimes = fixtures.map(() => /** @type {number[]} */ ([]))
  const samplers = fixtures.map((fixture, index) => async (/** @type {number} */ round) => {
    fixture.env = { NODE_OPTIONS: `--import=${new URL('../report-cpu-time.js', import.meta.url)}` }
    const start = performance.now()
    const web = await fixture.startWeb()
    const elapsedMs = performance.now() - start
    await web.stop()
    if (round > 0) cpuTimes[index].push(Number(web.output.match(/cpu-ms=(\S+)/)?.[1]))
    return elapsedMs
  })
  printOverheads('Boot of `dsh web`, elapsed time', await runInterleaved(samplers, BOOT_COUNT))
  printOverheads("Boot of `dsh web`, the main thread's CPU time", cpuTimes)
}

/** The median time from one request to the next. @param {import('../../testbed/web-server.js').WebServer} web */
function createStepSampler(web) {
  const { fixture } = web
  writeFileSync(join(fixture.workspace, 'a.txt'), generateText(2000))
  return async () => {
    /** @type {number[]} */
    const arrivals = []
    function readFile() {
      arrivals.push(performance.now())
      return callTool('read', { file_path: 'a.txt', limit: 100 + arrivals.length })
    }
    const session = await web.createSession({ agentPreset: getPresetId(fixture) })
    await session.sendMessage('Work.', ...Array.from({ length: STEP_COUNT }, () => readFile))
    fixture.model.requests.length = 0
    return computeMedian(arrivals.slice(1).map((arrival, index) => arrival - arrivals[index]))
  }
}

async function measureSteps() {
  const samples = fixtures.map(() => /** @type {number[]} */ ([]))
  for (let processIndex = 0; processIndex < PROCESS_COUNT; processIndex++) {
    const servers = await Promise.all(fixtures.map((fixture) => fixture.startWeb()))
    const processSamples = await runInterleaved(servers.map(createStepSampler), TURN_COUNT)
    for (const [index, turnSamples] of processSamples.entries()) samples[index].push(...turnSamples)
    await Promise.all(servers.map((web) => web.stop()))
  }
  printOverheads('A whole step in `dsh web`', samples)
}

await installStaticPreset()
await measureBoot()
await measureSteps()
