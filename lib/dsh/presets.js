// Publishes the `coding-kit` preset: as a directory where dsh reads directories, and otherwise in memory.
import { homedir } from 'node:os'
import { join } from 'node:path'
import { HostError } from '../host-error.js'
import { injectDuringBoot } from './boot.js'

/** @import { Context } from './types.js' */
/** @import { Runtime } from '../runtime.js' */

export const PRESET_ID = 'coding-kit'
export const PRESET_ROW_PACKAGE = '@deepseek-ai/dsh-agent-preset'
const PRESET_SERVICE_PACKAGE = /^@deepseek-ai\/dsh-agent-preset(s|-registry)$/

/**
 * Resolves when the preset exists, or at once in a profile without presets.
 * @param {Context} ctx @param {Runtime | undefined} runtime `undefined` if the addon did not load
 */
export function publishPreset(ctx, runtime) {
  return injectDuringBoot(ctx, 'agentPresets', PRESET_SERVICE_PACKAGE, async (scope) => {
    try {
      if (scope.agentPresets.register) await registerPreset(scope, runtime)
      else if (runtime) await writePreset(scope, runtime)
    } catch (error) {
      runtime?.reportDisabledFeature('preset', error)
    }
  })
}

/** @param {Context} ctx @param {Runtime} runtime */
async function writePreset({ agentPresets }, runtime) {
  const root = agentPresets.roots.find((/** @type {{ trust: string }} */ { trust }) => trust === 'user')
  if (!root) throw new HostError({ code: 'noPresetDirectory' })
  const presetPath = join(root.path.replace(/^~(?=$|[/\\])/, homedir), PRESET_ID)
  await runtime.native.installPreset(runtime.engine, presetPath, await agentPresets.read('standard'))
}

/** @param {Context} ctx @param {Runtime | undefined} runtime */
async function registerPreset(ctx, runtime) {
  const standardRows = getStandardRows(ctx)
  // Without the addon, a plain copy of `standard` lets the preset's sessions open.
  const preset = runtime
    ? {
        ...runtime.native.describePreset(),
        plugins: JSON.parse(runtime.native.deriveRows(JSON.stringify(standardRows))),
      }
    : { plugins: standardRows }
  const dispose = await ctx.agentPresets.register({ id: PRESET_ID, ...preset })
  ctx.effect(() => dispose)
}

/**
 * Reads the row that declares `standard`, which need not have loaded yet. The registry offers the same rows only as
 * YAML, and loading a parser would double the time that the plugin adds to the boot.
 * @param {Context} ctx @returns {object[]}
 */
function getStandardRows(ctx) {
  for (const { options, disabled } of ctx.get('loader').entries()) {
    if (options.name === PRESET_ROW_PACKAGE && options.config?.id === 'standard' && !disabled)
      return options.config.plugins
  }
  throw new HostError({ code: 'noStandardPreset' })
}
