import { useSyncExternalStore } from 'react'

/** State that outlives the components that show it. @template {object} State @param {State} state */
export function createStore(state) {
  /** @type {Set<() => void>} */
  const listeners = new Set()
  const getState = () => state

  /** @param {() => void} listener */
  function subscribe(listener) {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }

  /** @param {Partial<State>} change */
  function updateState(change) {
    state = { ...state, ...change }
    for (const listener of listeners) listener()
  }

  return { getState, updateState, subscribe, useState: () => useSyncExternalStore(subscribe, getState) }
}
