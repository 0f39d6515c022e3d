import assert from 'node:assert/strict'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import {
  API_KEY,
  assertExcludes,
  assertIncludes,
  findFilesContaining,
  getSectionTexts,
  parseSections,
  readText,
  waitUntil,
  writeFile,
} from '../support.js'
import { logShellCall, restartHost, startHost } from './setup.js'

/** A value that no rule recognises by its shape. */
const PLAIN_SECRET = 'plum-orchard-velvet'
const TEST_OUTPUT = '> shop@1.0.0 test\nFAIL cart.test.js\n11 passing'

test('a title that dsh truncated inside a secret keeps no part of it', async (t) => {
  const { host } = await startHost(t)
  writeFile(host.workspace, '.env', `MAIL_AUTH=${PLAIN_SECRET}\n`)
  for (const secret of [API_KEY, PLAIN_SECRET]) {
    const agent = await host.createAgent()
    const title = `push with ${secret.slice(0, 6)}`
    await agent.runTurn(`push with\n${secret} now`, () => agent.session.append('session/title', { title }))
    assert.match(getSectionTexts(await agent.readLog(), 'title')[0], /^push with \[REDACTED [\w ]+\]$/)
  }
})

test('the values of dotenv files are redacted whatever prints them, also after the file has changed', async (t) => {
  const { host, agent } = await startHost(t)
  const envFile = writeFile(host.workspace, '.env', `MAIL_AUTH=${PLAIN_SECRET}\nDB_PASSWORD=postgres\nSECRET=test\n`)
  writeFile(host.workspace, 'services/api/.env.local', '\ufeffSMS_KEY="fig-meadow-lantern"\r\n')
  writeFile(host.workspace, '.env.example', 'MAIL_AUTH=some-sample-phrase\n')
  const kept = 'postgres test some-sample-phrase'
  const { text } = await logShellCall(agent, './deploy', `${PLAIN_SECRET} fig-meadow-lantern ${kept}`)
  assert.equal(text, `[REDACTED known secret] [REDACTED known secret] ${kept}`)

  writeFileSync(envFile, 'MAIL_AUTH=pear-harbor-copper\n')
  await logShellCall(agent, './compare', `< ${PLAIN_SECRET}\n> pear-harbor-copper`)
  for (const value of [PLAIN_SECRET, 'pear-harbor']) assert.deepEqual(findFilesContaining(host.home, value), [])
})

test("an agent's note can't gain the value of a dotenv file, and a user's can", async (t) => {
  const { host, agent } = await startHost(t)
  writeFile(host.workspace, '.env', `MAIL_AUTH=${PLAIN_SECRET}\n`)
  const path = '/memories/repo/mail.md'
  const reply = await agent.callMemory('create', path, { file_text: `Mail\nUse ${PLAIN_SECRET}\n` })
  assertIncludes(reply, 'line 2 would hold a credential (known secret)')
  assert.deepEqual(findFilesContaining(host.home, PLAIN_SECRET), [])

  await agent.runCommand(`/memory add ${path} Use ${PLAIN_SECRET}`)
  await agent.callMemory('insert', path, { insert_line: 0, insert_text: 'Mail' })
  assertIncludes(await agent.callMemory('view', path), 'Mail', PLAIN_SECRET)
})

test("the secret values of dsh's environment are redacted", async (t) => {
  process.env.CRM_API_TOKEN = PLAIN_SECRET
  t.after(() => delete process.env.CRM_API_TOKEN)
  const { agent } = await startHost(t)
  assert.equal((await logShellCall(agent, './sync', `using ${PLAIN_SECRET}`)).text, 'using [REDACTED known secret]')
})

test('a value is redacted when a command writes it to a dotenv file, or prints it from a variable', async (t) => {
  const { host, agent } = await startHost(t)
  await logShellCall(agent, `cat > .env <<EOF\nMAIL_AUTH=${PLAIN_SECRET}\nEOF`, '')
  await logShellCall(agent, 'echo "$CRM_API_TOKEN"', PLAIN_SECRET)
  await logShellCall(agent, 'printenv CRM_API_TOKEN', PLAIN_SECRET)
  assert.deepEqual(findFilesContaining(host.home, PLAIN_SECRET), [])
})

test('a secret that was redacted once is redacted where it recurs without its name', async (t) => {
  const { host, agent } = await startHost(t)
  await agent.runTurn('the admin password is Gl4cier!Peak. Try Gl4cier!Peak', () => {
    agent.appendShellCall('printenv CRM_API_TOKEN', PLAIN_SECRET)
  })
  await logShellCall(agent, `./connect ${PLAIN_SECRET}`, 'accepted Gl4cier!Peak')
  for (const value of [PLAIN_SECRET, 'Gl4cier']) assert.deepEqual(findFilesContaining(host.home, value), [])
})

