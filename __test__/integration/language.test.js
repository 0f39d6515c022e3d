import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { test } from 'node:test'
import { API_KEY, assertExcludes, assertIncludes, writeFile } from '../support.js'
import { startHost } from './setup.js'

/** Starts a host whose client has announced Chinese. */
async function startChineseHost(t, options) {
  const context = await startHost(t, options)
  await context.agent.runTurn('Hello.')
  await context.host.provideConnection()
  await context.host.callPage({ call: 'connect', locale: 'zh' })
  return context
}

test('the reason for a rejected argument is in Chinese, and the model receives English', async (t) => {
  const { agent } = await startChineseHost(t)
  const expectedReplies = {
    '/prolong forget nothing': '找不到这个会话',
    '/prolong redact ab': '当前为 2 字节',
    [`/prolong search ${'word '.repeat(3000)}`]: '请只保留关键词',
    [`/memory add ${API_KEY}`]: '疑似凭据（API 密钥）',
  }
  for (const [command, expected] of Object.entries(expectedReplies))
    assertIncludes(await agent.runCommand(command), expected)
  assert.doesNotMatch(await agent.callMemory('view', { path: '/memories/nothing.md' }), /\p{Script=Han}/u)
})

test('status names a disabled feature and its cause in Chinese', async (t) => {
  const { agent } = await startChineseHost(t, { beforeLoad: (host) => host.addTool('memory', () => 'external') })
  assertIncludes(await agent.runCommand('/prolong status'), 'memory 工具已停用。另一个插件有同名的工具。', 'toolName')
})

test("the page's problems and authors are in the language of the request", async (t) => {
  const { host, agent, notesDirectory } = await startChineseHost(t)
  const callPage = (request) => host.callPage({ ...request, locale: 'zh' })
  const saveText = (text) => callPage({ call: 'save', path: '/memories/a.md', text, revision: null })
  const { message } = (await saveText(API_KEY)).error
  assertIncludes(message, 'API 密钥')
  assertExcludes(message, '--force')
  await saveText('one')
  assert.equal((await callPage({ call: 'history', skip: 0 })).value.changes[0].author, '“记忆”页面')

  writeFile(notesDirectory, 'a.md', Buffer.from([0xd6, 0xd0, 0xce, 0xc4]))
  assertIncludes((await callPage({ call: 'notes' })).value.user.notes[0].problem, '不是 UTF-8 文本')
  rmSync(notesDirectory, { recursive: true })
  writeFile(host.home, 'memories', '')
  assertIncludes((await callPage({ call: 'notes' })).value.user.problem, '被一个已有文件占用')
  assertIncludes(await agent.runCommand('/memory'), '被一个已有文件占用')
})

test('only an announcement changes the language of replies', async (t) => {
  const { host, agent } = await startChineseHost(t)
  await host.callPage({ call: 'notes', locale: 'en' })
  assertIncludes(await agent.runCommand('/memory help'), '/memory 的命令')
})
