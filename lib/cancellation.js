/** @import { Cancellation } from '../native/binding.cjs' */

/**
 * Runs a native call, and rejects as soon as `signal` aborts, unless the call has started to write.
 * @template T
 * @param {import('./native.js').Native} native @param {AbortSignal | undefined} signal
 * @param {(cancellation: Cancellation) => Promise<T>} startCall @returns {Promise<T>}
 */
export function runCancellable(native, signal, startCall) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const cancellation = new native.Cancellation()
    const cancelCall = () => cancellation.cancel() && reject(signal?.reason)
    signal?.addEventListener('abort', cancelCall)
    startCall(cancellation)
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener('abort', cancelCall))
  })
}
