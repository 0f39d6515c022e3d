/**
 * Resolves with the value of `promise`, or with `undefined` after `timeoutMs`. The work itself continues.
 * @template T @param {number} timeoutMs @param {Promise<T>} promise @returns {Promise<T | undefined>}
 */
export function withTimeout(timeoutMs, promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, timeoutMs)
    promise.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
