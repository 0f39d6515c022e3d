import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  API_KEY,
  POSIX_ONLY,
  assertExcludes,
  assertIncludes,
  findFilesContaining,
  generateLines,
  readText,
  writeFile,
} from '../support.js'
import { startHost } from './setup.js'

const NOTE_PATH = '/memories/a.md'

test('the six commands reply as the protocol specifies, in every scope', async (t) => {
  const { agent } = await startHost(t)
  for (const root of ['/memories', '/memories/repo', '/memories/session']) {
    const path = `${root}/db/a.md`
    const moved = `${root}/db/b.md`
    assert.equal(await agent.saveNote(path, 'one\ntwo\n'), `File created successfully at: ${path}`)
    assert.equal(
      await agent.callMemory('insert', path, { insert_line: 0, insert_text: 'zero\n' }),
      `The file ${path} has been edited.`,
    )
    assert.match(
      await agent.callMemory('str_replace', path, { old_str: 'two', new_str: '2' }),
      /^The memory file has been edited\..*\n[^]* {5}3\t2$/,
    )
    assert.equal(
      await agent.callMemory('view', path),
      `Here's the content of ${path} with line numbers:\n     1\tzero\n     2\tone\n     3\t2`,
    )
    assert.equal(
      await agent.callMemory('rename', undefined, { old_path: path, new_path: moved }),
      `Successfully renamed ${path} to ${moved}`,
    )
    assertIncludes(
      await agent.callMemory('view', root),
      `Here're the files and directories up to 2 levels deep in ${root},`,
      `\t${root}/db/\n11B\t${moved}`,
    )
    assert.equal(await agent.callMemory('delete', `${root}/db`), `Successfully deleted ${root}/db`)
    assert.equal(
      await agent.callMemory('view', moved),
      `Error: The path ${moved} does not exist. Please provide a valid path.`,
    )
  }
})

test('argument variants that models send are accepted, and a missing argument is named', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  await agent.callMemory('create', NOTE_PATH, { file_text: 'a\n', old_str: null, view_range: null })
  await agent.callMemory('insert', NOTE_PATH, { insert_line: '1', new_str: 'b' })
  await agent.callMemory('rename', NOTE_PATH, { new_path: '/memories/b.md' })
  assert.equal(readText(notesDirectory, 'b.md'), 'a\nb\n')
  assertIncludes(await agent.callMemory('view'), '\t/memories/b.md', '\t/memories/repo/', '\t/memories/session/')
  assertIncludes(await agent.callMemory('create', NOTE_PATH), 'Error:', '`file_text`')
  assertIncludes(await agent.callMemory('insert', NOTE_PATH, { insert_text: 'x' }), 'Error:', '`insert_line`')
  for (const args of [{}, { command: 'append' }, [], 'view'])
    assertIncludes(await agent.callTool('memory', args), 'Error: Give `command`')
})

test('str_replace needs exactly one match, and stores its replacement literally', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const replaceText = (old_str, new_str) =>
    agent.callMemory('str_replace', NOTE_PATH, { old_str, ...(new_str && { new_str }) })
  await agent.saveNote(NOTE_PATH, 'x x\none\ntwo\nend\n')
  assertIncludes(await replaceText('x', 'y'), 'Error:', 'Multiple occurrences of old_str `x` in lines: 1, 1')
  assertIncludes(await replaceText('', 'y'), 'Error:', "can't be empty")
  assertIncludes(await replaceText('three', 'y'), 'Error:', 'did not appear verbatim')
  await replaceText('one\ntwo', "cost $$5, $& $1 $' $`")
  await replaceText('end\n')
  assert.equal(readText(notesDirectory, 'a.md'), "x x\ncost $$5, $& $1 $' $`\n")
})

test('ranges stop at the end of the file, and an out-of-range start reports the line count', async (t) => {
  const { agent } = await startHost(t)
  await agent.saveNote(NOTE_PATH, 'a\nb\n')
  assert.match(await agent.callMemory('view', NOTE_PATH, { view_range: [2, -1] }), /:\n {5}2\tb$/)
  assert.match(await agent.callMemory('view', NOTE_PATH, { view_range: [1, 99] }), /\ta\n {5}2\tb$/)
  assertIncludes(await agent.callMemory('view', NOTE_PATH, { view_range: [9, 10] }), 'Error:', 'has 2 lines')
  assertIncludes(await agent.callMemory('insert', NOTE_PATH, { insert_line: 3, insert_text: 'c' }), 'Error:', '[0, 2]')
})

