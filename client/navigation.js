// What the Memory page shows. The state outlives the page, and the chat's rows change it too.
import { callEngine } from './engine.js'
import { readStoredValues, storeValue } from './storage.js'
import { createStore } from './store.js'

/** @import { Tab, View } from './types.js' */

const PROJECT_KEY = 'project'

export const navigation = createStore({
  project: /** @type {string | undefined} */ (readStoredValues(PROJECT_KEY).get(PROJECT_KEY)),
  tab: /** @type {Tab} */ ('notes'),
  /** The stack of views above the tab, each with the element to focus when it closes. */
  views: /** @type {{ view: View, opener: Element | null }[]} */ ([]),
  query: '',
  allProjects: false,
  sessionFilter: { period: '', since: '', until: '', agent: '', onlyFailed: false },
  /** The result of a deletion, an erasure or an import, which is shown until the user navigates. */
  message: '',
  isDialogOpen: false,
  /** Incremented when stored data may have changed. */
  dataVersion: 0,
})

export function invalidateData() {
  navigation.updateState({ dataVersion: navigation.getState().dataVersion + 1 })
}

/** @param {string} message */
export function showMessage(message) {
  navigation.updateState({ message })
}

/** @param {string} project */
export function selectProject(project) {
  navigation.updateState({ project, views: [], message: '' })
  storeValue(PROJECT_KEY, project)
}

/** @param {Tab} tab */
export function selectTab(tab) {
  navigation.updateState({ tab, views: [], message: '' })
}

/** Opens `view` above the current one. @param {View} view */
export function openView(view) {
  const { views, project } = navigation.getState()
  const entry = { view: { ...view, project: view.project ?? project }, opener: document.activeElement }
  navigation.updateState({ views: [...views, entry], message: '' })
}

/** @param {View} view */
export function replaceView(view) {
  const { views } = navigation.getState()
  navigation.updateState({ views: views.map((entry) => (entry === views.at(-1) ? { ...entry, view } : entry)) })
}

export function closeView() {
  navigation.updateState({ views: navigation.getState().views.slice(0, -1) })
  invalidateData()
}

/** Opens the page in a dialog above the chat. @param {View} view @param {string} chatSession the session of the row */
export async function openFromChat(view, chatSession) {
  const session = view.session ?? chatSession
  // If the engine is unreachable, the page says so.
  const project = view.project ?? (await callEngine('locate', { id: session }).catch(() => null))
  if (project) selectProject(project)
  selectTab(view.kind === 'session' ? 'sessions' : 'notes')
  openView({ ...view, session })
  navigation.updateState({ isDialogOpen: true })
}
