import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { assertExcludes, assertIncludes } from '../support.js'
import { startHost } from './setup.js'

test("another project's results name it, and its notes have their real path", async (t) => {
  const { host, agent } = await startHost(t)
  const cwd = join(host.directory, 'billing')
  mkdirSync(cwd)
  const otherAgent = await host.createAgent({ cwd })
  await otherAgent.runTurn('Hello.')
  await otherAgent.runCommand('/memory add repo/pool.md The walrus pool has ten connections.')
  await agent.runCommand('/memory add repo/ports.md The walrus listens on port 6390.')
  const reply = await agent.runCommand('/prolong search --all-projects walrus')
  assertIncludes(reply, '\n/memories/repo/ports.md:1', 'Note · project billing-', join('memories', 'pool.md:1'))
  assertExcludes(reply, '/memories/repo/pool.md')
  assertIncludes(await agent.runCommand('/prolong sessions --all-projects'), ' · project billing-')
})