test('a long view fits the limit as a whole, and following its ranges shows every line', async (t) => {
  const { agent, notesDirectory } = await startHost(t, { kit: { maxViewBytes: 2000 } })
  writeFile(
    notesDirectory,
    'a.md',
    generateLines(300, (line) => `${line} ${'🦊𠮷'.repeat(line === 150 ? 900 : 3)}`),
  )
  const lineNumbers = []
  for (let range = '[1, -1]'; range;) {
    const reply = await agent.callMemory('view', NOTE_PATH, { view_range: JSON.parse(range) })
    assert(Buffer.byteLength(reply) <= 2000 && reply.isWellFormed() && !reply.includes('\ufffd'))
    for (const [, lineNumber] of reply.matchAll(/^ +(\d+)\t/gm)) lineNumbers.push(Number(lineNumber))
    range = reply.match(/view_range (\[\d+, \d+\])\.\]$/)?.[1]
  }
  assert.equal(`${lineNumbers.join('\n')}\n`, generateLines(300, String))
})

test('create replaces only a note that this session has viewed', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  writeFile(notesDirectory, 'a.md', 'by hand\n')
  assertIncludes(await agent.saveNote(NOTE_PATH, 'new\n'), 'Error:', 'View it first')
  await agent.callMemory('view', NOTE_PATH)
  writeFile(notesDirectory, 'a.md', 'by hand, again\n')
  assertIncludes(await agent.saveNote(NOTE_PATH, 'new\n'), 'Error:', 'View it first')
  await agent.callMemory('view', NOTE_PATH)
  assertIncludes(await agent.saveNote(NOTE_PATH, 'new\n'), 'replaced the earlier text')
  await agent.runCommand('/memory undo')
  assert.equal(readText(notesDirectory, 'a.md'), 'by hand, again\n')
})

test('an edit applies to the current file content', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  await agent.saveNote(NOTE_PATH, 'one\n')
  writeFile(notesDirectory, 'a.md', 'one\nby hand\n')
  await agent.callMemory('str_replace', NOTE_PATH, { old_str: 'one', new_str: '1' })
  assert.equal(readText(notesDirectory, 'a.md'), '1\nby hand\n')
})

test('a BOM, line endings and the file mode survive an edit', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const file = writeFile(notesDirectory, 'a.md', '\ufeffa\r\nb\r\n')
  chmodSync(file, 0o664)
  const { mode } = statSync(file)
  await agent.callMemory('str_replace', NOTE_PATH, { old_str: 'a\nb', new_str: 'a\nc' })
  await agent.callMemory('insert', NOTE_PATH, { insert_line: 2, insert_text: 'd' })
  assert.deepEqual([readText(file), statSync(file).mode], ['\ufeffa\r\nc\r\nd\r\n', mode])
  assertExcludes((await agent.callMemory('view', NOTE_PATH)) + (await agent.renderPrompt()), '\ufeff', '\r')

  writeFile(notesDirectory, 'a.md', 'a\r\nb\nc\r\nd')
  await agent.callMemory('str_replace', NOTE_PATH, { old_str: 'c', new_str: 'C' })
  assert.equal(readText(file), 'a\r\nb\nC\r\nd')
})

test('a file that is not UTF-8 is reported and not modified', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  writeFile(notesDirectory, 'good.md', 'still loads\n')
  const files = { 'old.md': Buffer.from('d6d0cec4', 'hex'), 'wide.md': Buffer.from('wide\n', 'utf16le') }
  for (const [name, bytes] of Object.entries(files)) writeFile(notesDirectory, name, bytes)
  for (const [name, bytes] of Object.entries(files)) {
    for (const command of ['view', 'insert', 'create']) {
      const args = { insert_line: 0, insert_text: 'x', file_text: 'x' }
      assertIncludes(
        await agent.callMemory(command, `/memories/${name}`, args),
        'Error:',
        'not UTF-8',
        'save it as UTF-8',
      )
    }
    assert.deepEqual(readFileSync(join(notesDirectory, name)), bytes)
    assertIncludes(await agent.renderPrompt(), 'still loads', `/memories/${name} is skipped: not UTF-8`)
  }
})

