// Prints one table of every metric and its baseline: `npm run bench -- [OPTIONS] [SUITE…]`.
// The options are paths: `--data` (see inputs.js), `--transcripts` and `--deja-vu` (see suites/cli.js).
// Each suite runs in a process of its own, so that none inherits another's heap or warm caches.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { cpus } from 'node:os'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'

const SUITES = [
  'cache',
  'notes',
  'prompt',
  'log',
  'host',
  'scale',
  'footprint',
  'search',
  'search-quality',
  'search-scale',
  'reminders',
  'compaction',
  'cli',
  // This one prints a table of its own, so it is last.
  'interfaces',
]
const { values, positionals } = parseArgs({
  options: { data: { type: 'string' }, transcripts: { type: 'string' }, 'deja-vu': { type: 'string' } },
  allowPositionals: true,
})
const unknownSuite = positionals.find((name) => !SUITES.includes(name))
if (unknownSuite) throw new Error(`Unknown suite ${unknownSuite}; expected ${SUITES.join(', ')}.`)
/** @param {string | undefined} path */
const resolveOption = (path) => path && resolve(process.env.INIT_CWD ?? '.', path)
const env = {
  ...process.env,
  BENCH_DATA: resolveOption(values.data),
  BENCH_TRANSCRIPTS: resolveOption(values.transcripts),
  BENCH_DEJA_VU: resolveOption(values['deja-vu']),
}

console.log(`${cpus().length} × ${cpus()[0].model}, ${process.platform}-${process.arch}, Node ${process.version}\n`)
console.log('| Metric | Plugin | Peer | Peer name | Ratio | Spread |\n|---|--:|--:|---|--:|--:|')
for (const suite of positionals.length > 0 ? positionals : SUITES) {
  const child = fork(new URL(`suites/${suite}.js`, import.meta.url), {
    env,
    execArgv: ['--expose-gc', '--no-warnings'],
  })
  const [status] = await once(child, 'exit')
  if (status !== 0) process.exitCode = 1
}
