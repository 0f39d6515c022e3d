import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { API_KEY, assertExcludes, assertIncludes, findFilesContaining } from '../support.js'
import { CliFixture, LAUNCHER, TAX_SESSION } from './setup.js'

const PROTOCOL_MODES = { 'with a handshake': 'legacy', 'of 2026-07-28': { pin: '2026-07-28' } }
const CREATE_NOTE = { command: 'create', path: '/memories/repo/build.md', file_text: 'Use pnpm.\n' }

async function connectClient(t, fixture, { cwd = fixture.workspace, args = [], roots, mode = 'legacy' } = {}) {
  const options = { capabilities: roots ? { roots: {} } : {}, versionNegotiation: { mode } }
  const client = new Client({ name: 'test-agent', version: '1.0.0' }, options)
  if (roots) {
    client.setRequestHandler('roots/list', () => ({ roots: roots.map((path) => ({ uri: pathToFileURL(path).href })) }))
  }
  const command = { command: process.execPath, args: [LAUNCHER, 'mcp', ...args], cwd, env: fixture.env }
  await client.connect(new StdioClientTransport(command))
  t.after(() => client.close())
  return client
}

async function callTool(client, name, args, expectedIsError = false) {
  const { content, isError } = await client.callTool({ name, arguments: args })
  assert.equal(isError, expectedIsError, content[0].text)
  return content[0].text
}

for (const [protocol, mode] of Object.entries(PROTOCOL_MODES)) {
  test(`a client ${protocol} shares notes and logs with the command line`, async (t) => {
    const fixture = new CliFixture(t)
    fixture.writeTranscript('tax', TAX_SESSION)
    fixture.runCommand('import', 'claude-code')
    const client = await connectClient(t, fixture, { mode })
    const { tools } = await client.listTools()
    assert.deepEqual(
      tools.map((tool) => tool.name),
      ['memory', 'recall'],
    )
    await callTool(client, 'memory', CREATE_NOTE)
    assertIncludes(fixture.runCommand('notes', 'show', 'repo/build.md'), 'Use pnpm.')
    assertIncludes(fixture.runCommand('notes', 'history'), 'test-agent over MCP')
    assertIncludes(await callTool(client, 'recall', { query: 'ECONNRESET' }), 'in the redis pool')
  })

  test(`a client ${protocol} that starts in the home directory selects the project by its roots`, async (t) => {
    const fixture = new CliFixture(t)
    const workspace = fixture.createRepository('my 订单')
    const client = await connectClient(t, fixture, { cwd: fixture.directory, roots: [workspace], mode })
    await callTool(client, 'memory', CREATE_NOTE)
    assertIncludes(fixture.runCommand('notes', 'show', 'repo/build.md', '--project', workspace), 'Use pnpm.')
  })
}

test('without a project, user notes work and the error names --project', async (t) => {
  const fixture = new CliFixture(t)
  const client = await connectClient(t, fixture, { cwd: fixture.directory })
  assertIncludes(await callTool(client, 'memory', CREATE_NOTE, true), '--project')
  await callTool(client, 'memory', { ...CREATE_NOTE, path: '/memories/style.md' })
  assertIncludes(await callTool(client, 'recall', { query: 'pnpm' }), 'Use pnpm.', '--project')
  assert.equal(fixture.runJsonCommand('status').projectCount, 0)

  const args = ['--project', fixture.workspace]
  await callTool(await connectClient(t, fixture, { cwd: fixture.directory, args }), 'memory', CREATE_NOTE)
  assertIncludes(fixture.runCommand('notes', 'show', 'repo/build.md'), 'Use pnpm.')
})

test("writes have dsh's limits and checks", async (t) => {
  const fixture = new CliFixture(t)
  fixture.writeSettings('coding-kit', { maxWriteBytes: 2000 })
  fixture.runCommand('notes', 'add', '/memories/repo/build.md', 'Use yarn.')
  const client = await connectClient(t, fixture)
  const rejectNote = (fields) => callTool(client, 'memory', { ...CREATE_NOTE, path: '/memories/a.md', ...fields }, true)
  assertIncludes(await rejectNote({ file_text: 'word '.repeat(500) }), '2000')
  assertExcludes(await rejectNote({ file_text: `key ${API_KEY}` }), API_KEY)
  assertIncludes(await rejectNote({ path: '/memories/repo/build.md' }), 'View it first')
  assertIncludes(await rejectNote({ path: '/memories/session/plan.md' }), 'only in dsh')
  assert.deepEqual(findFilesContaining(fixture.home, API_KEY), [])
  await assert.rejects(client.callTool({ name: 'bash' }), /unknown tool/)
})

test('a request that is not strict JSON is repaired, or gets an error that names the cause', async (t) => {
  const fixture = new CliFixture(t)
  const client = await connectClient(t, fixture)
  await callTool(client, 'memory', { ...CREATE_NOTE, file_text: `Use ${'🦊'.slice(0, 1)} pnpm.` })
  assertIncludes(fixture.runCommand('notes', 'show', 'repo/build.md'), 'Use \ufffd pnpm.')
  const nestedArray = JSON.parse('['.repeat(200) + ']'.repeat(200))
  await assert.rejects(callTool(client, 'recall', { query: nestedArray }), /recursion limit/)
  await assert.rejects(callTool(client, 'recall', { query: Array(250_000).fill(0) }), /more than 250000 values/)
  assertIncludes(await callTool(client, 'recall', { query: 'pnpm' }), 'build.md')
})

test('other projects are closed to a client unless crossProjectRecall is set', async (t) => {
  const fixture = new CliFixture(t)
  fixture.writeTranscript('tax', TAX_SESSION, { cwd: fixture.createRepository('other') })
  fixture.runCommand('import', 'claude-code')
  const client = await connectClient(t, fixture)
  const request = { query: 'ECONNRESET', project: 'all' }
  assertIncludes(await callTool(client, 'recall', request, true), 'crossProjectRecall')
  fixture.writeSettings('coding-kit', { crossProjectRecall: true })
  assertIncludes(await callTool(client, 'recall', request), 'redis pool')
})

test('the server exits when stdin closes, even while a call waits, and prints only protocol messages', async (t) => {
  const fixture = new CliFixture(t)
  const server = spawn(process.execPath, [LAUNCHER, 'mcp'], { cwd: fixture.workspace, env: fixture.env })
  t.after(() => server.kill())
  let stdout = ''
  server.stdout.on('data', (chunk) => (stdout += chunk))
  const clientInfo = { name: 'test-agent', version: '1.0.0' }
  const messages = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: { roots: {} }, clientInfo } },
    { method: 'notifications/initialized' },
    // The call waits for roots that this client never sends.
    { id: 2, method: 'tools/call', params: { name: 'recall', arguments: { query: 'redis' } } },
  ]
  server.stdin.end(messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join(''))
  assert.deepEqual(await once(server, 'close'), [0, null])
  for (const line of stdout.trimEnd().split('\n')) assert.equal(JSON.parse(line).jsonrpc, '2.0')
  assert.equal(fixture.spawnCommand(['mcp'], { input: '' }).status, 0)
})
