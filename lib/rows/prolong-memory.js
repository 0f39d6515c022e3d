// The row `prolong-memory`: every session's log, its prompt section and `/prolong`.
import { exposeLog } from '../log/access.js'
import { observeArchive } from '../log/archive.js'
import { registerProlongCommand } from '../log/command.js'
import { Recorder } from '../log/recorder.js'
import { observeToolResults } from '../log/tool-results.js'
import { Runtime } from '../runtime.js'
import { createRowSchema, mountWithSettings } from '../settings/row-settings.js'

export const name = 'prolong-memory'
export const inject = ['systemPrompt', 'tools']
export const Config = createRowSchema(name)

/** @param {import('../dsh/types.js').Context} ctx @param {import('../../index.d.ts').LogConfig} [config] */
export async function apply(ctx, config) {
  const runtime = Runtime.acquire(ctx)
  if (runtime) await mountWithSettings(ctx, runtime, name, config, mountLog)
}

/** @type {import('../settings/row-settings.js').MountRow} */
function mountLog(ctx, runtime, configJson) {
  const service = runtime.engine.createLogService(configJson)
  if (!runtime.claimSlot(ctx, 'logService', service, name)) return false
  runtime.engine.setLogService(service)

  const recorder = new Recorder(ctx, runtime, service)
  observeToolResults(ctx, recorder)
  exposeLog(ctx, recorder)
  observeArchive(ctx, runtime)
  if (service.registerCommand) registerProlongCommand(ctx, recorder)
  return true
}
