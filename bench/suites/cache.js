// The request bytes that the real dsh sends outside the prefix shared with its previous request.
import assert from 'node:assert/strict'
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { DshFixture } from '../../testbed/dsh-fixture.js'
import { callBash, getCacheableParts, getConversation, saveNote } from '../../testbed/scripted-model.js'
import { generateText } from '../inputs.js'
import { formatRatio, formatSize, printRow } from '../measure.js'

const BUILD_SCRIPT = 'test -f schema.sql || { echo error: the schema is not generated; exit 1; }'

/** Twenty steps, of which every sixth writes a note. @param {number} firstStep */
const generateSteps = (firstStep) =>
  Array.from({ length: 20 }, (_, index) => firstStep + index).map((step) =>
    step % 6 === 5 ? saveNote(`/memories/${step}.md`, generateText(200)) : callBash(`seq ${step}000 ${step}300`),
  )

/** One conversation with a handoff, a hint, a restart and a fork. @param {DshFixture} fixture */
async function runConversation(fixture) {
  const web = await fixture.startWeb()
  const resolution = ['sh build.sh', 'touch schema.sql', 'sh build.sh && rm schema.sql'].map((command) =>
    callBash(command),
  )
  writeFileSync(join(fixture.workspace, 'build.sh'), BUILD_SCRIPT)
  await (await web.createSession()).sendMessage('Build it.', ...resolution)

  const session = await web.createSession()
  const requests = await session.sendMessage('Work.', callBash('sh build.sh'), ...generateSteps(0))
  assert.match(getConversation(requests[1]), /Handoff from[^]*resolved this error before/)
  await web.stop()
  const resumed = (await fixture.startWeb()).getSession(session.id)
  requests.push(...(await resumed.sendMessage('Go on.', ...generateSteps(20))))
  requests.push(...(await (await resumed.fork()).sendMessage('Try another way.', ...generateSteps(40))))
  return requests
}

/** @param {{ rereadsNotes: boolean }} options */
async function measureUncachedBytes({ rereadsNotes }) {
  await using fixture = await DshFixture.create(['web'])
  const directory = join(fixture.home, 'memories')
  mkdirSync(directory)
  // dsh takes a file inside this package for a second copy of the package.
  const peerPath = join(fixture.directory, 'reread.mjs')
  copyFileSync(new URL('../peers/reread.js', import.meta.url), peerPath)
  const name = pathToFileURL(peerPath).href
  if (rereadsNotes) fixture.writePatch('web', [{ insert: [{ id: 'reread', name, config: { directory } }] }])
  const requests = await runConversation(fixture)
  let bytes = 0
  let breakCount = 0
  let previousRequest = Buffer.alloc(0)
  for (const parts of requests.map(getCacheableParts)) {
    // dsh's own prompt states the port, which only this fixture changes at a restart.
    const request = Buffer.from(
      parts
        .map((part) => JSON.stringify(part))
        .join('')
        .replaceAll(/127\.0\.0\.1:\d+/g, ''),
    )
    let prefixLength = 0
    while (prefixLength < previousRequest.length && previousRequest[prefixLength] === request[prefixLength])
      prefixLength++
    bytes += request.length - prefixLength
    breakCount += Number(prefixLength < previousRequest.length)
    previousRequest = request
  }
  return { bytes, text: `${formatSize(bytes)}, ${breakCount} breaks` }
}

const plugin = await measureUncachedBytes({ rereadsNotes: false })
const peer = await measureUncachedBytes({ rereadsNotes: true })
printRow(
  'Uncached request bytes, 60 steps with 10 writes, a handoff, a hint, a restart and a fork',
  plugin.text,
  peer.text,
  'notes re-read',
  formatRatio(peer.bytes / plugin.bytes),
)
