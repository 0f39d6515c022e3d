// Makes dsh's boot wait for work that needs an optional service.
import { withTimeout } from '../timeout.js'

/** @import { Context } from './types.js' */

/** The longest that the boot waits, which matters only if the row that provides the service fails. */
const BOOT_TIMEOUT_MS = 10_000

/**
 * Runs `operation` whenever `service` becomes available. Resolves after its first run, or at once if the profile has
 * no row whose package matches `providerPattern`. dsh waits for a row's `apply`, but not for a nested `ctx.inject`.
 * @param {Context} ctx @param {string} service @param {RegExp} providerPattern
 * @param {(scope: Context) => unknown} operation
 */
export async function injectDuringBoot(ctx, service, providerPattern, operation) {
  const firstRun = Promise.withResolvers()
  ctx.inject([service], async (scope) => {
    try {
      await operation(scope)
    } finally {
      firstRun.resolve(undefined)
    }
  })
  const entries = [...(ctx.get('loader')?.entries() ?? [])]
  const hasProvider = entries.some((entry) => providerPattern.test(entry.options.name) && !entry.disabled)
  if (hasProvider) await withTimeout(BOOT_TIMEOUT_MS, firstRun.promise)
}