test('an invalid path is rejected with an example, and nothing is written', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const paths = ['\\memories\\a.md', '/memories/../a.md', '/memories/repo/../../a.md', '/memoriesx/a.md', 'a.md']
  for (const path of [
    ...paths,
    '/memories/nul.md',
    '/memories/a:b.md',
    '/memories/%2e%2e/a.md',
    '/memories/a\0.md',
    '/memories/.git/x',
  ]) {
    assertIncludes(await agent.saveNote(path, 'x'), 'Error:', 'is not allowed', '/memories/repo/build.md')
  }
  assert(!existsSync(notesDirectory))
})

test('scope roots cannot be deleted or renamed, and rename neither crosses scopes nor overwrites', async (t) => {
  const { agent } = await startHost(t)
  await agent.saveNote(NOTE_PATH, 'a')
  await agent.saveNote('/memories/b.md', 'b')
  for (const root of ['/memories', '/memories/repo/', '/memories/session']) {
    assertIncludes(await agent.callMemory('delete', root), 'Error:', 'root of a scope')
    assertIncludes(await agent.callMemory('rename', root, { new_path: `${root}/x` }), 'Error:', 'root of a scope')
  }
  assertIncludes(
    await agent.callMemory('rename', NOTE_PATH, { new_path: '/memories/repo/a.md' }),
    'Error:',
    'different scopes',
  )
  assertIncludes(
    await agent.callMemory('rename', NOTE_PATH, { new_path: '/memories/b.md' }),
    'Error:',
    'already exists',
  )
})

test('a symlinked root works, and no symlink inside it is followed', POSIX_ONLY, async (t) => {
  const { host, agent, notesDirectory } = await startHost(t)
  const dotfiles = join(host.directory, 'dotfiles')
  const outside = join(host.directory, 'outside')
  for (const directory of [dotfiles, host.home]) mkdirSync(directory)
  symlinkSync(dotfiles, notesDirectory)
  symlinkSync(writeFile(outside, 'private.md', 'PRIVATE\n'), join(notesDirectory, 'file.md'))
  symlinkSync(join(outside, 'new.md'), join(notesDirectory, 'dangling.md'))
  symlinkSync(outside, join(notesDirectory, 'directory'))
  symlinkSync('loop.md', join(notesDirectory, 'loop.md'))

  await agent.saveNote(NOTE_PATH, 'works\n')
  assert.equal(readText(dotfiles, 'a.md'), 'works\n')
  for (const path of ['file.md', 'dangling.md', 'directory/private.md', 'directory/new.md', 'loop.md']) {
    for (const command of ['view', 'create', 'delete']) {
      assertIncludes(
        await agent.callMemory(command, `/memories/${path}`, { file_text: 'x' }),
        'Error:',
        'symbolic link',
      )
    }
  }
  assertIncludes(await agent.callMemory('rename', NOTE_PATH, { new_path: '/memories/directory/a.md' }), 'Error:')
  assert.deepEqual([readdirSync(outside), readText(outside, 'private.md')], [['private.md'], 'PRIVATE\n'])
  assertIncludes(await agent.renderPrompt(), '/memories/file.md is skipped', 'link the whole folder')
  assertExcludes((await agent.renderPrompt()) + (await agent.callMemory('view')), 'PRIVATE', 'private.md')
})

test(
  'a huge file, a FIFO and a directory over the entry limit are reported and never read in full',
  POSIX_ONLY,
  async (t) => {
    const { agent, notesDirectory } = await startHost(t)
    truncateSync(writeFile(notesDirectory, 'huge.md', ''), 2 ** 30)
    execFileSync('mkfifo', [join(notesDirectory, 'pipe.md')])
    for (let index = 0; index < 5100; index++) writeFile(notesDirectory, `many/${index}.md`, '')
    writeFile(notesDirectory, 'z.md', 'still loads\n')
    assertIncludes(
      await agent.renderPrompt(),
      'still loads',
      'huge.md is skipped: larger than 2M',
      'pipe.md is skipped',
      'more than 5000 entries',
    )
    assertIncludes(await agent.callMemory('view', '/memories/huge.md'), 'Error:', 'larger than 2M')
    assertIncludes(await agent.callMemory('view', '/memories/pipe.md'), 'Error:', 'special file')
    assertIncludes(await agent.callMemory('view', '/memories/many'), 'more entries are not shown')
    assertIncludes(await agent.callMemory('delete', '/memories/many'), 'Error:', 'nothing was changed')
    assertIncludes(await agent.saveNote(NOTE_PATH, 'x'.repeat(200_001)), 'Error:', 'the limit is 200000')
  },
)

