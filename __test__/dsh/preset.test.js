import assert from 'node:assert/strict'
import { cpSync, existsSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { ROOT } from '../../testbed/dsh-fixture.js'
import { getLastToolResult, getSystemPrompt, getToolNames, saveNote } from '../../testbed/scripted-model.js'
import { ALL_DSH_VERSIONS, assertExcludes, assertIncludes, countOccurrences, readText, writeFile } from '../support.js'
import { DSH, createFixture, startWebSession } from './setup.js'

const getParagraphs = (request) => getSystemPrompt(request).split('\n\n')
const PRESET_DIRECTORY = '.agent-presets/coding-kit'
const PRESET_FILES_ONLY = { ...ALL_DSH_VERSIONS, skip: DSH.line === '0.2.1' && 'this dsh keeps presets in memory' }

test(
  "coding-kit exists as soon as dsh prints its address, and is standard with the plugin's persona",
  ALL_DSH_VERSIONS,
  async (t) => {
    const { web, session } = await startWebSession(t)
    const presets = await web.listPresets()
    assert.equal(presets.find(({ id }) => id === 'coding-kit').name, 'Coding Kit 编码助手模式')

    const standardSession = await web.createSession({ agentPreset: 'standard' })
    await session.runCommand('/plan')
    await standardSession.runCommand('/plan')
    const [kit] = await session.sendMessage('Hello.')
    const [standard] = await standardSession.sendMessage('Hello.')
    assert.deepEqual(getToolNames(kit), getToolNames(standard))
    const replaced = getParagraphs(standard).filter((paragraph) => !getParagraphs(kit).includes(paragraph))
    assert.deepEqual(
      replaced.map((paragraph) => paragraph.split(' ', 4).join(' ')),
      ['You are an AI', 'You are a coding', ...(DSH.line === '0.1.5' ? ['Your working directory is'] : [])],
    )
    assertIncludes(getSystemPrompt(kit), 'exit_plan_mode', 'Use the read tool')
    assertIncludes(getSystemPrompt(standard), '# The session log')
    assertExcludes(getSystemPrompt(standard), 'careful engineer')

    const minimal = await web.createSession({ agentPreset: 'minimal' })
    assertIncludes(
      (await minimal.runCommand('/prolong status')).text,
      "The log's prompt section is off",
      'minimal',
      `dsh ${DSH.version}`,
    )
  },
)

test('the composed configuration shows both rows, whose values are the defaults', async (t) => {
  const fixture = await createFixture(t, 'headless')
  assertIncludes(
    (await fixture.runDsh('--profile', 'headless', '--dump-config')).stdout,
    'id: prolong-memory',
    'denyKeep: 20',
    'id: coding-kit',
    'autoLoadLines: 200',
  )
  const [shipped] = (await fixture.runHeadless('Hello.')).requests
  fixture.writePatch('headless', [
    { id: 'prolong-memory', config: {} },
    { id: 'coding-kit', config: {} },
  ])
  const [unconfigured] = (await fixture.runHeadless('Hello.')).requests
  assert.deepEqual([getSystemPrompt(unconfigured), unconfigured.tools], [getSystemPrompt(shipped), shipped.tools])

  fixture.writePatch('headless', [{ id: 'coding-kit', config: { autoLoadLine: 5 } }])
  // The older releases exit with the error; 0.2.1 prints it and continues without the row.
  const { stderr } = await fixture.runHeadless('Hello.').catch((error) => error)
  assertIncludes(stderr, 'autoLoadLine')
})

test(
  'an edited preset is preserved, its persona row overrides the kit, and deleting it restores the default',
  PRESET_FILES_ONLY,
  async (t) => {
    const { fixture, web } = await startWebSession(t)
    await web.stop()
    const shipped = readText(fixture.home, PRESET_DIRECTORY, 'agent.cordis.yml')
    const edited = shipped.replace(
      '  name: dsh-prolong-kit/persona\n',
      '$&  config: { text: Be brief., recall: false }\n',
    )
    writeFile(fixture.home, `${PRESET_DIRECTORY}/agent.cordis.yml`, edited)
    const second = await fixture.startWeb()
    const [request] = await (await second.createSession()).sendMessage('Hello.')
    assertIncludes(getSystemPrompt(request), 'Be brief.\n\n<memoryProtocol>')
    assert(!getToolNames(request).includes('recall') && !getSystemPrompt(request).includes('# Recall'))
    assert.equal(readText(fixture.home, PRESET_DIRECTORY, 'agent.cordis.yml'), edited)

    await second.stop()
    rmSync(join(fixture.home, PRESET_DIRECTORY), { recursive: true })
    await (await fixture.startWeb()).createSession()
    assert.equal(readText(fixture.home, PRESET_DIRECTORY, 'agent.cordis.yml'), shipped)
  },
)

test('a preset that cannot be written does not fail the boot', PRESET_FILES_ONLY, async (t) => {
  const fixture = await createFixture(t)
  writeFile(fixture.home, PRESET_DIRECTORY, 'a file in the way')
  const web = await fixture.startWeb()
  const session = await web.createSession({ agentPreset: 'standard' })
  assert.equal((await session.sendMessage('Hello.')).length, 1)
  assertIncludes(web.output, 'The coding-kit preset is off')
})

test(
  'without its binary dsh boots, old sessions open, and one message gives the platform and the fix',
  ALL_DSH_VERSIONS,
  async (t) => {
    const { fixture, web, session } = await startWebSession(t)
    await session.sendMessage('Hello.')
    await web.stop()
    const copy = join(fixture.directory, 'plugin')
    for (const path of ['package.json', ...JSON.parse(readText(ROOT, 'package.json')).files]) {
      if (existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(copy, path), { recursive: true })
    }
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'))
    await fixture.runDsh('plugin', '--profile', 'web', 'add', copy)

    const broken = await fixture.startWeb()
    const [request] = await broken.getSession(session.id).sendMessage('Still there?')
    assert(!getToolNames(request).includes('memory'))
    assert.equal(countOccurrences(broken.output, `no working binary for ${process.platform}-${process.arch}`), 1)
    assertIncludes(broken.output, 'npm run build')
  },
)

test('headless, which has no presets, gets the kit, and its next run loads the note', ALL_DSH_VERSIONS, async (t) => {
  const fixture = await createFixture(t, 'headless')
  const first = await fixture.runHeadless('Remember.', saveNote('/memories/a.md', 'use {{pnpm}}\n'))
  assert(getSystemPrompt(first.requests[0]).startsWith('You are a coding agent running on the'))
  assertIncludes(getLastToolResult(first.requests[1]), 'File created')
  assert.equal(first.stderr, '')
  assertIncludes(getSystemPrompt((await fixture.runHeadless('Again.')).requests[0]), 'use {{pnpm}}')
})
