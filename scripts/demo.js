// Runs a short demo in the real dsh with a scripted model, and prints what that model received.
import assert from 'node:assert/strict'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { styleText } from 'node:util'
import { DshFixture } from '../testbed/dsh-fixture.js'
import {
  callBash,
  callTool,
  getConversation,
  getLastToolResult,
  getSystemPrompt,
  replyWith,
  saveNote,
} from '../testbed/scripted-model.js'

const ERROR_LINE = 'error: E4417: port 5309 is held by pid 8812'
const GREP_COMMAND = `grep -n -B3 -F 'E4417:' "$DSH_PROLONG_LOG"`

/** @param {string} title */
const printHeading = (title) => console.log(`\n${styleText('bold', title)}`)
/** @param {string} label @param {string} text */
const printExcerpt = (label, text) => console.log(`  ${styleText('dim', label)}\n${text.trim().replace(/^/gm, '  │ ')}`)

/** @param {import('../testbed/wire-formats.js').Request} request @param {string} opening */
function findNotice(request, opening) {
  const notice = request.messages.find(({ content }) => content.includes(opening))?.content
  assert(notice, `the request has no notice with "${opening}"`)
  return notice.slice(notice.indexOf(opening))
}

console.log('Installing the plugin into a temporary dsh home. The model is scripted, so no API key is needed.')
await using fixture = await DshFixture.create(['web'])
writeFileSync(
  join(fixture.workspace, 'deploy.sh'),
  `seq -f 'copied asset %g' 300; rm port-is-free 2>/dev/null || { echo '${ERROR_LINE}' >&2; exit 3; }\n`,
)
writeFileSync(join(fixture.workspace, 'free-port.sh'), 'touch port-is-free\n')
writeFileSync(join(fixture.workspace, 'rollback.sh'), '')
const web = await fixture.startWeb()
const firstSession = await web.createSession()

printHeading('1. The user states a preference, and the agent saves a note')
const note = saveNote('/memories/preferences.md', '- Use pnpm, never npm.\n')
const [firstRequest, saveRequest] = await firstSession.sendMessage(
  'Remember: I use pnpm, never npm.',
  note,
  replyWith('Saved.'),
)
printExcerpt(
  'The persona in the system prompt begins:',
  getSystemPrompt(firstRequest).match(/You are a coding agent.*/)?.[0] ?? '',
)
printExcerpt('The memory tool answered:', getLastToolResult(saveRequest))

printHeading('2. A command fails')
const [, failureRequest] = await firstSession.sendMessage(
  'Deploy it.',
  callBash('sh deploy.sh'),
  replyWith('The deploy failed.'),
)
printExcerpt('The end of what the model saw:', getLastToolResult(failureRequest).split('\n').slice(-4).join('\n'))
await firstSession.sendMessage('We will come back to that.', replyWith('All right.'))

printHeading('3. The session is compacted, and the output is gone from the conversation')
fixture.model.summary = 'The user prefers pnpm. A deploy failed with some port error.'
printExcerpt('/compact answered:', (await firstSession.runCommand('/compact')).text)
const [compactedRequest, grepRequest] = await firstSession.sendMessage(
  'What exactly was that error?',
  callBash(GREP_COMMAND),
  replyWith(`It was: ${ERROR_LINE}`),
)
assert(!getConversation(compactedRequest).includes('copied asset 300'), 'the compaction kept the output')
printExcerpt(
  'The next request no longer holds the output, and ends with:',
  compactedRequest.messages.at(-1)?.content ?? '',
)

printHeading('4. The agent greps the exact output back')
assert(getLastToolResult(grepRequest).includes(ERROR_LINE), 'the log lacks the error')
printExcerpt(`$ ${GREP_COMMAND}`, getLastToolResult(grepRequest))

printHeading('5. The agent resolves the error, saves a project note, and leaves a todo')
await firstSession.sendMessage(
  'Fix it, and then update the runbook.',
  callBash('sh free-port.sh'),
  callBash('sh deploy.sh'),
  saveNote('/memories/repo/deploy.md', 'Deploy with deploy.sh. Roll back with `rollback.sh`.\n'),
  callTool('todo_write', { todos: [{ content: 'Update the runbook', status: 'pending' }] }),
  replyWith('Deployed. The runbook is next.'),
)

printHeading("6. A new session on dsh's standard preset has the notes and a handoff, unasked")
rmSync(join(fixture.workspace, 'rollback.sh'))
const secondSession = await web.createSession({ agentPreset: 'standard' })
const [newRequest, hintRequest] = await secondSession.sendMessage(
  'Continue where we left off.',
  callBash('sh deploy.sh'),
  replyWith('The port is held again.'),
)
const notes = getSystemPrompt(newRequest).match(/# The user's notes[^]*(?=<memoryListing>)/)?.[0] ?? ''
assert(notes.includes('Use pnpm, never npm.') && notes.includes('May be stale'), 'the second session lacks the notes')
printExcerpt('Its first system prompt holds:', notes)
printExcerpt('Its first request holds:', findNotice(newRequest, 'Handoff from'))

printHeading('7. The error recurs, and the next request says what resolved it')
printExcerpt('It holds:', findNotice(hintRequest, 'This project resolved'))
