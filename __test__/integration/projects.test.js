import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { assertExcludes, assertIncludes, writeFile } from '../support.js'
import { startHost } from './setup.js'

const NOTE_PATH = '/memories/repo/build.md'

function createClone(host, name, origin) {
  const cwd = join(host.directory, name)
  execFileSync('git', ['init', '--quiet', cwd])
  execFileSync('git', ['remote', 'add', 'origin', origin], { cwd })
  return cwd
}

test('a second clone joins the project and says so once, and can detach and attach', async (t) => {
  const { host } = await startHost(t)
  const first = await host.createAgent({ cwd: createClone(host, 'shop', 'git@git.example:acme/shop.git') })
  await first.saveNote(NOTE_PATH, 'Use bazel.\n')
  const cwd = createClone(host, 'copy', 'https://git.example/acme/shop')
  const second = await host.createAgent({ cwd })
  assertIncludes(await second.runCommand('/memory'), NOTE_PATH, 'same origin', '/memory detach')
  assertExcludes(await second.runCommand('/memory'), 'same origin')

  assertIncludes(await second.runCommand('/memory detach'), 'empty project', '/memory attach shop-')
  await second.saveNote('/memories/repo/own.md', 'Own.\n')
  const restarted = await startHost(t, { directory: host.directory })
  const resumed = await restarted.host.resumeAgent(second)
  for (const agent of [second, resumed, await second.createSubagent(), await host.createAgent({ cwd })]) {
    assertIncludes(await agent.callMemory('view', NOTE_PATH), 'does not exist')
    assertIncludes(await agent.callMemory('view', '/memories/repo/own.md'), 'Own.')
  }
  assertExcludes(await first.callMemory('view', '/memories/repo'), 'own.md')

  assertIncludes(await second.runCommand('/memory attach'), 'shop-', '(current)')
  assertIncludes(await second.runCommand('/memory attach nowhere'), 'Error:', '/memory attach lists them')
  assertIncludes(await second.runCommand('/memory attach shop'), 'now uses the project shop-')
  for (const agent of [second, await host.createAgent({ cwd })])
    assertIncludes(await agent.callMemory('view', NOTE_PATH), 'Use bazel.')
})

test('a new directory at an old path starts empty, and is told how to attach', async (t) => {
  const { host } = await startHost(t)
  const cwd = join(host.directory, 'work')
  writeFile(cwd, 'thesis.tex', '')
  await (await host.createAgent({ cwd })).saveNote(NOTE_PATH, 'Use latexmk.\n')
  rmSync(cwd, { recursive: true })
  writeFile(cwd, 'main.py', '')
  const agent = await host.createAgent({ cwd })
  const overview = await agent.runCommand('/memory')
  assertExcludes(overview, NOTE_PATH)
  await agent.runCommand(overview.match(/\/memory attach \S+/)[0])
  assertIncludes(await (await host.createAgent({ cwd })).callMemory('view', NOTE_PATH), 'Use latexmk.')
})
