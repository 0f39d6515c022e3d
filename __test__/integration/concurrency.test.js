import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { test } from 'node:test'
import { REQUIRES_FLOCK, assertIncludes, holdLock } from '../support.js'
import { startHost } from './setup.js'

const createArguments = (name) => ({ command: 'create', path: `/memories/${name}`, file_text: 'text\n' })

async function startWithLockedScope(t) {
  const started = await startHost(t)
  await started.agent.saveNote('/memories/first.md', 'text\n')
  const releaseLock = await holdLock(t, join(started.host.home, 'prolong/history/lock'))
  return { ...started, releaseLock }
}

test('a cancelled write that waits for a lock returns at once, and writes nothing', REQUIRES_FLOCK, async (t) => {
  const { host, agent, notesDirectory, releaseLock } = await startWithLockedScope(t)
  const controller = new AbortController()
  const call = { callId: 'c', name: 'memory', arguments: createArguments('cancelled.md'), agent }
  const pending = host.services.tools.execute({ ...call, signal: controller.signal })
  await agent.callMemory('view')
  controller.abort()
  assert.equal((await pending).isError, true)
  releaseLock()
  assertIncludes(await agent.saveNote('/memories/later.md', 'text\n'), 'File created')
  assert(!existsSync(join(notesDirectory, 'cancelled.md')))
})

test("writes that wait for a lock block neither dsh's file I/O nor reads", REQUIRES_FLOCK, async (t) => {
  const { agent, notesDirectory, releaseLock } = await startWithLockedScope(t)
  let settledCount = 0
  const writes = Array.from({ length: 8 }, (_, index) =>
    agent.executeTool('memory', createArguments(`${index}.md`)).finally(() => settledCount++),
  )
  assertIncludes(await agent.callMemory('view', '/memories/first.md'), 'text')
  await stat(notesDirectory)
  assert.equal(settledCount, 0)
  releaseLock()
  assert((await Promise.all(writes)).every(({ isError }) => !isError))
})

test('views and searches run concurrently, and writes do not', async (t) => {
  const { host, agent } = await startHost(t)
  const getMode = (name, args) => host.services.tools.executionMode({ name, arguments: args, agent }).kind
  assert.deepEqual(
    [
      getMode('memory', { command: 'view' }),
      getMode('recall', { query: 'x' }),
      getMode('memory', createArguments('a.md')),
    ],
    ['parallel', 'parallel', 'exclusive'],
  )
})
