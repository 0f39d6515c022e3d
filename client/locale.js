// Translates through dsh's locale service.
import { en } from './locales/en.js'
import { zh } from './locales/zh.js'
import { createStore } from './store.js'

/** @import { ClientContext, MessageKey } from './types.js' */

export const NAMESPACE = 'dsh-prolong-kit'

const store = createStore({ language: 'en' })
/** @type {ReturnType<ClientContext['locale']['bind']>} */
let translate

/** @param {ClientContext} ctx */
export function connectLocale(ctx) {
  const { locale } = ctx
  // dsh also notifies its subscribers of each dictionary that is registered.
  function updateLanguage() {
    const language = locale.getSnapshot().active
    if (language !== getLanguage()) store.updateState({ language })
  }
  ctx.effect(() => locale.register(NAMESPACE, { en, zh }))
  ctx.effect(() => locale.subscribe(updateLanguage))
  translate = locale.bind(NAMESPACE)
  updateLanguage()
}

export const getLanguage = () => store.getState().language

export const subscribeToLanguage = store.subscribe

/** Renders the calling component again when the language changes. */
export const useLanguage = () => store.useState().language

/**
 * In English, a `count` of 1 selects the message `KEY.one` if there is one.
 * @param {MessageKey} key @param {Record<string, unknown>} [values]
 */
export function t(key, values) {
  const isSingular = values?.count === 1 && !getLanguage().startsWith('zh') && `${key}.one` in en
  return translate(isSingular ? `${key}.one` : key, values)
}
