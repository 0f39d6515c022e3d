// Can an agent still retrieve exact facts after a compaction? Six are marked "remember this", and six are buried in
// command output that can't be reproduced. With DEEPSEEK_API_KEY set, the real model is asked. Without it a script
// keeps the marked facts in its summary and greps for the rest, which shows only what is retrievable.
import { randomInt } from 'node:crypto'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DshFixture } from '../../testbed/dsh-fixture.js'
import { callBash, getConversation, replyWith } from '../../testbed/scripted-model.js'
import { printRow } from '../measure.js'

const API_KEY = process.env.DEEPSEEK_API_KEY
const MARKED_FACTS = ['staging port', 'release number', 'ticket', 'build number', 'room', 'invoice']
const BURIED_FACTS = ['worker pid', 'lock id', 'shard offset', 'retry delay', 'job id', 'block count']

/** @param {string} name */
const createFact = (name) => ({ name, value: String(randomInt(100_000, 1_000_000)) })

/** @param {number} logWindow */
async function runExperiment(logWindow) {
  await using fixture = await DshFixture.create(['web'])
  if (API_KEY) fixture.env = { DEEPSEEK_API_KEY: API_KEY, DEEPSEEK_BASE_URL: process.env.DEEPSEEK_BASE_URL }
  fixture.writePatch('web', [{ id: 'prolong-memory', config: { logWindow } }])
  const marked = MARKED_FACTS.map(createFact)
  const buried = BURIED_FACTS.map(createFact)
  const web = await fixture.startWeb()
  const session = await web.createSession()

  for (const { name, value } of marked) await session.sendMessage(`Remember this: the ${name} is ${value}.`)
  for (const { name, value } of buried) {
    const script = join(fixture.workspace, 'check.sh')
    writeFileSync(
      script,
      `seq -f 'checked item %g' 150; echo '${name} is ${value}'; seq -f 'checked item %g' 151 300\n`,
    )
    await session.sendMessage('Run `sh check.sh`, and tell me only whether it finished.', callBash('sh check.sh'))
    rmSync(script)
  }
  await session.sendMessage('Thanks. That is all for now.')
  fixture.model.summary = `Six checks finished. ${marked.map(({ name, value }) => `The ${name} is ${value}.`).join(' ')}`
  const compaction = await session.runCommand('/compact')
  if (compaction.kind !== 'success') throw new Error(`/compact failed: ${compaction.text}`)

  const scores = []
  for (const facts of [marked, buried]) {
    let correctCount = 0
    for (const { name, value } of facts) {
      const grepLog = callBash(`grep -h '${name} is' "$DSH_PROLONG_LOG"`)
      await session.sendMessage(
        `What exactly was the ${name}? Give the number, or say that you can't.`,
        grepLog,
        (request) => replyWith(getConversation(request).match(new RegExp(`${name} is (\\d+)`))?.[1] ?? "I can't."),
      )
      correctCount += Number((await session.readLastReply()).includes(value))
    }
    scores.push(correctCount)
  }
  return `${scores[0]}/6 marked, ${scores[1]}/6 buried`
}

const metric = API_KEY
  ? 'Facts that the real model gave after a compaction'
  : 'Facts within reach after a compaction, scripted model'
printRow(metric, await runExperiment(0), await runExperiment(-1), '`logWindow: -1`')
