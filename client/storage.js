// The browser's local storage, which can be disabled or full. A failure must not stop dsh from loading the plugin.

const KEY_PREFIX = 'dsh-prolong-kit:'

/** Returns the stored values whose keys start with `prefix`. @param {string} prefix @returns {Map<string, any>} */
export function readStoredValues(prefix) {
  const values = new Map()
  try {
    for (const [key, json] of Object.entries(localStorage)) {
      if (key.startsWith(KEY_PREFIX + prefix)) values.set(key.slice(KEY_PREFIX.length), JSON.parse(json))
    }
  } catch (error) {
    console.warn('dsh-prolong-kit: failed to read the local storage', error)
  }
  return values
}

/** `undefined` removes the value. Returns whether that succeeded. @param {string} key @param {unknown} value */
export function storeValue(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(KEY_PREFIX + key)
    else localStorage.setItem(KEY_PREFIX + key, JSON.stringify(value))
    return true
  } catch {
    return false
  }
}
