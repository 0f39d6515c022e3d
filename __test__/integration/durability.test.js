import assert from 'node:assert/strict'
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { assertIncludes, generateLines, readText } from '../support.js'
import { startHost } from './setup.js'

const getFixturePath = (name) => join(import.meta.dirname, '../fixtures', name)

test('two processes that insert 200 lines each keep all 400', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  await agent.saveNote('/memories/shared.md', '')
  const names = ['left', 'right']
  await Promise.all(
    names.map((name) =>
      promisify(execFile)(process.execPath, [getFixturePath('note-writer.js'), host.directory, name, '200']),
    ),
  )
  const expected = names.map((name) => generateLines(200, (line) => `${name} ${line}`)).join('')
  assert.deepEqual(readText(notesDirectory, 'shared.md').split('\n').toSorted(), expected.split('\n').toSorted())
})

test('killing a writer 200 times leaves no partially written note and no stale lock', async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  await agent.saveNote('/memories/a.md', '0\n'.repeat(2000))
  for (let round = 0; round < 200; round++) {
    const writer = spawn(process.execPath, [getFixturePath('endless-writer.js'), host.home, host.workspace], {
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    const exited = once(writer, 'exit')
    await Promise.race([once(writer.stdout, 'data'), exited])
    await sleep((round * 7) % 23)
    assert(writer.kill('SIGKILL'), 'the writer exited before SIGKILL')
    await exited
    assert.match(readText(notesDirectory, 'a.md'), /^(\d\n)\1{1999}$/)
  }
  assertIncludes(
    await agent.callMemory('insert', '/memories/a.md', { insert_line: 0, insert_text: 'after' }),
    'has been edited',
  )
  assert.deepEqual(readdirSync(notesDirectory), ['a.md'])
  assertIncludes(await agent.runCommand('/memory undo'), 'Undid editing')
})
