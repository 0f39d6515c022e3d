// The `prolong` command as a whole process: import, a repeated import, and search.
// `--transcripts` names a directory with `claude/projects` and `codex/sessions`; without it, transcripts are generated.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { globSync, mkdirSync, mkdtempDisposableSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { CLI_PATH, generateRuns } from '../inputs.js'
import {
  compareWithBaseline,
  formatSize,
  measureDuration,
  printComparison,
  printRow,
  runInterleaved,
} from '../measure.js'

const { BENCH_DEJA_VU: DEJA_VU, BENCH_TRANSCRIPTS: TRANSCRIPTS } = process.env
const SEARCH_LOG_BYTES = 400e6
const UUID_PREFIX = /\b([0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-)[0-9a-f]{4}(?=-[0-9a-f]{12})/g

using temporary = mkdtempDisposableSync(join(tmpdir(), 'prolong-bench-'))
const [workspace, home, peerIndex] = ['shop', 'home', 'peer-index'].map((name) => join(temporary.path, name))
mkdirSync(workspace)
const env = {
  PATH: process.env.PATH,
  HOME: temporary.path,
  DSH_HOME: home,
  CLAUDE_CONFIG_DIR: join(temporary.path, 'claude'),
  CODEX_HOME: join(temporary.path, 'codex'),
  DEJA_INDEX_DIR: peerIndex,
  DEJA_INCLUDE_SUBAGENTS: '1',
}

/** Returns the transcripts as pairs of relative path and text. @returns {[string, string][]} */
function loadTranscripts() {
  if (TRANSCRIPTS) {
    const paths = globSync('{claude,codex}/**/*.jsonl', { cwd: TRANSCRIPTS })
    return paths.map((path) => [path, readFileSync(join(TRANSCRIPTS, path), 'utf8')])
  }
  return generateRuns(130, 350).map(({ steps }) => {
    const sessionId = crypto.randomUUID()
    /** @param {string} role @param {object} block */
    const encodeRecord = (role, block) =>
      `${JSON.stringify({ type: role, sessionId, cwd: '', timestamp: new Date(), message: { role, content: [block] } })}\n`
    let text = ''
    for (const { thought, command, output } of steps) {
      text += encodeRecord('assistant', { type: 'text', text: thought })
      text += encodeRecord('assistant', { type: 'tool_use', id: 'call', name: 'Bash', input: { command } })
      text += encodeRecord('user', { type: 'tool_result', tool_use_id: 'call', content: output })
    }
    return [`claude/projects/-shop/${sessionId}.jsonl`, text]
  })
}

const transcripts = loadTranscripts()
const agents = ['claude-code', 'codex'].filter((agent) =>
  transcripts.some(([path]) => path.startsWith(agent.slice(0, 5))),
)
let copyCount = 0
let transcriptBytes = 0

/** Writes the transcripts once more, under new ids and in one project. */
function addTranscriptCopy() {
  const replacement = `$1${(0x8000 + copyCount++).toString(16)}`
  for (const [path, text] of transcripts) {
    const target = join(temporary.path, path.replaceAll(UUID_PREFIX, replacement))
    const copy = text
      .replaceAll(UUID_PREFIX, replacement)
      .replaceAll(/"cwd":"[^"]*"/g, `"cwd":${JSON.stringify(workspace)}`)
    mkdirSync(dirname(target), { recursive: true })
    writeFileSync(target, copy)
    transcriptBytes += Buffer.byteLength(copy)
  }
}

/** Returns the stderr of a program that must not fail. @param {string} program @param {string[]} args */
function runProgram(program, ...args) {
  const { status, stderr, error } = spawnSync(program, args, { cwd: workspace, env, encoding: 'utf8', maxBuffer: 1e9 })
  assert(status === 0 || status === 1, error ?? stderr)
  return stderr
}

const importAll = () => agents.forEach((agent) => runProgram(CLI_PATH, 'import', agent))
/** @param {string} directory @param {() => unknown} build */
const createBuildSampler = (directory, build) => () => {
  rmSync(directory, { recursive: true, force: true })
  return measureDuration(build)
}

for (const [scale, roundCount] of [
  [1, 3],
  [10, 1],
]) {
  while (copyCount < scale) addTranscriptCopy()
  const size = `${formatSize(transcriptBytes)} of ${TRANSCRIPTS ? 'real' : 'synthetic'} transcripts`
  const samplers = [createBuildSampler(home, importAll)]
  if (DEJA_VU) samplers.push(createBuildSampler(peerIndex, () => runProgram(DEJA_VU, 'index')))
  const samples = await runInterleaved(samplers, roundCount)
  if (DEJA_VU) printComparison(`Import and index ${size}`, 'deja-vu', samples)
  const [repeatSamples] = await runInterleaved([() => measureDuration(importAll)], roundCount)
  printComparison(`Import with nothing new, ${size}`, 'the first import', [repeatSamples, samples[0]])
  if (process.platform === 'linux') {
    rmSync(home, { recursive: true })
    const kilobytes = agents.map((agent) => Number(runProgram('/usr/bin/time', '-f', '%M', CLI_PATH, 'import', agent)))
    printRow(`Peak memory of the import, ${size}`, formatSize(1024 * Math.max(...kilobytes)))
  }
}

const listLogs = () => globSync(join(home, 'prolong/projects/*/sessions/*/log.txt'))
const measureLogs = () => listLogs().reduce((bytes, path) => bytes + statSync(path).size, 0)
const requiredCopyCount = Math.ceil((copyCount * SEARCH_LOG_BYTES) / measureLogs())
while (copyCount < requiredCopyCount) addTranscriptCopy()
importAll()
if (DEJA_VU) runProgram(DEJA_VU, 'index')

// Each query is three consecutive words from the middle of a log.
/** @type {string[][]} */
const queries = []
for (const path of listLogs().toSorted().slice(0, 15)) {
  const words = readFileSync(path, 'utf8').match(/\b[a-z]{5,}\b/g) ?? []
  queries.push(words.slice(words.length >> 1).slice(0, 3))
}
/** @param {(words: string[]) => unknown} search */
const createSearchSampler = (search) => async () =>
  (await measureDuration(() => queries.forEach(search))) / queries.length
const searchMetric = `prolong search, whole process, ${formatSize(measureLogs())} of logs`
const searchProlong = createSearchSampler((words) => runProgram(CLI_PATH, 'search', ...words))
if (DEJA_VU) {
  const searchPeer = createSearchSampler((words) => runProgram(DEJA_VU, 'search', ...words))
  await compareWithBaseline(searchMetric, 'deja-vu', searchProlong, searchPeer, 3)
}
if (!spawnSync('rg', ['--version']).error) {
  const searchText = createSearchSampler((words) => runProgram('rg', '--count', '-g', 'log.txt', words.join('|'), home))
  await compareWithBaseline(searchMetric, 'rg --count', searchProlong, searchText, 3)
}
