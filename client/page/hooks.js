import { useCallback, useEffect, useState } from 'react'
import { useLanguage } from '../locale.js'
import { navigation } from '../navigation.js'

/**
 * Loads whenever `load` or the language changes, or the data is invalidated. The previous value is kept during a
 * reload, and a stale response is ignored.
 * @template T @param {() => Promise<T>} load
 */
export function useLoad(load) {
  const { dataVersion } = navigation.useState()
  const language = useLanguage()
  const [state, setState] = useState(/** @type {{ value?: T, error?: Error }} */ ({}))
  const [reloadCount, setReloadCount] = useState(0)
  useEffect(() => {
    let isCurrent = true
    load().then(
      (value) => isCurrent && setState({ value }),
      (error) => isCurrent && setState({ error }),
    )
    return () => void (isCurrent = false)
  }, [load, reloadCount, dataVersion, language])
  return { ...state, reload: useCallback(() => setReloadCount((count) => count + 1), []) }
}

/** Runs one action at a time, and keeps its error for inline display. */
export function useAction() {
  const [state, setState] = useState(/** @type {{ isBusy?: boolean, error?: Error }} */ ({}))
  /** @param {() => Promise<unknown>} action */
  async function runAction(action) {
    if (state.isBusy) return
    setState({ isBusy: true })
    try {
      await action()
      setState({})
    } catch (error) {
      setState({ error: /** @type {Error} */ (error) })
    }
  }
  return { ...state, runAction }
}

/** Returns `value` once it has not changed for `delayMs`. @template T @param {T} value @param {number} delayMs */
export function useDebouncedValue(value, delayMs) {
  const [debouncedValue, setDebouncedValue] = useState(value)
  useEffect(() => {
    const timer = setTimeout(setDebouncedValue, delayMs, value)
    return () => clearTimeout(timer)
  }, [value, delayMs])
  return debouncedValue
}

/** A `ref` that focuses its element when it mounts. @param {HTMLElement | null} element */
export const focusElement = (element) => element?.focus()

/** A `ref` that scrolls its element into view when it mounts. @param {HTMLElement | null} element */
export const revealElement = (element) => element?.scrollIntoView({ block: 'nearest' })
