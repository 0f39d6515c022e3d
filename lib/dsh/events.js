// Passes the fields of each logged event type to a native log.
import { extractReasoning, extractText } from './content.js'

/** @import { Event } from './types.js' */
/** @typedef {(log: import('../../native/binding.cjs').SessionLog, event: Event) => boolean} EventAppender */

/** @type {EventAppender} */
const appendNestedCall = (log, { seq, time, data }) =>
  log.appendCall(seq, time, JSON.stringify(data.arguments ?? {}), data.subCallId, data.name, data.parentCallId)

/** @type {EventAppender} */
const appendNestedResult = (log, { seq, time, data }) =>
  log.appendResult(seq, time, extractText(data.content), data.subCallId, data.isError ? 'failed' : null)

/** @type {EventAppender} */
const appendMetadata = (log, { seq, time, data, type }) => log.appendMetadata(seq, time, JSON.stringify(data), type)

/**
 * A message of the form `recall` quotes other sessions. Logging that text would keep it after they are forgotten.
 * @param {{ form?: string, references?: { sessionId: string }[] }} source
 */
function describeReferences({ form, references = [] }) {
  if (form !== 'recall') return undefined
  return references.map(({ sessionId }) => `Reference to ${sessionId}`).join('\n')
}

/** @type {Record<string, EventAppender>} */
const APPENDERS = {
  'user/message': (log, { seq, time, data: { content, source } }) =>
    log.appendMessage(
      seq,
      time,
      describeReferences(source) ?? extractText(content),
      source.plugin ?? source.kind,
      source.form,
    ),
  'assistant/message': (log, { seq, time, data: { message, interrupted } }) =>
    log.appendAssistantMessage(
      seq,
      time,
      extractText(message.content),
      extractReasoning(message.content),
      !!interrupted,
    ),
  'tool/call': (log, { seq, time, data }) => log.appendCall(seq, time, data.arguments, data.callId, data.name),
  'tool/result': (log, { seq, time, data: { message, error } }) => {
    const { content, isError } = message.content[0]?.type === 'tool-result' ? message.content[0] : message
    const errorCode = isError ? (error?.code ?? 'failed') : null
    return log.appendResult(seq, time, extractText(content), message.source.callId, errorCode)
  },
  'tool/code-dispatch-start': appendNestedCall,
  'tool/ptc-dispatch-start': appendNestedCall,
  'tool/code-dispatch': appendNestedResult,
  'tool/ptc-dispatch': appendNestedResult,
  'compaction/summary': (log, { seq, time, data: { summary } }) =>
    log.appendSummary(seq, time, typeof summary === 'string' ? summary : extractText(summary)),
}

/** @param {string[]} metadataTypes the event types that are passed as JSON @returns {Map<string, EventAppender>} */
export function createEventAppenders(metadataTypes) {
  const appenders = new Map(Object.entries(APPENDERS))
  for (const type of metadataTypes) appenders.set(type, appendMetadata)
  return appenders
}

/** The outline of a session event log from which a replay finds its start. @param {readonly (Event | undefined)[]} events */
export function createTimeline(events) {
  const times = new Float64Array(events.length)
  const stepStarts = []
  for (let seq = 0; seq < times.length; seq++) {
    times[seq] = events[seq]?.time ?? NaN
    if (events[seq]?.type === 'step/start') stepStarts.push(seq)
  }
  return { times, stepStarts }
}
