// Connects dsh's session events to one forwarder per session.
import { createEventAppenders } from '../dsh/events.js'
import { getEvents } from '../dsh/sessions.js'
import { HostError } from '../host-error.js'
import { withTimeout } from '../timeout.js'
import { EventForwarder, flushWrites } from './forwarder.js'

/** @import { Context, Event, Session } from '../dsh/types.js' */

export class Recorder {
  /** @type {Map<Session, EventForwarder>} */
  #forwarders = new Map()
  /** Replaces the session event log of a dsh that exposes none. @type {WeakMap<Session, Event[]>} */
  #observedEvents = new WeakMap()

  /**
   * @param {Context} ctx @param {import('../runtime.js').Runtime} runtime
   * @param {import('../../native/binding.cjs').LogService} service
   */
  constructor(ctx, runtime, service) {
    this.context = { runtime, service, appenders: createEventAppenders(runtime.native.listMetadataEventTypes()) }

    const eventTypes = [...this.context.appenders.keys()]
    ctx.effect(() => runtime.observeEvents(eventTypes, (session, event) => this.#recordEvent(session, event)))
    ctx.on('session/flush', (/** @type {Session} */ session) => this.flushLog(session))
    ctx.on('session/disposed', (/** @type {Session} */ session) => {
      void this.#forwarders.get(session)?.closeLog()
      this.#forwarders.delete(session)
    })
    ctx.effect(() => {
      const flushSync = () => service.flushSync()
      process.on('exit', flushSync)
      return async () => {
        const closing = this.#forwarders.values().map((forwarder) => forwarder.closeLog())
        await withTimeout(runtime.native.FLUSH_TIMEOUT_MS, Promise.all(closing))
        await flushWrites(this.context)
        process.off('exit', flushSync)
      }
    })
  }

  /** @param {Session} session */
  getForwarder(session) {
    return this.#forwarders.get(session) ?? this.#createForwarder(session)
  }

  /** Waits a bounded time for the log of `session`, if there is anything to wait for. @param {Session} session */
  flushLog(session) {
    const forwarder = this.#forwarders.get(session)
    if (!forwarder || forwarder.log.isIdle) return undefined
    return withTimeout(this.context.runtime.native.FLUSH_TIMEOUT_MS, forwarder.drainEvents())
  }

  /** @param {Session} session @param {Event} event */
  #recordEvent(session, event) {
    const forwarder = this.getForwarder(session)
    const observedEvents = this.#observedEvents.get(session)
    if (observedEvents) observedEvents[event.seq] = event
    forwarder.forwardLiveEvent(event)
  }

  /** @param {Session} session */
  #createForwarder(session) {
    const { runtime, service } = this.context
    if (!getEvents(session)) {
      runtime.reportDisabledFeature('restartReplay', new HostError({ code: 'missingApi', detail: 'session.events' }))
      this.#observedEvents.set(session, [])
    }
    const getSessionEvents = () => this.#observedEvents.get(session) ?? getEvents(session) ?? []
    const log = runtime.getNativeSession(session).startLog(service)
    const forwarder = new EventForwarder(this.context, log, getSessionEvents)
    this.#forwarders.set(session, forwarder)
    return forwarder
  }
}
