// The row `coding-kit`: publishes the preset, gives other presets memory, and serves the Memory page.
import { mountOnAgents } from '../agent/agents.js'
import { PACKAGE_NAME } from '../dsh/installation.js'
import { registerPageRoute } from '../dsh/page-route.js'
import { publishPreset } from '../dsh/presets.js'
import { Runtime } from '../runtime.js'
import { createRowSchema, mountWithSettings } from '../settings/row-settings.js'
import { PROFILE_CHANGE_EVENT } from './persona.js'

/** @import { Context } from '../dsh/types.js' */

export const name = 'coding-kit'
export const inject = ['systemPrompt', 'tools']
export const Config = createRowSchema(name)

/** @param {Context} ctx @param {import('../../index.d.ts').KitConfig} [config] */
export async function apply(ctx, config) {
  const runtime = Runtime.acquire(ctx)
  if (!runtime) return publishPreset(ctx, undefined)
  if (!(await mountWithSettings(ctx, runtime, name, config, mountKit))) return

  // The preset's row disables itself without this flag, so that its sessions still open after an uninstall.
  ctx.effect(() => {
    Reflect.set(globalThis, Symbol.for(PACKAGE_NAME), true)
    return () => Reflect.deleteProperty(globalThis, Symbol.for(PACKAGE_NAME))
  })
  ctx.effect(() => () => ctx.root.emit(PROFILE_CHANGE_EVENT, undefined))
  await publishPreset(ctx, runtime)
}

/** @type {import('../settings/row-settings.js').MountRow} */
function mountKit(ctx, runtime, configJson) {
  const { engine, native } = runtime
  const profile = new native.AgentProfile(configJson)
  if (!runtime.claimSlot(ctx, 'profile', profile, name)) return false
  engine.storeProfile(profile)

  ctx.inject(['connection'], (scope) => {
    const handleRequest = (/** @type {string} */ request) => engine.handlePageRequest(profile, request)
    runtime.runGuarded('memoryPage', () => registerPageRoute(scope, handleRequest))
  })

  ctx.emit(PROFILE_CHANGE_EVENT, profile)
  mountOnAgents(ctx, runtime, profile)
  return true
}
