// Unsaved edits. They are kept in the browser's local storage until they are saved or discarded.
import { getScope } from '../shared/format.js'
import { readStoredValues, storeValue } from '../storage.js'
import { createStore } from '../store.js'

/** @import { Draft, NoteLocator } from '../types.js' */

const KEY_PREFIX = 'draft:'

export const draftStore = createStore({ drafts: /** @type {Map<string, Draft>} */ (readStoredValues(KEY_PREFIX)) })

/** The drafts that the storage rejected, by key. @type {Map<string, Draft>} */
const unstoredDrafts = new Map()

/** The user's notes are the same in every project. @param {NoteLocator} locator */
export function getDraftKey({ project, session, path }) {
  const owner = { user: '', repo: project, session }[getScope(path)]
  return `${KEY_PREFIX}${owner}:${path}`
}

/** @param {Draft} draft */
export function storeDraft(draft) {
  const key = getDraftKey(draft)
  if (storeValue(key, draft)) unstoredDrafts.delete(key)
  else unstoredDrafts.set(key, draft)
  draftStore.updateState({ drafts: new Map(draftStore.getState().drafts).set(key, draft) })
}

/** @param {NoteLocator} locator */
export function removeDraft(locator) {
  const key = getDraftKey(locator)
  storeValue(key, undefined)
  unstoredDrafts.delete(key)
  reloadDrafts()
}

/** Follows the drafts of other tabs, and asks before a reload that would lose one. Returns the function that stops. */
export function watchDrafts() {
  const controller = new AbortController()
  const { signal } = controller
  window.addEventListener('storage', reloadDrafts, { signal })
  window.addEventListener('beforeunload', (event) => unstoredDrafts.size > 0 && event.preventDefault(), { signal })
  return () => controller.abort()
}

function reloadDrafts() {
  draftStore.updateState({ drafts: new Map([...readStoredValues(KEY_PREFIX), ...unstoredDrafts]) })
}
