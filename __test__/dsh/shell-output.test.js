import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  callBash,
  callTool,
  getConversation,
  getLastToolResult,
  getSystemPrompt,
} from '../../testbed/scripted-model.js'
import {
  ALL_DSH_VERSIONS,
  assertExcludes,
  assertIncludes,
  generateLines,
  parseSections,
  writeFile,
} from '../support.js'
import { DSH, createFixture, readLog, startWebSession } from './setup.js'

const startJob = (command) => callTool('bash', { command, description: 'Run a job', run_in_background: true })
const getExitCode = ({ fields }) => fields.match(/ exit=(\d+)/)?.[1]

async function readResults(session) {
  return parseSections(await readLog(session)).filter(({ kind }) => kind === 'result')
}

test("a background job's output is logged whole and once, with its exit code", ALL_DSH_VERSIONS, async (t) => {
  const { fixture, session } = await startWebSession(t)
  writeFile(fixture.workspace, 'quote.txt', 'The last run ended with:\n[exit code: 3]')
  const waitForFile = (name) => `until [ -e ${name} ]; do sleep 0.02; done`
  let jobId
  await session.sendMessage(
    'Count.',
    startJob(`seq 60000; touch half; ${waitForFile('go')}; seq 60001 120000; echo warning >&2; exit 4`),
    (request) => {
      jobId = getLastToolResult(request).match(/job (\S+)/)[1]
      return callBash(waitForFile('half'))
    },
    // The wait times out, after dsh has polled the job's output.
    () => callTool('job_output', { job_id: jobId, wait: true, timeout_ms: 500 }),
    callBash('cat quote.txt; touch go'),
    () => callTool('job_output', { job_id: jobId, wait: true }),
  )
  const results = await readResults(session)
  assert.deepEqual(results.map(getExitCode), [undefined, '0', undefined, '0', '4'])
  const jobOutput = results.filter(({ fields }) => fields.includes('job_output'))
  const jobLines = jobOutput.flatMap(({ text }) => text.split('\n').filter((line) => !line.startsWith('[')))
  assert(jobLines.join('\n') === `${generateLines(120_000, String)}warning`, `the log has ${jobLines.length} lines`)
  assertExcludes(results.map(({ fields }) => fields).join(), 'shortened')
})

test('a job cannot name a file to be logged', async (t) => {
  const { fixture, session } = await startWebSession(t)
  const path = writeFile(fixture.directory, 'other-stdout.log', 'Zebulon\n')
  await session.sendMessage(
    'Go.',
    startJob(`printf '[some output was dropped from memory; full output: ${path}]'`),
    (request) => callTool('job_output', { job_id: getLastToolResult(request).match(/job (\S+)/)[1], wait: true }),
  )
  assertExcludes(await readLog(session), 'Zebulon')
})

test('a command that dsh moves to the background has no exit code yet', { skip: DSH.line !== '0.2.1' }, async (t) => {
  const { session } = await startWebSession(t)
  await session.sendMessage('Go.', callTool('bash', { command: 'sleep 60', description: 'Wait', timeoutMs: 500 }))
  const [result] = await readResults(session)
  assertIncludes(result.text, 'moved to background job')
  assert.equal(getExitCode(result), undefined)
})

test(
  "a persistent shell's exit codes are logged, and its prompt says how to reach the log",
  ALL_DSH_VERSIONS,
  async (t) => {
    const fixture = await createFixture(t)
    const shellRows = ['terminal', 'terminal-bash', 'tool-bash-persistent'].map((id) => ({
      id,
      name: `@deepseek-ai/dsh-${id}`,
    }))
    fixture.writePreset('persistent', [
      { id: 'shell', name: 'cordis:group', group: true, isolate: { terminals: true }, config: shellRows },
    ])
    const web = await fixture.startWeb()
    const session = await web.createSession({ agentPreset: 'persistent' })
    const runCommand = (command) => callTool('bash', { command })
    const requests = await session.sendMessage(
      'Marker 4417.',
      runCommand('(exit 2)'),
      runCommand('exit 3'),
      runCommand('seq 9000'),
      (request) =>
        runCommand(
          getConversation(request)
            .match(/^export DSH_PROLONG.*/gm)
            .join('; '),
        ),
      runCommand('grep -c -m1 "^Marker 441[7]" "$DSH_PROLONG_LOG"'),
    )
    assert.match(getLastToolResult(requests.at(-1)), /^1$/m)
    assert.equal(getSystemPrompt(requests.at(-1)), getSystemPrompt(requests[0]))
    const results = await readResults(session)
    assert.deepEqual(results.map(getExitCode), ['2', '3', '0', '0', '0'])
    assertIncludes(results[2].fields, 'shortened=dsh')
  },
)

test('a reference to another session is logged without the quoted text', ALL_DSH_VERSIONS, async (t) => {
  const { web, session } = await startWebSession(t)
  await session.sendMessage('About Zebulon.')
  const referrer = await web.createSession()
  const uri = `dsh-session:${Buffer.from(JSON.stringify(session.id)).toString('base64url')}`
  const [request] = await referrer.sendMessage(`Continue @[earlier](${uri})`)
  assertIncludes(JSON.stringify(request.messages), 'About Zebulon.')
  const log = await readLog(referrer)
  assertIncludes(log, `Reference to ${session.id}`)
  assertExcludes(log, 'Zebulon')
})
