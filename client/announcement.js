// Tells the engine this tab's language, and learns the names of its tools. dsh does not tell a slash command which tab
// sent it, so a reply has the language of the last announcement.
import { registerToolRows } from './chat/register.js'
import { callEngine } from './engine.js'
import { subscribeToLanguage } from './locale.js'

/** @param {import('./types.js').ClientContext} ctx */
export function announceClient(ctx) {
  const registeredNames = new Set()
  async function sendAnnouncement() {
    // The page reports an engine that is unreachable, and the rows fall back to dsh's own.
    const toolNames = await callEngine('connect', {}).catch(() => undefined)
    if (toolNames) registerToolRows(ctx, toolNames, registeredNames)
  }
  void sendAnnouncement()
  ctx.on('connection/reset', sendAnnouncement)
  ctx.effect(() => subscribeToLanguage(sendAnnouncement))
  ctx.effect(() => {
    const controller = new AbortController()
    const { signal } = controller
    window.addEventListener('focus', sendAnnouncement, { signal })
    let wasEditingCommand = false
    /** Announces when a command is started, and again when it may be sent. @param {Event} event */
    function handleInput(event) {
      const isEditing = isEditingCommand()
      const maySend = event instanceof KeyboardEvent ? event.key === 'Enter' : event.type === 'pointerdown'
      if (isEditing && (maySend || !wasEditingCommand)) void sendAnnouncement()
      wasEditingCommand = isEditing
    }
    // The capture phase precedes dsh's handlers, which send the command.
    for (const type of ['selectionchange', 'keydown', 'pointerdown'])
      document.addEventListener(type, handleInput, { signal, capture: true })
    return () => controller.abort()
  })
}

/** The composer is a text area in dsh 0.1.0, and an editable element in later releases. */
function isEditingCommand() {
  const element = document.activeElement
  if (element instanceof HTMLTextAreaElement) return element.value.trimStart().startsWith('/')
  return element instanceof HTMLElement && element.isContentEditable && element.textContent.trimStart().startsWith('/')
}
