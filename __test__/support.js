import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

/** A fake key, split so that secret scanners do not report this file. */
export const API_KEY = ['sk', '3f9a1c7be2d84056a1b9c3d7e5f60218'].join('-')
export const POSIX_ONLY = { skip: process.platform === 'win32' && 'requires symlinks, FIFOs or signals' }
export const REQUIRES_FLOCK = { skip: spawnSync('flock', ['--version']).status !== 0 && 'requires flock' }
/** `npm test` repeats a test with these options on the older dsh releases. */
export const ALL_DSH_VERSIONS = { tags: ['all-dsh-versions'] }

const SECTION_PATTERN = /(?<=^|\n)=== #(\d+) \S+ turn=(\d+) (\S+)([^\n]*)\n([^]*?)(?<=\n)=== #end\n/g
const POLL_INTERVAL_MS = 10
const MAX_POLL_COUNT = 3000

/** Writes `content` to `directory`/`path`, creating parent directories. Returns the file's path. */
export function writeFile(directory, path, content) {
  const file = join(directory, path)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, content)
  return file
}

export const readText = (...segments) => readFileSync(join(...segments), 'utf8')

/** Returns `lineCount` lines. `formatLine` receives the line number, counted from 1. */
export function generateLines(lineCount, formatLine) {
  let text = ''
  for (let lineNumber = 1; lineNumber <= lineCount; lineNumber++) text += `${formatLine(lineNumber)}\n`
  return text
}

export const countOccurrences = (text, substring) => text.split(substring).length - 1

export function assertIncludes(text, ...substrings) {
  for (const substring of substrings) {
    assert(text?.includes(substring), `expected ${JSON.stringify(substring)} in:\n${text?.slice(-3000)}`)
  }
}

export function assertExcludes(text, ...substrings) {
  for (const substring of substrings) {
    assert(!text.includes(substring), `unexpected ${JSON.stringify(substring)} in:\n${text.slice(-3000)}`)
  }
}

/** Returns the paths of the files under `directory` that contain `text`. */
export function findFilesContaining(directory, text) {
  if (!existsSync(directory)) return []
  const matches = []
  for (const entry of readdirSync(directory, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue
    const file = join(entry.parentPath, entry.name)
    try {
      if (readFileSync(file).includes(text)) matches.push(file)
    } catch (error) {
      // Background threads rename and remove files concurrently.
      if (error.code !== 'ENOENT') throw error
    }
  }
  return matches
}

/** Parses the sections of `log` that have a sequence number, which excludes the file header and marks. */
export function parseSections(log) {
  const sections = []
  for (const [, seq, turn, kind, fields, text] of log.matchAll(SECTION_PATTERN)) {
    sections.push({ seq: Number(seq), turn: Number(turn), kind, fields, text: text.slice(0, -1) })
  }
  return sections
}

export function getSectionTexts(log, kind) {
  const sections = parseSections(log).filter((section) => section.kind === kind)
  return sections.map((section) => section.text)
}

/** Locks the file at `path` from another process, until the returned function is called or the test `t` ends. */
export async function holdLock(t, path) {
  const lockHolder = spawn('flock', [path, '--command', 'echo held; cat'])
  const releaseLock = () => lockHolder.stdin.end()
  t.after(releaseLock)
  await once(lockHolder.stdout, 'data')
  return releaseLock
}

/** Polls `condition` until it is truthy. For work that the plugin does in the background. */
export async function waitUntil(condition) {
  for (let pollCount = 0; !(await condition()); pollCount++) {
    assert(pollCount < MAX_POLL_COUNT, `timed out after ${pollCount} polls waiting for: ${condition}`)
    await sleep(POLL_INTERVAL_MS)
  }
}
