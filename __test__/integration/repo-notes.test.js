import assert from 'node:assert/strict'
import { globSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { assertExcludes, assertIncludes, generateLines, readText, writeFile } from '../support.js'
import { startHost } from './setup.js'

const renderNewPrompt = async (host) => (await host.createAgent()).renderPrompt()

test('top-level repo notes are loaded within repoLoadBytes, and the prompt says what was cut', async (t) => {
  const { host, agent } = await startHost(t, { kit: { repoLoadBytes: 1000 } })
  await agent.saveNote('/memories/repo/build.md', '# Build\nRun bin/test.\n')
  await agent.saveNote('/memories/repo/deep/db.md', '# Database\nNested body\n')
  await agent.saveNote(
    '/memories/repo/long.md',
    generateLines(100, (line) => `Rule ${line} ${'x'.repeat(60)}`),
  )
  const prompt = await renderNewPrompt(host)
  assertIncludes(prompt, '/memories/repo/build.md\n```\n# Build\nRun bin/test.\n```', '"# Database"', 'Rule 1 ')
  assert.match(prompt, /1000 bytes:\n- \/memories\/repo\/long\.md: lines \d+-100/)
  assertExcludes(prompt, 'Nested body', 'Rule 20 ')
})

for (const kit of [{ repoLoadBytes: 0 }, { repoLocation: 'workspace' }]) {
  test(`with ${JSON.stringify(kit)} repo notes are only listed`, async (t) => {
    const { host, agent } = await startHost(t, { kit })
    await agent.saveNote('/memories/repo/build.md', '# Build\nRun bin/test.\n')
    const prompt = await renderNewPrompt(host)
    assertIncludes(prompt, '"# Build"')
    assertExcludes(prompt, 'Run bin/test.')
  })
}

test('a loaded, viewed or recalled note that names a deleted file is marked with its age, and not changed', async (t) => {
  const { host, agent } = await startHost(t)
  for (const path of ['scripts/deploy.sh', 'release.py', 'src/app.js']) writeFile(host.workspace, path, '')
  const text = 'Deploy with scripts/deploy.sh, then `release.py`. See src/app.js:12.\n'
  await agent.saveNote('/memories/repo/deploy.md', text)
  assertExcludes(await renderNewPrompt(host), 'May be stale')

  const [file] = globSync(join(host.home, 'prolong/projects/*/memories/deploy.md'))
  const modified = new Date(Date.now() - 40.5 * 86_400_000)
  utimesSync(file, modified, modified)
  for (const path of ['scripts', 'release.py']) rmSync(join(host.workspace, path), { recursive: true })
  for (const reply of [
    await renderNewPrompt(host),
    await agent.callMemory('view', '/memories/repo/deploy.md'),
    await agent.callTool('recall', { query: 'deploy', scope: 'notes' }),
  ])
    assertIncludes(reply, 'scripts/deploy.sh, release.py no longer exist', '40 days ago')
  assert.equal(readText(file), text)
})

test('text that only looks like a path is not marked', async (t) => {
  const { host, agent } = await startHost(t)
  writeFile(host.workspace, 'packages/web/src/index.ts', '')
  const lookAlikes = [
    'Node.js and/or TCP/IP, `res.json`, `console.log`, application/json, v1.2/1.3, origin/main',
    'https://example.com/docs/a.html example.com/a.js /etc/app/a.conf ~/.config/a.toml api/v1/users.json',
    '@acme/core/index.js lodash/fp.js src/**/*.ts src/<name>.ts path/to/file.py dist/bundle.js `src/index.ts`',
  ]
  await agent.saveNote('/memories/repo/a.md', lookAlikes.join('\n'))
  const prompt = await renderNewPrompt(host)
  assertIncludes(prompt, 'TCP/IP')
  assertExcludes(prompt, 'May be stale')
})
