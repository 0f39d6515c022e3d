// Checks the files that a soak left against its ledger, and against dsh's session event logs.
import { globSync, readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { extractText } from '../../testbed/content.js'

/** @import { Ledger } from './ledger.js' */

const MARKER_PATTERN = /marker\d+end/g
const MAX_SEARCH_COUNT = 30

/** @param {string} text @returns {string[]} */
const listMarkers = (text) => text.match(MARKER_PATTERN) ?? []

/** Maps each marker in the plugin's files to the files that contain it. @param {string} home */
function indexMarkers(home) {
  /** @type {Map<string, string[]>} */
  const index = new Map()
  for (const directory of ['memories', 'prolong']) {
    for (const entry of readdirSync(join(home, directory), { recursive: true, withFileTypes: true })) {
      if (!entry.isFile()) continue
      const path = join(entry.parentPath, entry.name)
      for (const marker of listMarkers(readFileSync(path, 'latin1'))) index.getOrInsert(marker, []).push(path)
    }
  }
  return index
}

/** Yields a message for each lost write and each erased text that remains. @param {string} home @param {Ledger} ledger */
export function* verifyFiles(home, ledger) {
  const index = indexMarkers(home)
  for (const [marker, notePath] of ledger.noteWrites) {
    if (ledger.unverifiableMarkers.has(marker)) continue
    const suffix = notePath.replace('/repo/', '/')
    const copyCount = index.get(marker)?.filter((path) => path.endsWith(suffix)).length ?? 0
    if (copyCount !== 1) yield `${notePath} has ${copyCount} copies of the acknowledged ${marker}`
  }
  for (const marker of ledger.importedMarkers) {
    if (!index.get(marker)?.some((path) => path.endsWith('log.txt'))) yield `no log has the imported ${marker}`
  }
  for (const [marker, operation] of ledger.erasedMarkers) {
    if (index.has(marker))
      yield `${marker} remains after ${operation}, in ${[...new Set(index.get(marker))].join(', ')}`
  }
}

/**
 * Yields a message for each user message and shell result that dsh recorded, and that is not in the log exactly once.
 * @param {import('../../testbed/web-server.js').WebServer} web @param {Ledger} ledger
 */
export async function* verifyLogs(web, ledger) {
  const { items } = await web.callSessionApi('list')
  for (const { sessionId } of items) {
    if (!ledger.sessionIds.has(sessionId)) continue
    const session = web.getSession(sessionId)
    // Resumes the session, and waits for its log to catch up.
    await session.runCommand('/prolong status')
    const [logPath] = globSync(join(web.fixture.home, 'prolong/projects/*/sessions', sessionId, 'log.txt'))
    const log = logPath ? readFileSync(logPath, 'utf8') : ''
    for (const text of listRecordedTexts(await session.readRecords())) {
      const [marker] = listMarkers(text)
      if (!marker || ledger.unverifiableMarkers.has(marker)) continue
      const copyCount = log.split(/^=== #/m).filter((section) => isCopy(section, text)).length
      if (copyCount !== 1) yield `the log of ${sessionId} has ${copyCount} copies of the event with ${marker}`
      ledger.countOperation('event compared with dsh')
    }
  }
}

/** @param {string} section @param {string} text */
const isCopy = (section, text) => /^\d+ \S+ turn=\d+ (user|result)\b/.test(section) && section.includes(text)

/** @param {{ event: { type: string, data: any } }[]} records */
function* listRecordedTexts(records) {
  for (const { type, data } of records.map(({ event }) => event)) {
    if (type === 'user/message' && data.source.kind === 'user') yield extractText(data.content)
    if (type !== 'tool/result') continue
    const text = extractText(data.message.content[0]?.content ?? data.message.content)
    // The exit code is in the section's header too, and the memory and recall tools' results are not logged.
    const output = text.match(/^(?:\d+\n)*marker\d+end\n/)?.[0]
    if (output) yield output
  }
}

/**
 * Yields a message for each sampled marker that search misses, or finds after its erasure.
 * @param {import('./cli-worker.js').CliWorker} cli @param {Ledger} ledger
 */
export async function* verifySearch(cli, ledger) {
  const keptMarkers = [...ledger.importedMarkers].slice(-MAX_SEARCH_COUNT)
  const erasedMarkers = [...ledger.erasedMarkers.keys()].slice(-MAX_SEARCH_COUNT)
  for (const marker of [...keptMarkers, ...erasedMarkers]) {
    // Hits that share only parts of the word are returned too.
    const { groups = [] } = JSON.parse((await cli.runCommand('search', '--json', marker)) || '{}')
    const hits = groups.flatMap((/** @type {any} */ group) => group.hits)
    const isFound = hits.some((/** @type {{ snippet: string[] }} */ { snippet }) => snippet.join('').includes(marker))
    if (isFound !== keptMarkers.includes(marker)) yield `search ${isFound ? 'finds the erased' : 'misses'} ${marker}`
  }
}
