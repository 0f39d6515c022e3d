// Registers the plugin's rows with dsh's chat.
import { registerSlot } from '../slots.js'
import { CommandRow } from './CommandRow.jsx'
import { MemoryRow } from './MemoryRow.jsx'
import { NoticeRow } from './NoticeRow.jsx'
import { RecallRow } from './RecallRow.jsx'

/** @import { ClientContext, SessionEvent, ToolNames } from '../types.js' */

const COMMAND_NAMES = ['memory', 'prolong']
/** The lowest priority renders, so another plugin's row for the same name takes precedence. */
const PRIORITY = 100
/** Sorts a node directly after dsh's own node for the same event. */
const SEQ_OFFSET = 0.01

/** @param {ClientContext} ctx */
export function registerChatRows(ctx) {
  for (const key of COMMAND_NAMES)
    registerSlot(ctx, 'conversation.chat.commandview', { key, priority: PRIORITY }, CommandRow)
  registerNode(ctx, 'prolong-notice', isNotice, NoticeRow)
  // dsh stays on the New Session screen while the chat has only commands. This empty node makes it show the reply.
  registerNode(ctx, 'prolong-command', isCommand, () => null)
}

/** @param {ClientContext} ctx @param {ToolNames} toolNames @param {Set<string>} registeredNames is updated */
export function registerToolRows(ctx, { memory, recall }, registeredNames) {
  const rows = new Map().set(memory, MemoryRow).set(recall, RecallRow)
  for (const [key, component] of rows) {
    if (key === null || registeredNames.has(key)) continue
    registeredNames.add(key)
    registerSlot(ctx, 'tool.call.toolview', { key, priority: PRIORITY }, component)
  }
}

/** @param {SessionEvent} event */
const isCommand = ({ type, data }) => type === 'command/run' && COMMAND_NAMES.includes(data.name)

/** @param {SessionEvent} event */
function isNotice({ type, data, surfaceOp }) {
  if (type !== 'user/message' || surfaceOp !== 'append') return false
  return data.source.kind === 'plugin:dsh-prolong-kit' || data.source.plugin === 'dsh-prolong-kit'
}

/**
 * Adds a chat node of `kind` for each event that matches. The node's data is that of the event.
 * @param {ClientContext} ctx @param {string} kind @param {(event: SessionEvent) => boolean} matchesEvent
 * @param {import('react').ComponentType<any>} component
 */
function registerNode(ctx, kind, matchesEvent, component) {
  const definition = {
    kind,
    target: 'chat',
    match: (/** @type {SessionEvent} */ event) => (matchesEvent(event) ? { id: `${event.seq}`, role: 'start' } : null),
    start: (/** @type {unknown} */ _context, /** @type {{ event: SessionEvent }} */ { event }) => event,
    update: (/** @type {{ state: SessionEvent }} */ { state }) => state,
    /** @param {{ key: string, id: string, state?: SessionEvent, start?: { location: object } }} context */
    buildViewNode({ key, id, state, start }) {
      if (!state) return null
      const location = start?.location ?? { kind: 'unresolved' }
      // This `groupTree` keeps the node visible when dsh folds the turn's tool calls.
      const placement = { anchorSeq: state.seq + SEQ_OFFSET, location, visibility: 'visible', groupTree: 'turn' }
      return { key, kind, id, target: 'chat', ...placement, data: state.data }
    },
  }
  // dsh 0.1.0 has the second service, and later releases the first.
  ctx.inject(['uiConversation'], (scope) => void scope.uiConversation.events.register(definition))
  ctx.inject(['conversationEvents'], (scope) => void scope.conversationEvents.register(definition))
  registerSlot(ctx, 'conversation.chat.node', { key: kind }, component)
}
