// What `recall` finds, beside SQLite FTS5. The weights were tuned on the runs and conversations with an even index,
// so only those with an odd index are asked about.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { InProcessHost } from '../../testbed/in-process-host.js'
import { readDataSet } from '../inputs.js'
import { printRow } from '../measure.js'
import { createFts5Search } from '../peers/fts5.js'
import { callRecall, createEventRows, populateProject, sumValues } from '../search-support.js'

/** @import { Run } from '../inputs.js' */

/** @param {number} index */
const isHeldOut = (index) => index % 2 === 1
/** @param {string} reply */
const findBestSession = (reply) => reply.match(/^# (\S+)/m)?.[1]
/** @param {boolean[]} hits */
const formatHitRate = (hits) => (hits.filter(Boolean).length / hits.length).toFixed(3)
/** Counts snippets and commands. All else is framing, titles and line prefixes included. @param {string} reply */
const countContentBytes = (reply) =>
  sumValues(reply.matchAll(/^(?:\| |L\d.*? \$ )(.*\n?)/gm).map(([, text]) => Buffer.byteLength(text)))

/** @param {Run[]} runs */
async function benchmarkRuns(runs) {
  await using host = await InProcessHost.start()
  const { agent, sessionIds } = await populateProject(host, runs)
  const searchPeer = createFts5Search(createEventRows(runs))
  const pluginHits = []
  const peerHits = []
  const replies = []
  for (const [runIndex, { title }] of runs.entries().filter(([index]) => isHeldOut(index))) {
    const reply = await callRecall(agent, { query: title })
    replies.push(reply)
    pluginHits.push(findBestSession(reply) === sessionIds[runIndex])
    peerHits.push(searchPeer(title) === runIndex)
  }
  printRow('Hit@1, agent runs', formatHitRate(pluginHits), formatHitRate(peerHits), 'FTS5, a row an event')
  const contentShare = sumValues(replies.map(countContentBytes)) / Buffer.byteLength(replies.join(''))
  printRow("Framing, as a share of the bytes of recall's replies", `${Math.round(100 * (1 - contentShare))}%`)
}

/**
 * @param {{ sessions: { id: unknown, turns: string[] }[], questions: { question: string, sessions: unknown[] }[] }[]}
 * conversations
 */
async function benchmarkConversations(conversations) {
  await using host = await InProcessHost.start()
  const pluginHits = []
  const peerHits = []
  for (const [index, { sessions, questions }] of conversations.entries()) {
    if (!isHeldOut(index)) continue
    const cwd = join(host.directory, `conversation${index}`)
    mkdirSync(cwd)
    const labels = new Map()
    for (const { id, turns } of sessions) {
      const agent = await host.createAgent({ cwd })
      labels.set(agent.id, id)
      for (const turn of turns) agent.appendUserMessage(turn)
      await agent.dispose()
    }
    const agent = await host.createAgent({ cwd })
    const searchPeer = createFts5Search(sessions.map(({ turns }, session) => [session, turns.join('\n')]))
    for (const { question, sessions: evidence } of questions) {
      pluginHits.push(evidence.includes(labels.get(findBestSession(await callRecall(agent, { query: question })))))
      peerHits.push(evidence.includes(sessions[searchPeer(question) ?? -1]?.id))
    }
  }
  printRow('Hit@1, conversations', formatHitRate(pluginHits), formatHitRate(peerHits), 'FTS5, a row a session')
}

const runs = readDataSet('agent-runs')
const conversations = readDataSet('conversations')
if (runs && conversations) {
  await benchmarkRuns(runs)
  await benchmarkConversations(conversations)
} else {
  printRow('Hit@1', 'not run: needs --data')
}
