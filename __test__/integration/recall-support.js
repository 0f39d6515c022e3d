export const callRecall = (agent, query = '', filters = {}) => agent.callTool('recall', { query, ...filters })

/** Returns one text for each session or note in a reply of `recall`. */
export const splitGroups = (reply) => reply.split(/\n\n# /).slice(1)

/** Returns one text for each hit, without its group's heading. */
export const splitHits = (reply) => splitGroups(reply).flatMap((group) => group.split(/\n(?=L\d+)/).slice(1))

/** Runs a turn in a new session of the same project, with the clock set to noon on `date`. */
export async function runPastSession(t, host, date, text, action) {
  const clock = t.mock.method(Date, 'now', () => Date.parse(`${date}T12:00:00`))
  const agent = await host.createAgent()
  await agent.runTurn(text, () => action?.(agent))
  clock.mock.restore()
  await agent.dispose()
  return agent
}

/** Writes a todo list as dsh's tool does. `statuses` maps each item to its status. */
export async function writeTodos(agent, statuses) {
  const todos = Object.entries(statuses).map(([content, status]) => ({ content, status }))
  await agent.callTool('todo_write', { todos, output: `Updated todos: ${Object.keys(statuses).join(', ')}` })
  agent.session.append('todo/write', { todos })
}
