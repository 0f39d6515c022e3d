// After a change of wording: npm test -- --test-update-snapshots __test__/integration/snapshot.test.js
import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { writeFile } from '../support.js'
import { startHost } from './setup.js'

test('the model-visible text matches the snapshot', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  const modifiedTime = new Date('2027-03-02T12:00')
  writeFile(notesDirectory, 'style.md', '- Use yarn.\n')
  utimesSync(writeFile(notesDirectory, 'topics/redis.md', '# Redis\nIt is on port 6390.\n'), modifiedTime, modifiedTime)
  const prompt = await agent.renderPrompt()
  const { tools } = await agent.assemblePrompt()
  await agent.runTurn('Port the export.', async () => {
    await agent.startStep()
    agent.appendShellCall('pytest', 'bash: line 1: pytest: command not found', 127)
    agent.appendShellCall("sed -i 's/a/b/' export.py && bin/test", 'ok')
    agent.session.append('todo/write', { todos: [{ content: 'Port the refunds', status: 'pending' }] })
    await agent.saveNote('/memories/repo/build.md', 'Build with scripts/build.sh.\n')
    agent.appendAssistantMessage('Invoices are ported.')
  })
  const next = await host.createAgent()
  const [repoNotes] = (await next.renderPrompt()).match(/# This project's notes[^]*?\n\n(?=<memoryListing>)/)
  await next.runTurn('Continue.')
  const handoff = await next.startStep()
  next.appendShellCall('python -m pytest', '/usr/bin/python: No module named pytest', 1)
  const hint = await next.startStep()
  writeFile(notesDirectory, 'style.md', '- Use pnpm.\n')
  const afterEdit = await agent.startStep()
  await agent.runCommand('/memory reload')
  await agent.startStep()
  agent.session.append('compaction/end', { compactionId: 'c', turn: 1 })
  const parts = {
    'system prompt': prompt,
    tools: JSON.stringify(
      tools.filter(({ name }) => ['memory', 'recall'].includes(name)),
      null,
      2,
    ),
    'repo notes in the system prompt': repoNotes,
    handoff,
    'error hint': hint,
    'notice after an edit by hand': afterEdit,
    'notice after a compaction': await agent.startStep(),
  }
  const text = Object.entries(parts)
    .map(([name, part]) => `════ ${name}\n${part}\n`)
    .join('\n')
  const portable = text
    .replace(agent.env.DSH_PROLONG_LOG, '<log>')
    .replace(host.workspace, '<workspace>')
    .replaceAll(agent.id, '<session>')
    .replace(/just now \(.{10}\)/, 'just now (<date>)')
  t.assert.fileSnapshot(portable, join(import.meta.dirname, 'snapshot.txt'), { serializers: [String] })
})
