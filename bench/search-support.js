// What the search suites share.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { cpSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { replayRun } from './inputs.js'

/** @import { Agent, InProcessHost } from '../testbed/in-process-host.js' */
/** @import { Run } from './inputs.js' */

export const HAS_RIPGREP = !spawnSync('rg', ['--version']).error

/** @param {Agent} agent @param {object} args @returns {Promise<string>} */
export async function callRecall(agent, args) {
  const { content, isError } = await agent.executeTool('recall', args)
  assert(!isError, content[0].text)
  return content[0].text
}

/** Counting one fixed string is the least that ripgrep can be asked. @param {string} text @param {string} directory */
export const runRipgrep = (text, directory) =>
  spawnSync('rg', ['--count', '--fixed-strings', '--', text, directory], { stdio: 'ignore' })

/** Replays each run as a session, and returns their ids with a new agent. @param {InProcessHost} host @param {Run[]} runs */
export async function populateProject(host, runs) {
  const sessionIds = []
  for (const run of runs) sessionIds.push((await replayRun(host, run)).id)
  return { agent: await host.createAgent(), sessionIds }
}

/**
 * Adds copies of each session, numbered from `firstCopy` to below `endCopy`.
 * @param {string} logRoot @param {string[]} sessionIds @param {number} firstCopy @param {number} endCopy
 */
export function copySessions(logRoot, sessionIds, firstCopy, endCopy) {
  for (let copy = firstCopy; copy < endCopy; copy++)
    for (const id of sessionIds) cpSync(join(logRoot, id), join(logRoot, `${id}-${copy}`), { recursive: true })
}

/** Returns the size of each file below `directory`, by path. @param {string} directory */
export function readFileSizes(directory) {
  /** @type {Map<string, number>} */
  const sizes = new Map()
  for (const entry of readdirSync(directory, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name)
    if (entry.isFile()) sizes.set(path, statSync(path).size)
  }
  return sizes
}

/** @param {Iterable<number>} values */
export const sumValues = (values) => [...values].reduce((sum, value) => sum + value, 0)

/** One row of FTS5 for each event. @param {Run[]} runs */
export function createEventRows(runs) {
  /** @type {[number, string][]} */
  const rows = []
  for (const [runIndex, { steps }] of runs.entries()) {
    for (const { thought, command, output } of steps)
      rows.push([runIndex, thought], [runIndex, command], [runIndex, output])
  }
  return rows
}
