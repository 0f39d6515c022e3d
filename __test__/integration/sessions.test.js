// Session digests, outlines and line ranges, through `recall` and `/prolong sessions`.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { assertExcludes, assertIncludes, generateLines, writeFile } from '../support.js'
import { callRecall, runPastSession, splitGroups, writeTodos } from './recall-support.js'
import { restartHost, startHost } from './setup.js'

function addFileTools(host) {
  for (const tool of ['read', 'edit']) host.addTool(tool)
  writeFile(host.workspace, '.git/HEAD', 'ref: refs/heads/tax\n')
}

test('a digest says what a session was asked, changed and left open, also after a restart', async (t) => {
  const { host, agent } = await startHost(t, { beforeLoad: addFileTools })
  const past = await runPastSession(t, host, '2026-06-03', 'Add sales tax', async (session) => {
    await session.callTool('edit', { file_path: join(host.workspace, 'src/tax.js'), old_string: 'a', new_string: 'b' })
    session.appendShellCall('npm run lint', 'Error: unused variable', 1)
    session.appendShellCall('npm test | tail', `${'ok\n'.repeat(4000)}Error: expected 7, got 0`)
    session.appendShellCall('npm run lint', 'clean')
    session.appendShellCall('grep rate src', '', 1)
    await writeTodos(session, { 'add the rate': 'completed', 'round half up': 'pending' })
    await session.saveNote('/memories/session/plan.md', 'plan')
    session.appendAssistantMessage('The rate is in; rounding is not.')
    await (await session.createSubagent()).runTurn('Find the rounding code')
  })
  await (await host.createAgent()).runCommand('/prolong status')
  const listing = await callRecall(agent)
  assert.deepEqual(splitGroups(listing)[0].replace(/L\d+/, 'L').split('\n'), [
    `${past.id} 2026-06-03 12:00 "Add sales tax" (branch tax)`,
    'Replied: The rate is in; rounding is not.',
    'Open todos: round half up',
    'Changed: src/tax.js',
    'Still failing at L: npm test | tail → Error: expected 7, got 0',
    'Notes: /memories/session/plan.md',
  ])
  assert.equal(splitGroups(listing).length, 1)
  assertIncludes(await agent.runCommand('/prolong sessions'), '1 session, newest first', past.id, 'round half up')
  assert.equal(await callRecall(await restartHost(t, agent)), listing)
})

test('a listing is newest first, and narrows by date and by file', async (t) => {
  const { host, agent } = await startHost(t, { beforeLoad: addFileTools })
  const writer = await runPastSession(t, host, '2026-03-01', 'Fix the cart', (session) =>
    session.callTool('edit', { file_path: './src/cart.js' }),
  )
  const reader = await runPastSession(t, host, '2026-05-01', 'Explain the cart', (session) =>
    session.appendShellCall('sed -n 1,9p src/cart.js', 'code'),
  )
  const yesterday = new Date(Date.now() - 24 * 3_600_000).toLocaleDateString('en-CA')
  const recent = await runPastSession(t, host, yesterday, 'Style the cart', (session) =>
    session.callTool('edit', { file_path: 'src/minicart.js' }),
  )
  const listIds = async (filters) =>
    splitGroups(await agent.callTool('recall', filters)).map((group) => group.split(' ')[0])
  assert.deepEqual(await listIds({}), [recent.id, reader.id, writer.id])
  assert.deepEqual(await listIds({ since: 'yesterday', until: 'yesterday' }), [recent.id])
  assert.deepEqual(await listIds({ until: '2026-03-01' }), [writer.id])
  for (const file of ['cart.js', 'src/cart.js', join(host.workspace, 'src/cart.js')])
    assert.deepEqual(await listIds({ file }), [writer.id, reader.id])
  assert.deepEqual(await listIds({ file: 'cart.js', query: 'explain cart' }), [writer.id, reader.id])
  assert.deepEqual(await listIds({ session: reader.id, query: 'cart' }), [reader.id])
  assertIncludes(await agent.callTool('recall', { limit: 2 }), 'There are more.')
})

test('an outline has line numbers that lead to each step, and both replies are bounded', async (t) => {
  const { host, agent } = await startHost(t)
  const past = await runPastSession(t, host, '2026-06-03', 'Migrate the shop', (session) => {
    for (let step = 0; step < 300; step++)
      session.appendShellCall(
        `migrate ${step}`,
        generateLines(100, (line) => `row ${line} of table ${step} was migrated`),
      )
    session.appendShellCall('verify', 'fatal: checksum mismatch', 3)
    session.appendAssistantMessage('One checksum differs.')
  })
  const outline = await agent.callTool('recall', { session: past.id })
  assertIncludes(outline, ' user: Migrate the shop', ' assistant: One checksum differs.', 'These are 80 of 304 steps.')
  const line = Number(outline.match(/^L(\d+) failed: verify → fatal: checksum mismatch$/m)[1])
  const readLines = (range) => agent.callTool('recall', { session: past.id, line_range: range })
  assertIncludes(await readLines([line, line]), `\n${line}| fatal: checksum mismatch`)
  assertIncludes(await readLines(line), '| command: verify', '| One checksum differs.')

  const firstPage = await readLines([1, -1])
  assert(Buffer.byteLength(firstPage) < 24_000)
  const lastLine = Number(firstPage.match(/lines 1 to (\d+) of/)[1])
  assertIncludes(firstPage, `\n${lastLine}| row`)
  assertExcludes(firstPage, `\n${lastLine + 1}| `)
  assertIncludes(await readLines([999_999, 1_000_000]), 'Error: Bad `line_range`', 'the log has')
})
