import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { after } from 'node:test'
import { InProcessHost } from '../../testbed/in-process-host.js'
import { parseSections } from '../support.js'

// Removed after the last test, because a restarted host shares its directory with the previous one.
const directories = new Set()
after(() => {
  for (const directory of directories) rmSync(directory, { recursive: true, force: true, maxRetries: 5 })
})

/** Starts a host with shell, goal and task-list tools, and creates one agent. */
export async function startHost(t, { beforeLoad, ...options } = {}) {
  const host = await InProcessHost.start({
    ...options,
    beforeLoad(newHost) {
      for (const tool of ['bash', 'create_goal', 'todo_write']) newHost.addTool(tool, ({ output }) => output ?? '')
      return beforeLoad?.(newHost)
    },
  })
  t.after(() => host.stop())
  directories.add(host.directory)
  return { host, agent: await host.createAgent(), notesDirectory: join(host.home, 'memories') }
}

/** Stops the host of `agent`, starts another on the same home, and returns the agent resumed with `events`. */
export async function restartHost(t, agent, { events, ...options } = {}) {
  await agent.host.stop()
  const { host } = await startHost(t, { ...options, directory: agent.host.directory })
  return host.resumeAgent(agent, events)
}

/** Logs one shell call, and returns its result section. */
export async function logShellCall(agent, command, output) {
  await agent.runTurn('go', () => agent.appendShellCall(command, output))
  return parseSections(await agent.readLog()).findLast(({ kind }) => kind === 'result')
}