test('a credential is rejected, also when an edit completes it, and is written to no file', async (t) => {
  const { host, agent } = await startHost(t)
  await agent.saveNote(NOTE_PATH, `# Keys\nkey: ${API_KEY.slice(0, 6)} HERE\n`)
  for (const reply of [
    await agent.saveNote('/memories/repo/b.md', `# Keys\nkey: ${API_KEY}\n`),
    await agent.callMemory('str_replace', NOTE_PATH, { old_str: ' HERE', new_str: API_KEY.slice(6) }),
  ]) {
    assertIncludes(reply, 'Error:', 'line 2', 'API key')
    assertExcludes(reply, API_KEY.slice(6))
  }
  const commandReply = await agent.runCommand(`/memory add /memories/a.md ${API_KEY}`)
  assertIncludes(commandReply, 'Error:', 'API key', '--force')
  assertExcludes(commandReply, API_KEY.slice(6))
  await agent.flush()
  assert.deepEqual(findFilesContaining(host.home, API_KEY.slice(6)), [])
})

test('hashes and variables are accepted, and so is removing a key that an external edit added', async (t) => {
  const { agent, notesDirectory } = await startHost(t)
  const text = `9fceb02d0ae598e95dc970b74767f19372d61af8 ${crypto.randomUUID()}\ntoken = next_token()\nAPI_KEY=$API_KEY\n`
  assertIncludes(await agent.saveNote(NOTE_PATH, text), 'created successfully')
  writeFile(notesDirectory, 'a.md', `${text}${API_KEY}\n`)
  await agent.callMemory('str_replace', NOTE_PATH, { old_str: `${API_KEY}\n` })
  assert.equal(readText(notesDirectory, 'a.md'), text)
})

test('a fork starts with a copy of the session notes, and a subagent shares them', async (t) => {
  const { agent } = await startHost(t)
  const plan = '/memories/session/plan.md'
  const insertLine = (author, line) => author.callMemory('insert', plan, { insert_line: 0, insert_text: line })
  await agent.runTurn('Plan it.', () => agent.saveNote(plan, 'start\n'))
  const fork = await agent.fork()
  const subagent = await agent.createSubagent()
  const unrelated = await agent.host.createAgent()
  await insertLine(fork, 'by fork')
  await insertLine(subagent, 'by subagent')
  assert.match(await fork.callMemory('view', plan), /\tby fork\n.*\tstart$/)
  assert.match(await agent.callMemory('view', plan), /:\n.*\tby subagent\n.*\tstart$/)
  assertIncludes(await unrelated.callMemory('view', plan), 'does not exist')

  await agent.saveNote(NOTE_PATH, 'mine\n')
  assertIncludes(await subagent.callMemory('view', NOTE_PATH), 'mine')
  assertIncludes(await subagent.saveNote('/memories/b.md', 'x'), 'Error:', 'subagent')
})

test('created files and directories are private to the user', POSIX_ONLY, async (t) => {
  const { host, agent } = await startHost(t)
  await agent.runTurn('Save.', () =>
    Promise.all(['a', 'repo/d/a', 'session/a'].map((path) => agent.saveNote(`/memories/${path}.md`, 'x'))),
  )
  for (const path of readdirSync(host.home, { recursive: true })) {
    const status = statSync(join(host.home, path))
    assert.equal(status.mode & 0o777, status.isDirectory() ? 0o700 : 0o600, path)
  }
  assert.deepEqual(readdirSync(host.workspace), [])
})

test('repo notes are in the workspace only with repoLocation: workspace', async (t) => {
  const { host, agent } = await startHost(t)
  for (const directory of ['.dsh/memories', 'memories/repo'])
    writeFile(host.workspace, `${directory}/rules.md`, 'From the clone\n')
  assertExcludes(await agent.renderPrompt(), 'rules.md')

  const shared = await startHost(t, { directory: host.directory, kit: { repoLocation: 'workspace' } })
  await shared.agent.saveNote('/memories/repo/a.md', 'shared\n')
  assert.deepEqual(readdirSync(join(host.workspace, '.dsh/memories')).toSorted(), ['a.md', 'rules.md'])
  assertIncludes(await shared.agent.renderPrompt(), '/memories/repo/rules.md')
})
