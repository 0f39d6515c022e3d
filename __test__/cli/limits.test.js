import assert from 'node:assert/strict'
import { existsSync, statSync, truncateSync } from 'node:fs'
import { test } from 'node:test'
import { assertExcludes, assertIncludes, readText, writeFile } from '../support.js'
import { CliFixture, TAX_SESSION, createRequest, createToolStep } from './setup.js'

const MIB = 1 << 20
const MANY_VALUES = Array.from({ length: 250_001 }, () => 0)

test('the MCP server exits with the cause at a message that is too large', (t) => {
  const fixture = new CliFixture(t)
  const { status, stderr } = fixture.spawnCommand(['mcp'], { input: 'a'.repeat(16 * MIB + 1) })
  assert.equal(status, 2)
  assertIncludes(stderr, '16777216 bytes')
})

test('a transcript line with too many values is skipped, and a long argument name is not repeated whole', (t) => {
  const fixture = new CliFixture(t)
  const longCall = createToolStep('Query', { ['k'.repeat(10_000)]: Array.from({ length: 1000 }, () => 'v') }, 'Done.')
  fixture.writeTranscript('big', [createRequest('Go'), longCall, createToolStep('Plot', { MANY_VALUES }, 'Drawn.')])
  assertIncludes(fixture.runCommand('import', 'claude-code'), '1 damaged line')
  assert(statSync(fixture.listLogFiles()[0]).size < MIB)
})

test('forget refuses a directory with more than 32 MiB of notes', (t) => {
  const fixture = new CliFixture(t)
  const paths = Array.from({ length: 17 }, (_, index) => writeFile(fixture.home, `memories/big/${index}.md`, ''))
  for (const path of paths) truncateSync(path, 2 * MIB)
  assertIncludes(fixture.runFailingCommand('notes', 'forget', 'big', '--yes'), 'Nothing was changed')
  assert(paths.every((path) => existsSync(path)))
})

test('redact names a log with an oversized section, and still covers the others', (t) => {
  const fixture = new CliFixture(t)
  for (const id of ['a', 'b']) fixture.writeTranscript(id, TAX_SESSION)
  fixture.runCommand('import', 'claude-code')
  const [damagedLog, otherLog] = fixture.listLogFiles()
  truncateSync(damagedLog, 41 * MIB)
  assertIncludes(fixture.runFailingCommand('redact', 'ECONNRESET'), damagedLog, '40M')
  assertExcludes(readText(otherLog), 'ECONNRESET')
})

test('redact reads UTF-16 from stdin, and refuses a long input for its length', (t) => {
  const fixture = new CliFixture(t)
  fixture.writeTranscript('tax', TAX_SESSION)
  fixture.runCommand('import', 'claude-code')
  const redactInput = (input) => fixture.spawnCommand(['redact', '-'], { input })
  assertIncludes(redactInput(Buffer.from('\ufeffECONNRESET\r\n', 'utf16le')).stdout, '1 occurrence')
  assertIncludes(redactInput('税'.repeat(MIB)).stderr, 'exceeds the limit of 4K')
})
