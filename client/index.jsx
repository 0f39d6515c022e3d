// Adds the Memory page to dsh's Settings, and the plugin's rows to the chat.
import { announceClient } from './announcement.js'
import chatStyles from './chat/chat.css'
import { registerChatRows } from './chat/register.js'
import { connectEngine } from './engine.js'
import { NAMESPACE, connectLocale, t } from './locale.js'
import dialogStyles from './page/dialog.css'
import { watchDrafts } from './page/drafts.js'
import { Page, PageDialog } from './page/Page.jsx'
import pageStyles from './page/page.css'
import { registerSettingsForms } from './settings/index.jsx'
import settingsStyles from './settings/settings.css'
import sharedStyles from './shared/shared.css'
import { registerSlot } from './slots.js'

export const inject = ['slots', 'connection', 'locale']

/** @param {import('./types.js').ClientContext} ctx */
export function apply(ctx) {
  connectLocale(ctx)
  connectEngine(ctx.connection.rpc)
  ctx.effect(installStyles)
  ctx.effect(watchDrafts)
  const section = { id: 'prolong', order: 60, label: () => t('title'), locale: NAMESPACE }
  registerSlot(ctx, 'settings.section', section, Page)
  registerSlot(ctx, 'shell.overlay', { id: 'prolong' }, PageDialog)
  registerSettingsForms(ctx)
  registerChatRows(ctx)
  announceClient(ctx)
}

function installStyles() {
  const element = document.createElement('style')
  element.textContent = sharedStyles + chatStyles + pageStyles + dialogStyles + settingsStyles
  document.head.append(element)
  return () => element.remove()
}
