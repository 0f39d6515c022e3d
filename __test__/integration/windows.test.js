import assert from 'node:assert/strict'
import { closeSync, openSync } from 'node:fs'
import { test } from 'node:test'
import { assertIncludes, readText, writeFile } from '../support.js'
import { startHost } from './setup.js'

const WINDOWS_ONLY = { skip: process.platform !== 'win32' && 'requires Windows' }
/** libuv's flag for opening a file with no sharing. */
const EXCLUSIVE = 0x10000000

test(
  'a write waits for a program that has the note open, and fails cleanly if it is never closed',
  WINDOWS_ONLY,
  async (t) => {
    const { agent, notesDirectory } = await startHost(t)
    const note = writeFile(notesDirectory, 'a.md', 'one\n')
    const insertLine = () => agent.callMemory('insert', '/memories/a.md', { insert_line: 1, insert_text: 'two\n' })
    setTimeout(closeSync, 200, openSync(note, EXCLUSIVE))
    assertIncludes(await insertLine(), 'has been edited')

    const descriptor = openSync(note, EXCLUSIVE)
    assertIncludes(await insertLine(), 'Error: /memories/a.md could not be accessed')
    closeSync(descriptor)
    assert.equal(readText(note), 'one\ntwo\n')
  },
)

test('paths that differ only in case are one project', WINDOWS_ONLY, async (t) => {
  const { host, agent } = await startHost(t)
  await agent.saveNote('/memories/repo/a.md', 'shared\n')
  for (const cwd of [host.workspace.toLowerCase(), host.workspace.toUpperCase()])
    assertIncludes(await (await host.createAgent({ cwd })).callMemory('view', '/memories/repo/a.md'), 'shared')
})
