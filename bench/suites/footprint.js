// Resident memory as sessions are created and disposed, compared with the same host without the plugin.
import { execFileSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { InProcessHost } from '../../testbed/in-process-host.js'
import { generateRuns, replayRun } from '../inputs.js'
import { formatSize, printRow } from '../measure.js'

const variant = process.argv[2]
if (variant) {
  await using host = await InProcessHost.start(variant === 'bare' ? { log: false, kit: false } : {})
  const runs = generateRuns(10, 167)
  const readings = []
  for (let session = 1; session <= 200; session++) {
    await replayRun(host, runs[session % runs.length])
    if (session !== 20 && session !== 200) continue
    globalThis.gc?.()
    await sleep(500)
    readings.push(process.memoryUsage.rss())
  }
  console.log(JSON.stringify(readings))
} else {
  const [plugin, bare] = ['plugin', 'bare'].map((name) =>
    JSON.parse(execFileSync(process.execPath, ['--expose-gc', import.meta.filename, name], { encoding: 'utf8' })),
  )
  for (const [index, events] of ['10,000', '100,000'].entries()) {
    printRow(
      `Resident memory after ${events} events`,
      formatSize(plugin[index]),
      formatSize(bare[index]),
      'the host without it',
      `adds ${formatSize(plugin[index] - bare[index])}`,
    )
  }
}
