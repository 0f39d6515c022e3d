// Installs the plugin by each documented method, outside the checkout and into a new dsh home, then saves a note
// and greps the log: `npm run check-install [-- METHOD…]`.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { DshFixture } from '../testbed/dsh-fixture.js'
import { callBash, getLastToolResult, getSystemPrompt, saveNote } from '../testbed/scripted-model.js'
import { ROOT, captureOutput, exitWithError, runProgram } from './process.js'
import { packTarballs } from './release/pack.js'
import { installNpmTool } from './setup.js'

const temporaryDirectory = mkdtempSync(join(tmpdir(), 'prolong-install-'))
process.on('exit', () => rmSync(temporaryDirectory, { recursive: true, force: true }))

/** @param {string[]} args the arguments of `dsh plugin add` */
async function checkInstall(...args) {
  await using fixture = await DshFixture.create([])
  await fixture.runDsh('plugin', '--profile', 'web', 'add', ...args)
  const web = await fixture.startWeb()
  const note = saveNote('/memories/a.md', 'Use pnpm.\n')
  const session = await web.createSession()
  const requests = await session.sendMessage(
    'Work.',
    note,
    callBash('echo E$((4400 + 17))'),
    callBash('grep ^E4417 "$DSH_PROLONG_LOG"'),
  )
  assert.equal(getLastToolResult(requests[3]).trim(), 'E4417')
  const nextSession = await web.createSession()
  const [nextRequest] = await nextSession.sendMessage('Again.')
  assert.match(getSystemPrompt(nextRequest), /Use pnpm\./)
  assert.match(await (await fetch(web.origin, { headers: web.headers })).text(), /dsh-prolong-kit/)
  assert.match(JSON.stringify(await web.callPage({ call: 'notes' })), /memories\/a\.md/)

  const cliPath = join(fixture.home, 'profiles/web/node_modules/.bin/prolong')
  const cliOptions = { cwd: fixture.workspace, env: { ...process.env, DSH_HOME: fixture.home } }
  assert.match(String(runProgram(cliPath, ['search', 'E4417'], { ...cliOptions, stdio: 'pipe' })), /E4417/)
}

/** Clones the committed state of this repository, and returns the clone's URL. */
function createGitUrl() {
  const clone = mkdtempSync(join(temporaryDirectory, 'clone-'))
  runProgram('git', ['clone', '--quiet', ROOT, clone])
  return `git+${pathToFileURL(clone)}`
}

/** Starts Verdaccio on loopback. It stores the plugin's packages, and proxies others to npm's configured registry. */
async function startRegistry() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const address = `127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (probe.address()).port}`
  await once(probe.close(), 'close')
  const config = {
    storage: join(temporaryDirectory, 'storage'),
    max_body_size: '100mb',
    uplinks: { upstream: { url: captureOutput('npm', ['config', 'get', 'registry']) } },
    packages: { 'dsh-prolong-kit*': { access: '$all', publish: '$all' }, '**': { access: '$all', proxy: 'upstream' } },
  }
  writeFileSync(join(temporaryDirectory, 'verdaccio.yaml'), JSON.stringify(config))
  installNpmTool('verdaccio', '6.10.4')
  const server = spawn('verdaccio', ['--config', join(temporaryDirectory, 'verdaccio.yaml'), '--listen', address], {
    stdio: 'ignore',
  })
  process.on('exit', () => server.kill())
  server.unref()
  while (!(await fetch(`http://${address}/-/ping`).catch(() => false))) {
    if (server.exitCode !== null) exitWithError('Verdaccio did not start.')
    await sleep(200)
  }
  return address
}

/** @type {Record<string, () => Promise<void>>} */
const INSTALL_METHODS = {
  async tarball() {
    runProgram('npm', ['pack', '--silent', '--pack-destination', temporaryDirectory])
    await checkInstall(
      join(temporaryDirectory, readdirSync(temporaryDirectory).find((name) => name.endsWith('.tgz')) ?? ''),
    )
  },
  async registry() {
    const address = await startRegistry()
    const registry = `--registry=http://${address}`
    for (const tarball of packTarballs([join(ROOT, 'native')], join(ROOT, 'dist', 'check-install')))
      runProgram('npm', ['publish', '--silent', tarball, registry, `--//${address}/:_authToken=none`])
    await checkInstall('dsh-prolong-kit', registry, '--ignore-scripts')
  },
  async git() {
    const url = createGitUrl()
    await checkInstall(url, `--allow-build=dsh-prolong-kit@${url}`)
  },
  async 'npm-git'() {
    const project = join(temporaryDirectory, 'project')
    mkdirSync(project)
    runProgram('npm', ['install', '--prefix', project, createGitUrl()])
    await checkInstall(join(project, 'node_modules', 'dsh-prolong-kit'))
  },
}

for (const method of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(INSTALL_METHODS)) {
  if (!Object.hasOwn(INSTALL_METHODS, method))
    exitWithError(`Unknown install method ${method}; expected ${Object.keys(INSTALL_METHODS).join(', ')}.`)
  await INSTALL_METHODS[method]()
  console.log(`✔ ${method}: a note was saved, the log was grepped, the page responds, and the CLI searches`)
}
