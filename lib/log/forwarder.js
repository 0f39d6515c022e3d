// Forwards one session's events to its native log: live ones as they occur, and the ranges that a replay requests.
import { createTimeline } from '../dsh/events.js'
import { withTimeout } from '../timeout.js'

/** @import { Event } from '../dsh/types.js' */
/** @import { LogService, SessionLog } from '../../native/binding.cjs' */
/**
 * @typedef {object} LogContext
 * @property {import('../runtime.js').Runtime} runtime
 * @property {LogService} service
 * @property {Map<string, import('../dsh/events.js').EventAppender>} appenders
 */

/** Resolves when every enqueued event is written, or after `FLUSH_TIMEOUT_MS`. @param {LogContext} context */
export async function flushWrites({ runtime, service }) {
  if (!(await withTimeout(runtime.native.FLUSH_TIMEOUT_MS, service.flush()))) service.reportFlushTimeout()
}

export class EventForwarder {
  /** @type {Promise<void> | undefined} */
  #replay
  #context
  #getEvents
  #signal

  /**
   * @param {LogContext} context @param {SessionLog} log
   * @param {() => readonly (Event | undefined)[]} getEvents @param {AbortSignal} [signal] ends a replay early
   */
  constructor(context, log, getEvents, signal) {
    this.#context = context
    this.log = log
    this.#getEvents = getEvents
    this.#signal = signal
  }

  /** @param {Event} event */
  forwardLiveEvent(event) {
    if (!this.#replay && this.#forwardEvent(event)) this.#replay = this.#runReplay()
  }

  /** Resolves when the log has every event so far, or cannot be written. Never rejects. */
  async drainEvents() {
    await this.#replay
    await this.#flushQueue()
    // Only a write detects that the file is missing or the disk is full.
    if (!this.log.isMissingEvents) return
    await (this.#replay ??= this.#runReplay())
    await this.#flushQueue()
  }

  async closeLog() {
    await this.drainEvents()
    this.log.close()
  }

  async #flushQueue() {
    if (this.#context.service.hasPendingWrites) await flushWrites(this.#context)
  }

  async #runReplay() {
    try {
      // Lets the caller store this promise before `finally` can clear it.
      await undefined
      const { times, stepStarts } = createTimeline(this.#getEvents())
      await this.log.startReplay(times, stepStarts)
      let events = this.#getEvents()
      for (let range; !this.#signal?.aborted && (range = this.log.advanceReplay(events.length));) {
        if (range.start === range.end) {
          await flushWrites(this.#context)
          events = this.#getEvents()
        }
        events.slice(range.start, range.end).some((event) => event && this.#forwardEvent(event))
      }
    } catch (error) {
      this.#context.runtime.reportDisabledFeature('logReplay', error)
    } finally {
      // Runs in the same tick as the last read of the events, so that no event is missed.
      this.#replay = undefined
    }
  }

  /** @param {Event} event @returns {boolean} whether to start or advance a replay */
  #forwardEvent(event) {
    const appendEvent = this.#context.appenders.get(event.type)
    // An object in `surfaceOp` marks a shortened copy of an earlier event.
    if (!appendEvent || typeof event.surfaceOp === 'object') return false
    try {
      return appendEvent(this.log, event)
    } catch (cause) {
      const error = new TypeError('their shape is unknown', { cause })
      this.#context.runtime.reportDisabledFeature({ eventLogging: event.type }, error)
      return false
    }
  }
}
