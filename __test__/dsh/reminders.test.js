import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  callBash,
  callTool,
  getCacheableParts,
  getConversation,
  getSystemPrompt,
  replyWith,
  saveNote,
} from '../../testbed/scripted-model.js'
import { ALL_DSH_VERSIONS, assertExcludes, assertIncludes, countOccurrences, writeFile } from '../support.js'
import { readLog, startWebSession } from './setup.js'

test(
  'after a restart, a new session gets the handoff, the repo notes and an error hint',
  ALL_DSH_VERSIONS,
  async (t) => {
    const { fixture, web, session } = await startWebSession(t)
    writeFile(
      fixture.workspace,
      'check.sh',
      'test -f schema.sql || { echo "error: the schema is not generated" >&2; exit 3; }\n',
    )
    writeFile(fixture.workspace, 'generate.sh', 'touch schema.sql\n')
    await session.sendMessage(
      'Port the billing export.',
      callBash('sh check.sh'),
      callBash('sh generate.sh'),
      callBash('sh check.sh && rm schema.sql'),
      callTool('todo_write', { todos: [{ content: 'Port the refunds', status: 'pending' }] }),
      saveNote('/memories/repo/billing.md', 'Invoices use cents.\n'),
      replyWith('Invoices are ported.'),
    )
    await web.stop()

    const next = await (await fixture.startWeb()).createSession({ agentPreset: 'standard' })
    const [first, second, third] = await next.sendMessage(
      'Continue.',
      callBash('sh check.sh | tail'),
      callBash('sh check.sh'),
    )
    assertIncludes(getSystemPrompt(first), 'Invoices use cents.')
    assertIncludes(
      getConversation(first),
      session.id,
      'Port the billing export.',
      'Port the refunds',
      'Invoices are ported.',
    )
    assertIncludes(getConversation(second), 'Ran: sh generate.sh')
    assert.equal(countOccurrences(getConversation(third), 'resolved this error before'), 1)
    const initialParts = getCacheableParts(first)
    assert.deepEqual(getCacheableParts(third).slice(0, initialParts.length), initialParts)
    assertExcludes(await readLog(next), 'Port the refunds', 'generate.sh')
  },
)
