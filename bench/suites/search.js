// How fast `recall` answers, beside SQLite FTS5 and ripgrep.
import { InProcessHost } from '../../testbed/in-process-host.js'
import { generateChineseText, generateRuns, loadAgentRuns } from '../inputs.js'
import { compareWithBaseline, createMedianSampler, measureLowerBound, printRow } from '../measure.js'
import { createFts5Search } from '../peers/fts5.js'
import {
  HAS_RIPGREP,
  callRecall,
  copySessions,
  createEventRows,
  populateProject,
  runRipgrep,
} from '../search-support.js'

/** @import { Agent } from '../../testbed/in-process-host.js' */
/** @import { Run } from '../inputs.js' */

/** @param {string} name @param {Agent} agent @param {Run[]} runs @param {(query: string) => unknown} searchPeer */
function compareWithFts5(name, agent, runs, searchPeer) {
  const getQuery = (/** @type {number} */ index) => runs[index % runs.length].title
  return compareWithBaseline(
    `Median query, ${name}`,
    'FTS5',
    createMedianSampler(31, (index) => callRecall(agent, { query: getQuery(index) })),
    createMedianSampler(31, (index) => searchPeer(getQuery(index))),
  )
}

/** @param {string} name @param {Agent} agent @param {Run[]} runs */
async function compareWithRipgrep(name, agent, runs) {
  const metric = `A query after a new event, ${name}`
  if (!HAS_RIPGREP) return printRow(metric, 'not run: needs ripgrep')
  /** @param {(query: string) => unknown} search */
  const createSampler = (search) =>
    createMedianSampler(11, async (index) => {
      const { title, steps } = runs[index % runs.length]
      agent.appendShellCall(steps[0].command, steps[0].output)
      await agent.flush()
      await search(title)
    })
  await compareWithBaseline(
    metric,
    '`rg`',
    createSampler((query) => callRecall(agent, { query })),
    createSampler((query) => runRipgrep(query, agent.env.DSH_PROLONG_DIR)),
  )
}

async function benchmarkRuns() {
  const { name, runs } = loadAgentRuns()
  await using host = await InProcessHost.start()
  const { agent, sessionIds } = await populateProject(host, runs)
  const rows = createEventRows(runs)
  await compareWithFts5(name, agent, runs, createFts5Search(rows))
  await compareWithRipgrep(name, agent, runs)
  host.addTool('do_nothing')
  await measureLowerBound(
    'a tool that does nothing',
    createMedianSampler(31, () => agent.executeTool('do_nothing', {})),
  )

  copySessions(agent.env.DSH_PROLONG_DIR, sessionIds, 1, 10)
  const tenfoldRows = Array.from({ length: 10 }, () => rows).flat()
  await compareWithFts5('ten times the runs', agent, runs, createFts5Search(tenfoldRows))
  await compareWithRipgrep('ten times the runs', agent, runs)
}

/** FTS5 does not split Chinese into words, so it is no peer here. */
async function benchmarkChinese() {
  const runs = generateRuns(100, 40, () => generateChineseText(3000))
  for (const run of runs) run.title = generateChineseText(30).replaceAll('\n', '')
  await using host = await InProcessHost.start()
  const { agent } = await populateProject(host, runs)
  await compareWithRipgrep('13 MB of Chinese', agent, runs)
}

await benchmarkRuns()
await benchmarkChinese()
