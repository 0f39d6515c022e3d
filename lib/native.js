// Loads the addon. Without it the plugin does nothing, and dsh still starts.
import { createRequire } from 'node:module'

/** @typedef {typeof import('../native/binding.cjs')} Native */

/** @type {Native | null | undefined} */
let loaded

/** @returns {Native | null} */
export function loadNative() {
  if (loaded !== undefined) return loaded
  try {
    return (loaded = /** @type {Native} */ (createRequire(import.meta.url)('../native/binding.cjs')))
  } catch (error) {
    console.error(
      `dsh-prolong-kit: no working binary for ${process.platform}-${process.arch}, so notes, the log and recall are off. ` +
        'Install the plugin again with its optional dependencies, or build it with `npm run build` in a checkout ' +
        `and add that directory. Cause: ${findLoadError(error)}`,
    )
    return (loaded = null)
  }
}

/** The loader chains one error per candidate path. That of a binary which exists is the most specific. @param {any} error */
function findLoadError(error) {
  const messages = []
  for (let cause = error.cause ?? error; cause; cause = cause.cause) messages.unshift(cause.message.split('\n')[0])
  return messages.find((message) => !message.startsWith('Cannot find module')) ?? messages[0]
}
