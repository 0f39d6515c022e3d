import { join } from 'node:path'
import { test } from 'node:test'
import { importDshPackage } from '../../testbed/in-process-host.js'
import { assertIncludes } from '../support.js'
import { startHost } from './setup.js'

const store = await importDshPackage('dsh-session-persistence-jsonl').catch(() => undefined)
const skip = !store && "this dsh's session store can't be loaded here"

test("import reads dsh's own store, and makes an earlier session searchable", { skip }, async (t) => {
  const { agent: oldAgent } = await startHost(t, { log: false, kit: false })
  await oldAgent.runTurn('Start the zebra service', () =>
    oldAgent.runStep(() => oldAgent.appendAssistantMessage('It listens on 7443.')),
  )
  const blankAgent = await oldAgent.host.createAgent()
  blankAgent.session.append('session/title', { title: 'New Session' })

  const { host, agent } = await startHost(t, { directory: oldAgent.host.directory })
  const fiber = await host.ctx.plugin(store.default ?? store, { root: join(host.home, 'sessions') })
  t.after(() => fiber.dispose())
  const persistence = host.ctx.get('sessionPersistence')
  for (const { id, session, events } of [oldAgent, blankAgent]) {
    const handle = await persistence.create(session.header)
    if (handle) {
      await handle.append(events)
      await handle.close()
    } else {
      await persistence.append(id, events)
    }
  }

  assertIncludes(await agent.runCommand('/prolong import'), 'Imported 1 earlier session')
  assertIncludes(await agent.runCommand('/prolong import'), 'No earlier session', 'Already up to date: 1 session.')
  assertIncludes(await agent.runCommand('/prolong search zebra'), oldAgent.id, 'Start the zebra service')
})