test('a compound command that touches a secret file keeps its other output', async (t) => {
  const { agent } = await startHost(t)
  for (const command of ['sed -i s/1/2/ .env && npm test', 'python3 - <<EOF\nhead = node.key\nEOF']) {
    assert.equal((await logShellCall(agent, command, TEST_OUTPUT)).text, TEST_OUTPUT)
  }
  const { text } = await logShellCall(agent, 'cat .env; npm test', `MAIL_AUTH=${PLAIN_SECRET}\n${TEST_OUTPUT}`)
  assert.equal(text, `MAIL_AUTH=[REDACTED secret file]\n${TEST_OUTPUT}`)
})

test('a compound command that reads a log or a note loses only the copied lines', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const noteFile = writeFile(notesDirectory, 'a.md', 'Deploy on Tuesdays.\nNever on Fridays.\n')
  await logShellCall(agent, 'npm test', `E4417 on port 5309\n${TEST_OUTPUT}`)
  for (const [command, copied, expected] of [
    ['grep -c FAIL "$DSH_PROLONG_LOG"; npm test', '1', '1'],
    ['grep -n E4417 "$DSH_PROLONG_LOG"; npm test', '12:E4417 on port 5309', '[1 line left out of the log]'],
    [`cat ${noteFile} && npm test`, 'Deploy on Tuesdays.\nNever on Fridays.', '[2 lines left out of the log]'],
    ['grep -r Fridays ~; npm test', `${noteFile}:Never on Fridays.`, '[1 line left out of the log]'],
  ]) {
    const { text, fields } = await logShellCall(agent, command, `${copied}\n${TEST_OUTPUT}`)
    assert.equal(text, `${expected}\n${TEST_OUTPUT}`, command)
    assertExcludes(fields, 'about=')
  }
  const { text } = await logShellCall(agent, `awk '{print $1}' ${noteFile}; npm test`, `Deploy\n${TEST_OUTPUT}`)
  assert.equal(text, '[4 lines left out of the log]')
})

test('a shell call of the prolong command logs neither the text to redact nor search results', async (t) => {
  const { host, agent } = await startHost(t)
  await logShellCall(agent, 'prolong redact "Ms Quillfeather" && npm test', TEST_OUTPUT)
  await logShellCall(agent, 'prolong search landlord', 'Ms Quillfeather')
  assert.deepEqual(findFilesContaining(host.home, 'Quillfeather'), [])
  assertIncludes(await agent.readLog(), 'npm test', TEST_OUTPUT)
})

test("the results of dsh's own session search are not logged", async (t) => {
  const { host, agent } = await startHost(t, {
    beforeLoad: (newHost) => newHost.addTool('session_search', () => 'Zebulon'),
  })
  await agent.runTurn('go', () => agent.callTool('session_search', { query: 'planet' }))
  assert.deepEqual(findFilesContaining(host.home, 'Zebulon'), [])
})

test('a log of an earlier release is redacted once, by the certain rules only', async (t) => {
  const { host, agent } = await startHost(t)
  await agent.runTurn('use PLACEHOLDER')
  const logFile = agent.env.DSH_PROLONG_LOG
  await host.stop()
  const oldLog = readText(logFile).replace('PLACEHOLDER', `${API_KEY}, password: Tr0ub4dor3`)
  writeFileSync(logFile, oldLog)
  // What a killed pass leaves.
  const temporaryFile = writeFile(dirname(logFile), '.prolong-0123456789abcdef.tmp', oldLog)
  const progressFile = writeFile(join(logFile, '../../..'), 'log-redaction.json', '{"rulesVersion":0}')

  const resumed = await restartHost(t, agent)
  await waitUntil(() => JSON.parse(readText(progressFile)).rulesVersion > 0)
  await resumed.runTurn('next')
  const expected = ['use [REDACTED API key], password: Tr0ub4dor3', 'next']
  assert.deepEqual(getSectionTexts(await resumed.readLog(), 'user'), expected)
  assert(!existsSync(temporaryFile))
})

