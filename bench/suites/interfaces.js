// Each operation through each interface that has it, in a small, a usual and a ten-times project.
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { InProcessHost } from '../../testbed/in-process-host.js'
import { CLI_PATH, generateRuns, generateText, replayRun } from '../inputs.js'
import { computeMedian, formatDuration, measureDuration } from '../measure.js'

/** Each project has twice as many notes. */
const SESSION_COUNTS = [10, 100, 1000]
const SAMPLE_COUNT = 5
const NOTE_PATH = '/memories/repo/0.md'

/** @typedef {Awaited<ReturnType<typeof createProject>>} Project */
/**
 * @typedef {object} Sample what one call acts on
 * @property {string} id a session @property {string} query @property {string} line a text that no note has
 */
/** @typedef {(project: Project, sample: Sample) => Promise<unknown>} Operation */

/** @param {string} tool @param {(sample: Sample) => object} getArguments @returns {Record<string, Operation>} */
const callByToolAndMcp = (tool, getArguments) => ({
  tool: (project, sample) => project.callTool(tool, getArguments(sample)),
  MCP: (project, sample) => project.callMcp(tool, getArguments(sample)),
})

/** In the order of execution. @type {Record<string, Record<string, Operation>>} */
const OPERATIONS = {
  Search: {
    ...callByToolAndMcp('recall', ({ query }) => ({ query })),
    command: ({ runCommand }, { query }) => runCommand(`/prolong search ${query}`),
    page: ({ callPage }, { query }) => callPage({ call: 'search', query }),
    CLI: ({ runCli }, { query }) => runCli('search', query),
  },
  'List sessions': {
    ...callByToolAndMcp('recall', () => ({})),
    command: ({ runCommand }) => runCommand('/prolong sessions'),
    page: ({ callPage }) => callPage({ call: 'sessions', limit: 30 }),
    CLI: ({ runCli }) => runCli('sessions'),
  },
  'Open a session': {
    ...callByToolAndMcp('recall', ({ id }) => ({ session: id })),
    page: ({ callPage }, { id }) => callPage({ call: 'transcript', id, anchor: { around: 1 } }),
    CLI: ({ runCli }, { id }) => runCli('show', id),
  },
  'List notes': {
    ...callByToolAndMcp('memory', () => ({ command: 'view', path: '/memories' })),
    command: ({ runCommand }) => runCommand('/memory'),
    page: ({ callPage }) => callPage({ call: 'notes' }),
    CLI: ({ runCli }) => runCli('notes'),
  },
  'List session notes': { page: ({ callPage }) => callPage({ call: 'sessionNotes', limit: 3 }) },
  'Read a note': {
    ...callByToolAndMcp('memory', () => ({ command: 'view', path: NOTE_PATH })),
    command: ({ runCommand }) => runCommand(`/memory show ${NOTE_PATH}`),
    page: ({ callPage }) => callPage({ call: 'inspect', path: NOTE_PATH }),
    CLI: ({ runCli }) => runCli('notes', 'show', NOTE_PATH),
  },
  'Write a note': {
    ...callByToolAndMcp('memory', ({ line }) => ({
      command: 'insert',
      path: NOTE_PATH,
      insert_line: 0,
      insert_text: line,
    })),
    command: ({ runCommand }, { line }) => runCommand(`/memory add repo/1.md ${line}`),
    page: ({ callPage }, { line }) => callPage({ call: 'save', path: '/memories/repo', name: line, text: line }),
    CLI: ({ runCli }, { line }) => runCli('notes', 'add', 'repo/2.md', line),
  },
  Undo: { command: ({ runCommand }) => runCommand('/memory undo'), CLI: ({ runCli }) => runCli('notes', 'undo') },
  History: {
    command: ({ runCommand }) => runCommand('/memory history'),
    page: ({ callPage }) => callPage({ call: 'history', skip: 0 }),
    CLI: ({ runCli }) => runCli('notes', 'history'),
  },
  'Preview the prompt': { page: ({ callPage }) => callPage({ call: 'prompt' }) },
  Status: { command: ({ runCommand }) => runCommand('/prolong status'), CLI: ({ runCli }) => runCli('status') },
  Export: { CLI: ({ runCli, directory }, { line }) => runCli('export', join(directory, `${line}.tar.gz`)) },
  Redact: {
    command: ({ runCommand }, { line }) => runCommand(`/prolong redact ${line}`),
    page: ({ callPage }, { line }) => callPage({ call: 'redact', text: line, isConfirmed: true }),
    CLI: ({ runCli }, { line }) => runCli('redact', line),
  },
  'Forget a session': { command: ({ runCommand }, { id }) => runCommand(`/prolong forget ${id}`) },
}

/** @param {AsyncDisposableStack} resources @param {number} sessionCount */
async function createProject(resources, sessionCount) {
  const host = resources.use(await InProcessHost.start())
  const sessionIds = []
  for (const run of generateRuns(sessionCount, 20)) sessionIds.push((await replayRun(host, run)).id)
  const agent = await host.createAgent()
  await agent.runTurn('Start')
  for (let note = 0; note < 2 * sessionCount; note++) {
    await agent.executeTool('memory', {
      command: 'create',
      path: `/memories/repo/${note}.md`,
      file_text: generateText(500),
    })
  }
  await host.provideConnection()
  const [{ id: project }] = (await host.callPage({ call: 'projects' })).value
  const options = { cwd: host.workspace, env: { DSH_HOME: host.home } }
  const client = new Client({ name: 'benchmark', version: '1.0.0' })
  await client.connect(new StdioClientTransport({ command: CLI_PATH, args: ['mcp'], ...options }))
  resources.defer(() => client.close())
  const assertSuccess = (/** @type {any} */ { isError, content }) => assert(!isError, content[0].text)
  return {
    sessionIds,
    directory: host.directory,
    /** @param {string} name @param {object} args */
    callTool: async (name, args) => assertSuccess(await agent.executeTool(name, args)),
    /** @param {string} name @param {any} args */
    callMcp: async (name, args) => assertSuccess(await client.callTool({ name, arguments: args })),
    /** @param {string} line */
    runCommand: async (line) => assert.doesNotMatch(await agent.runCommand(line), /^Error/),
    /** @param {object} request */
    callPage: async (request) => assert.ifError((await host.callPage({ ...request, project })).error),
    /** @param {string[]} args */
    runCli: (...args) => promisify(execFile)(CLI_PATH, args, options),
  }
}

/** Returns the median duration after one call to warm up. @param {Project} project @param {Operation} operation */
async function measureOperation(project, operation) {
  const durations = []
  for (const id of project.sessionIds.slice(0, SAMPLE_COUNT + 1)) {
    const sample = {
      id,
      query: generateText(30).replaceAll('\n', ' '),
      line: `line-${crypto.randomUUID().slice(0, 8)}`,
    }
    durations.push(await measureDuration(() => operation(project, sample)))
  }
  return computeMedian(durations.slice(1))
}

await using resources = new AsyncDisposableStack()
const projects = []
for (const sessionCount of SESSION_COUNTS) projects.push(await createProject(resources, sessionCount))
console.log(`\n| Operation | Interface | ${SESSION_COUNTS.map((count) => `${count} sessions`).join(' | ')} |`)
console.log('|---|---|--:|--:|--:|')
for (const [name, operations] of Object.entries(OPERATIONS)) {
  for (const [interfaceName, operation] of Object.entries(operations)) {
    const durations = []
    for (const project of projects) durations.push(formatDuration(await measureOperation(project, operation)))
    console.log(`| ${name} | ${interfaceName} | ${durations.join(' | ')} |`)
  }
}
