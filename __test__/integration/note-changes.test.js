import assert from 'node:assert/strict'
import { linkSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { POSIX_ONLY, assertIncludes, writeFile } from '../support.js'
import { startHost } from './setup.js'

/** Runs enough steps without a change for the cached scan to be trusted, and returns the notice after `change`. */
async function readNoticeAfter(agent, change) {
  for (let step = 0; step < 3; step++) assert.equal(await agent.startStep(), undefined)
  change()
  return agent.startStep()
}

test('a change by any route is announced at the next step', POSIX_ONLY, async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  writeFile(notesDirectory, 'a.md', 'initial\n')
  const relinkNotes = (name) => {
    writeFile(host.directory, `${name}/a.md`, `${name}\n`)
    rmSync(notesDirectory, { recursive: true })
    symlinkSync(join(host.directory, name), notesDirectory)
  }
  for (const [expected, change] of [
    ['+in place', () => writeFileSync(join(notesDirectory, 'a.md'), 'in place\n')],
    ['+new directory', () => writeFile(notesDirectory, 'x/y/b.md', 'new directory\n')],
    ['+nested edit', () => writeFile(notesDirectory, 'x/y/b.md', 'nested edit\n')],
    ['z/y/b.md is new', () => renameSync(join(notesDirectory, 'x'), join(notesDirectory, 'z'))],
    ['+after a rename', () => writeFile(notesDirectory, 'z/y/b.md', 'after a rename\n')],
    ['+linked', () => linkSync(writeFile(host.directory, 'outside.md', 'linked\n'), join(notesDirectory, 'c.md'))],
    ['+through the link', () => writeFile(host.directory, 'outside.md', 'through the link\n')],
    ['+first target', () => relinkNotes('first target')],
    ['+second target', () => relinkNotes('second target')],
  ])
    assertIncludes(await readNoticeAfter(agent, change), expected)
})
