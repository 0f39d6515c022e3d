// Calls the engine through dsh's own connection.
import { getLanguage, t } from './locale.js'

/** @import { EngineResults, PageCall, PageError, Rpc, Selection } from './types.js' */

/** A request that the engine rejected. Its message is in the user's language. */
class EngineError extends Error {
  /** @param {PageError} error */
  constructor({ kind, message, note }) {
    super(message)
    this.kind = kind
    this.note = note
  }
}

/** @type {Rpc} */
let rpc
let route = { channel: '/api', endpoint: 'prolong/call' }

/** @param {Rpc} connection */
export function connectEngine(connection) {
  rpc = connection
}

/**
 * @template {PageCall['call']} Name
 * @param {Name} call @param {Omit<Extract<PageCall, { call: Name }>, 'call'> & Selection} args
 * @returns {Promise<EngineResults[Name]>}
 */
export async function callEngine(call, args) {
  const result = await sendRequest({ ...args, call, locale: getLanguage() }).catch(translateTransportError)
  if (!result.ok) throw new Error(result.error.message)
  const { value, error } = JSON.parse(result.value)
  if (error) throw new EngineError(error)
  return value
}

/** @param {unknown} error */
export const getNoteError = (error) => (error instanceof EngineError ? error.note : null)

/** Whether repeating the request would fail again. @param {unknown} error */
export const isInvalidInput = (error) => error instanceof EngineError && error.kind === 'invalidInput'

/** @param {object} payload */
async function sendRequest(payload) {
  try {
    return await rpc.call(route.channel, route.endpoint, payload)
  } catch (error) {
    // A dsh without routes under /api serves the page on the /prolong channel.
    if (!String(error).includes('HTTP 404')) throw error
    const result = await rpc.call('/prolong', 'call', payload)
    route = { channel: '/prolong', endpoint: 'call' }
    return result
  }
}

/** @param {Error} error @returns {never} */
function translateTransportError(error) {
  if (/HTTP 40[45]/.test(error.message)) throw new Error(t('error.off'))
  if (/HTTP 40[13]/.test(error.message)) throw new Error(t('error.unauthorized'))
  throw new Error(t('error.network'), { cause: error })
}
