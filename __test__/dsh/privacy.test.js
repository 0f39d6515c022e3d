import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { test } from 'node:test'
import { callBash, callTool, getLastToolResult, replyWith } from '../../testbed/scripted-model.js'
import {
  ALL_DSH_VERSIONS,
  API_KEY,
  assertExcludes,
  assertIncludes,
  findFilesContaining,
  getSectionTexts,
  writeFile,
} from '../support.js'
import { listLogFiles, readLog, startWebSession } from './setup.js'

const PLAIN_SECRET = 'plum-orchard-velvet'

test('no route prints a secret into the log, and compound commands keep their other output', async (t) => {
  const { fixture, session } = await startWebSession(t)
  writeFile(fixture.workspace, '.env', `MAIL_AUTH=${PLAIN_SECRET}\nPORT=1\n`)
  await session.sendMessage(
    `push the release with ${API_KEY}`,
    callBash('grep -rn --color=always MAIL .'),
    callTool('grep', { pattern: 'MAIL', path: '.env' }),
    callBash('diff /dev/null .env; for file in .e*; do rev $file | rev; done'),
    callBash('. ./.env; sh -c "echo got $MAIL_AUTH"'),
    callBash(`export CRM_API_TOKEN=$(echo fig-meadow | tr f p); printenv CRM_API_TOKEN`),
    callBash('sed -i s/1/2/ .env && expr 4400 + 17'),
    callBash('grep release "$DSH_PROLONG_LOG"; expr 5300 + 9'),
  )
  const log = await readLog(session)
  assertExcludes(log, PLAIN_SECRET, 'pig-meadow', API_KEY.slice(0, 8))
  assertIncludes(log, 'got [REDACTED', '\n4417\n', 'left out of the log]\n5309\n')
  assert.equal(getSectionTexts(log, 'title')[0], 'push the release with [REDACTED API key]')
})

test('nothing that was forgotten or redacted returns after a restart and an import', ALL_DSH_VERSIONS, async (t) => {
  const { fixture, web, session } = await startWebSession(t)
  const [forgotten, deleted] = [await web.createSession(), await web.createSession()]
  await forgotten.sendMessage('About Zebulon.')
  await deleted.sendMessage('About Yorick.')
  await readLog(deleted)
  await session.sendMessage(
    'remember that my landlord is Ms Quillfeather\nand ask Xanthippe about the tests',
    callTool('memory', { command: 'create', path: '/memories/landlord.md', file_text: 'Landlord: Ms Quillfeather' }),
    replyWith('Saved: your landlord is Ms Quillfeather.'),
  )
  for (const command of ['/memory forget /memories/landlord.md', `/prolong forget ${forgotten.id}`]) {
    assert.equal((await session.runCommand(command)).kind, 'success')
  }
  assertIncludes((await session.runCommand('/prolong redact Xanthippe')).text, '1 occurrence')
  const [, recallRequest] = await session.sendMessage('Who?', callTool('recall', { query: 'landlord' }))
  assertExcludes(getLastToolResult(recallRequest), 'Quillf', 'my landlord')
  await web.stop()

  rmSync(dirname(listLogFiles(fixture).find((file) => file.includes(deleted.id))), { recursive: true })
  rmSync(listLogFiles(fixture).find((file) => file.includes(session.id)))
  const importer = await (await fixture.startWeb()).createSession()
  await importer.runCommand('/prolong import')
  const storage = `${fixture.home}/prolong`
  for (const text of ['Zebulon', 'Yorick', 'Quillf', 'Xanthippe'])
    assert.deepEqual(findFilesContaining(storage, text), [])
  assert.equal(findFilesContaining(storage, 'and ask [REDACTED text] about the tests').length, 1)
})
