import assert from 'node:assert/strict'
import { globSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { assertExcludes, assertIncludes, generateLines, readText, waitUntil, writeFile } from '../support.js'
import { restartHost, startHost } from './setup.js'

const readRecords = (host) => globSync(join(host.home, 'prolong/prompts/*')).map((path) => readText(path))

/** Starts a step, and waits for the background write of a record whose baseline names `path`. */
async function persistPrompt(agent, path) {
  await agent.startStep()
  await waitUntil(() => readRecords(agent.host).some((record) => path in JSON.parse(record).baseline.hashes))
}

test('the prompt survives a restart, and only the changes of other writers are announced', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  for (const name of ['kept', 'edited', 'deleted']) writeFile(notesDirectory, `${name}.md`, `${name}\n`)
  const initialPrompt = await agent.renderPrompt()
  await agent.runTurn('Plan.', () => agent.saveNote('/memories/session/plan.md', 'the plan\n'))
  await persistPrompt(agent, '/memories/session/plan.md')
  writeFile(notesDirectory, 'edited.md', 'new text\n')
  rmSync(join(notesDirectory, 'deleted.md'))

  const resumed = await restartHost(t, agent)
  assert.equal(await resumed.renderPrompt(), initialPrompt)
  const notice = await resumed.startStep()
  assertIncludes(notice, '/memories/edited.md changed', '+new text', '/memories/deleted.md was deleted')
  assertExcludes(notice, 'kept.md', 'plan.md')
  assert.equal(await resumed.startStep(), undefined)
})

test('other settings after a restart give a new prompt', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  writeFile(notesDirectory, 'a.md', 'first\nzeppelin\n')
  await persistPrompt(agent, '/memories/a.md')
  const resumed = await restartHost(t, agent, { kit: { autoLoadLines: 1 } })
  assertExcludes(await resumed.renderPrompt(), 'zeppelin')
})

test('a note that another process forgets is in no later request and no persisted prompt', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  writeFile(notesDirectory, 'health.md', 'sees Dr Marrowby\n')
  await persistPrompt(agent, '/memories/health.md')
  const other = await startHost(t, { directory: host.directory })
  assertIncludes(await other.agent.runCommand('/memory forget health.md'), 'health.md')
  assertExcludes(readRecords(host).join(), 'Marrowby')
  assertExcludes(await agent.renderPrompt(), 'Marrowby')
})

test('create replaces a note that the prompt contains whole, but not one that it truncates', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  writeFile(notesDirectory, 'short.md', 'use yarn\n')
  writeFile(
    notesDirectory,
    'long.md',
    generateLines(300, (line) => `rule ${line}`),
  )
  await agent.renderPrompt()
  assertIncludes(await agent.saveNote('/memories/short.md', 'use pnpm\n'), 'File created')
  assertIncludes(await agent.saveNote('/memories/long.md', 'rule\n'), 'has not seen its present text')
})

test('a note written before a compaction is in the new prompt, and not announced too', async (t) => {
  const { agent } = await startHost(t)
  await agent.startStep()
  await agent.runTurn('Remember.', () => agent.saveNote('/memories/a.md', 'use pnpm\n'))
  agent.session.append('compaction/end', { compactionId: 'c', turn: null })
  assertExcludes(await agent.startStep(), 'a.md')
  assertIncludes(await agent.renderPrompt(), 'use pnpm')
})
