// A preset's `persona` row: gives that preset's agents the persona, the notes and the tools.
import { mountProfile } from '../agent/mount.js'
import { Runtime } from '../runtime.js'

/** @import { Context, Disposer } from '../dsh/types.js' */
/** @import { AgentProfile } from '../../native/binding.cjs' */

export const name = 'prolong-persona'
export const inject = ['systemPrompt', 'tools']
/**
 * Emitted with the new profile of the `coding-kit` row, which supplies this row's defaults, or with `undefined` when
 * that row is unloaded. dsh keeps a preset mounted for as long as an open session uses it.
 */
export const PROFILE_CHANGE_EVENT = 'prolong/profile-change'

/** @param {Context} ctx @param {import('../../index.d.ts').PersonaConfig} [config] */
export function apply(ctx, config) {
  const runtime = Runtime.acquire(ctx)
  if (!runtime) return
  const overridesJson = JSON.stringify(config ?? {})
  /** @param {AgentProfile} defaults */
  const mountWithDefaults = (defaults) => mountProfile(ctx, runtime, defaults.applyOverrides(overridesJson))

  /** @type {Disposer | undefined} */
  let unmountProfile = mountWithDefaults(runtime.profile ?? new runtime.native.AgentProfile('{}'))
  ctx.on(PROFILE_CHANGE_EVENT, (/** @type {AgentProfile | undefined} */ defaults) => {
    void unmountProfile?.()
    unmountProfile = defaults && runtime.runGuarded('presetSettings', () => mountWithDefaults(defaults))
  })
}
