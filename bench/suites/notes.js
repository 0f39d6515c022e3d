// The memory tool beside Anthropic's reference, both called through dsh's tool runtime.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { BetaLocalFilesystemMemoryTool } from '@anthropic-ai/sdk/tools/memory/node'
import { InProcessHost } from '../../testbed/in-process-host.js'
import { generateChineseText, generateText } from '../inputs.js'
import { createMedianSampler, measureLowerBound, printComparison, runInterleaved } from '../measure.js'
import { createSystemCallTool } from '../peers/system-calls.js'

const PEER = 'Anthropic SDK'
const CALL_COUNT = 20
const USUAL_SIZE = '2 KB'
await using host = await InProcessHost.start()
const reference = /** @type {any} */ (await BetaLocalFilesystemMemoryTool.init(join(host.directory, 'peer')))
host.addTool('peer', (args) => reference[args.command](args))
host.addTool('system_calls', createSystemCallTool(join(host.directory, 'system-calls')))
const agent = await host.createAgent()

/** @param {string} tool @param {object} args */
async function runTool(tool, args) {
  const { isError, content } = await agent.executeTool(tool, args)
  assert(!isError, content[0].text)
}

/** @param {string} metric @param {(callIndex: number) => object} createArgs */
async function compareCommand(metric, createArgs) {
  const hasLowerBound = metric.endsWith(`, ${USUAL_SIZE}`)
  const tools = hasLowerBound ? ['memory', 'peer', 'system_calls'] : ['memory', 'peer']
  const [plugin, peer, lowerBound] = await runInterleaved(
    tools.map((tool) => createMedianSampler(CALL_COUNT, (callIndex) => runTool(tool, createArgs(callIndex)))),
  )
  printComparison(metric, PEER, [plugin, peer])
  if (lowerBound) printComparison(`Lower bound: ${metric}, as bare system calls`, PEER, [lowerBound, peer])
}

for (const [name, text, directory] of [
  ['200 B', generateText(200), 'small'],
  [USUAL_SIZE, generateText(2000), 'usual'],
  ['20 KB of Chinese, 8 directories deep', generateChineseText(20_000), 'a/b/c/d/e/f/g/h'],
]) {
  const getPath = (/** @type {number | string} */ note) => `/memories/repo/${directory}/${note}.md`
  await compareCommand(`create, ${name}`, (note) => ({
    command: 'create',
    path: getPath(note),
    file_text: `${text}\nOLD\n`,
  }))
  await compareCommand(`view, ${name}`, (note) => ({ command: 'view', path: getPath(note) }))
  await compareCommand(`str_replace, ${name}`, (note) => ({
    command: 'str_replace',
    path: getPath(note),
    old_str: 'OLD',
    new_str: 'NEW',
  }))
  await compareCommand(`insert, ${name}`, (note) => ({
    command: 'insert',
    path: getPath(note),
    insert_line: 1,
    insert_text: 'more\n',
  }))
  await compareCommand(`rename, ${name}`, (note) => ({
    command: 'rename',
    old_path: getPath(note),
    new_path: getPath(`${note}b`),
  }))
  await compareCommand(`delete, ${name}`, (note) => ({ command: 'delete', path: getPath(`${note}b`) }))
}

for (let note = 0; note < 200; note++) {
  for (const tool of ['memory', 'peer'])
    await runTool(tool, { command: 'create', path: `/memories/repo/all/${note}.md`, file_text: generateText(200) })
}
await compareCommand('Listing of 200 notes', () => ({ command: 'view', path: '/memories/repo/all' }))

host.addTool('idle', () => 'Done.')
await measureLowerBound(
  "dsh's call of a tool that does nothing",
  createMedianSampler(CALL_COUNT, () => runTool('idle', {})),
)
