import { test } from 'node:test'
import { callTool, getLastToolResult } from '../../testbed/scripted-model.js'
import { createFixture } from '../dsh/setup.js'
import { assertIncludes, writeFile } from '../support.js'
import { CliFixture, TAX_SESSION, encodeTranscript } from './setup.js'

test('a running dsh continues an imported session, and the command finds what dsh logs', async (t) => {
  const fixture = await createFixture(t)
  const web = await fixture.startWeb()
  const cli = new CliFixture(t)
  cli.env.DSH_HOME = fixture.home
  cli.workspace = fixture.workspace
  const transcript = encodeTranscript('tax', TAX_SESSION, fixture.workspace, Date.now() - 3_600_000)
  cli.runCommand('import', 'claude-code', writeFile(cli.directory, 'tax.jsonl', transcript))
  cli.runCommand('notes', 'add', 'Answer in haiku.')

  const session = await web.createSession()
  const [firstRequest, secondRequest] = await session.sendMessage(
    'Continue with the invoices',
    callTool('recall', { query: 'ECONNRESET' }),
  )
  assertIncludes(JSON.stringify(firstRequest.body), 'Fix the tax rounding', 'Add a refund test', 'Answer in haiku.')
  assertIncludes(getLastToolResult(secondRequest), 'redis pool')
  await session.runCommand('/prolong status')
  assertIncludes(cli.runCommand('search', 'invoices'), session.id)
})