test('redact erases a text from logs and history for good, and names the notes that hold it', async (t) => {
  const { host, agent } = await startHost(t)
  const other = await host.createAgent({ cwd: dirname(writeFile(host.directory, 'blog/a.txt', '')) })
  await other.runTurn('ask Ms Quillfeather', () => other.session.append('session/title', { title: 'ask Ms Quillf' }))
  await agent.runTurn('hello', async () => {
    agent.appendShellCall('./show', 'to: Ms \x1b[31mQuillfeather\x1b[0m, flat 3')
    await agent.saveNote('/memories/repo/old.md', 'Ms Quillfeather')
    await agent.callMemory('str_replace', '/memories/repo/old.md', { old_str: 'Quillfeather', new_str: 'Q' })
  })
  const noteFile = writeFile(host.home, 'memories/Ms Quillfeather.md', 'Rent: Ms Quillfeather\n')
  assertIncludes(await agent.callTool('recall', { query: 'flat' }), 'Quillfeather')

  const reply = await agent.runCommand('/prolong redact Ms Quillfeather')
  assertIncludes(reply, '3 occurrences', '2 logs', '2 history records', '/memories/[REDACTED text].md')
  assertExcludes(reply, 'Quillf')
  assert.deepEqual(findFilesContaining(host.home, 'Quillf'), [noteFile])
  assertExcludes(await agent.callTool('recall', { query: 'flat' }), 'Quillfeather')

  rmSync(other.env.DSH_PROLONG_LOG)
  const resumed = await restartHost(t, other)
  await resumed.runTurn('Ms Quillfeather again')
  assert.deepEqual(getSectionTexts(await resumed.readLog(), 'user'), ['ask [REDACTED text]', '[REDACTED text] again'])
  assert.deepEqual(findFilesContaining(host.home, 'Quillf'), [noteFile])
})

test("a fork's title keeps no part of a redacted text, whether the fork precedes or follows the command", async (t) => {
  const { host, agent } = await startHost(t)
  const setTitle = ({ session }, title) => session.append('session/title', { title })
  const createFork = async (parent, title) => {
    const fork = await parent.fork()
    await fork.runTurn('continue', () => setTitle(fork, title))
    return fork
  }
  await agent.runTurn('ask Ms Quillfeather today', () => setTitle(agent, 'ask Ms Quillf'))
  const earlier = await createFork(agent, 'ask Ms Quillf (1)')
  const renamed = await createFork(agent, 'ask again')
  await agent.runCommand('/prolong redact Ms Quillfeather')
  const later = await createFork(earlier, 'ask Ms Quillf (2)')
  assert.deepEqual(getSectionTexts(await earlier.readLog(), 'title'), ['ask [REDACTED text] (1)'])
  assert.deepEqual(getSectionTexts(await later.readLog(), 'title'), ['ask [REDACTED text] (2)'])
  assert.deepEqual(getSectionTexts(await renamed.readLog(), 'title'), ['ask again'])
  assert.deepEqual(findFilesContaining(host.home, 'Quillf'), [])
})

test("the text to redact is in neither dsh's record nor any file", async (t) => {
  const { host, agent } = await startHost(t)
  await agent.runTurn('hello')
  await agent.runCommand('/prolong redact Quillfeather')
  await agent.runCommand('/prolong redcat Quillfeather')
  await agent.flush()
  assertExcludes(JSON.stringify(agent.events), 'Quillfeather')
  assert.deepEqual(findFilesContaining(host.home, 'Quillfeather'), [])
})

test('redact rewrites a log that another host is writing, and that host continues it', async (t) => {
  const { host, agent } = await startHost(t)
  const { agent: other } = await startHost(t, { directory: host.directory })
  await agent.runTurn('call Quillfeather', async () => {
    await agent.flush()
    assertIncludes(await other.runCommand('/prolong redact Quillfeather'), '1 occurrence')
    agent.appendAssistantMessage('Quillfeather did not answer.')
  })
  const texts = parseSections(await agent.readLog()).map(({ text }) => text)
  assert.deepEqual(texts, ['call [REDACTED text]', '[REDACTED text] did not answer.', ''])
})

test('redact covers a log that an editor saved in another encoding, and rejects a text that is too short', async (t) => {
  const { host, agent } = await startHost(t)
  await agent.runTurn('call Quillfeather')
  const resaved = `\ufeff${(await agent.readLog()).replaceAll('\n', '\r\n')}`
  const directory = dirname(agent.env.DSH_PROLONG_LOG)
  writeFile(directory, 'log.txt~', resaved)
  const wideFile = writeFile(directory, 'wide.txt', Buffer.from(resaved, 'utf16le'))
  assertIncludes(await agent.runCommand('/prolong redact Quillfeather'), '3 logs')
  assert.deepEqual(findFilesContaining(host.home, 'Quillfeather'), [])
  assertIncludes(readText(wideFile), 'call [REDACTED text]\r\n')
  assert.match(await agent.runCommand('/prolong redact al'), /^Error: .*4 to 4096 bytes/)
})
