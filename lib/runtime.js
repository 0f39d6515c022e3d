// What the plugin's rows share within one dsh: the engine, and the native counterpart of each session.
import { deliverNotices } from './agent/notices.js'
import { getDshHome } from './dsh/installation.js'
import { describeSession, endsWithCompaction, isCompletedCompaction, isResumed } from './dsh/sessions.js'
import { HostError, describeError } from './host-error.js'
import { loadNative } from './native.js'

/** @import { Context, Disposer, Event, Session } from './dsh/types.js' */
/** @import { Feature } from './host-error.js' */
/** @import * as Binding from '../native/binding.cjs' */

/** @typedef {(session: Session, event: Event) => void} Observer */

/** @type {WeakMap<Context, Runtime>} */
const runtimes = new WeakMap()

export class Runtime {
  /** The `coding-kit` row, while it is loaded. @type {Binding.AgentProfile | undefined} */
  profile
  /** The `prolong-memory` row, while it is loaded. @type {Binding.LogService | undefined} */
  logService
  /** dsh's `workingDirectory` service, if it has one. @type {{ get(session: Session): string } | undefined} */
  directoryService
  /** @type {WeakMap<Session, Binding.Session>} */
  #nativeSessions = new WeakMap()
  /** @type {Disposer[]} */
  #disposers = []
  /** By event type. @type {Map<string, Observer[]>} */
  #observers = new Map()
  #rowCount = 0
  #root

  /**
   * Returns the runtime, which stays active while the row of `ctx` is loaded. There is none without the addon.
   * @param {Context} ctx
   */
  static acquire(ctx) {
    const native = loadNative()
    if (!native) return undefined
    const runtime = runtimes.get(ctx.root) ?? new Runtime(ctx.root, native)
    runtimes.set(ctx.root, runtime)
    ctx.effect(() => runtime.#addRow())
    return runtime
  }

  /** @param {Context} root @param {import('./native.js').Native} native */
  constructor(root, native) {
    this.#root = root
    this.native = native
    this.engine = new native.Engine(getDshHome(root))
  }

  /**
   * Stores `value` in `slot` while the row of `ctx` is loaded. Returns `false`, with a warning, for a second such row.
   * @template {'profile' | 'logService'} Slot
   * @param {Context} ctx @param {Slot} slot @param {this[Slot]} value @param {string} rowName
   */
  claimSlot(ctx, slot, value, rowName) {
    if (this[slot]) {
      this.reportDisabledFeature({ secondRow: rowName }, new HostError({ code: 'duplicateRow' }))
      return false
    }
    this[slot] = value
    ctx.effect(() => () => Reflect.set(this, slot, undefined))
    return true
  }

  /**
   * Calls `observer` with every session's events of the given `types`. All observers share one Cordis listener,
   * because dispatching to a listener costs more than logging an event.
   * @param {string[]} types @param {Observer} observer @returns {Disposer}
   */
  observeEvents(types, observer) {
    const getObservers = (/** @type {string} */ type) => this.#observers.get(type) ?? []
    for (const type of types) this.#observers.set(type, [...getObservers(type), observer])
    return () => {
      for (const type of types)
        this.#observers.set(
          type,
          getObservers(type).filter((other) => other !== observer),
        )
    }
  }

  /** @param {Session} session */
  getNativeSession(session) {
    return this.#nativeSessions.get(session) ?? this.#openSession(session)
  }

  /**
   * Runs `operation`. An exception disables `feature` with one warning, and never reaches dsh.
   * @template T @param {Feature} feature @param {() => T} operation @returns {T | undefined}
   */
  runGuarded(feature, operation) {
    try {
      return operation()
    } catch (error) {
      return void this.reportDisabledFeature(feature, error)
    }
  }

  /** @param {Feature} feature @param {unknown} error */
  reportDisabledFeature(feature, error) {
    this.engine.reportDisabledFeature(JSON.stringify(feature), JSON.stringify(describeError(error)))
  }

  /** @param {Session} session */
  #openSession(session) {
    const nativeSession = this.engine.openSession(describeSession(session), isResumed(session))
    this.#nativeSessions.set(session, nativeSession)
    this.runGuarded('sandboxTracking', () => {
      nativeSession.setSandboxMode(this.#root.get('sandboxPolicy')?.resolve({ session }).mode ?? '')
    })
    const workingDirectory = this.#root.get('workingDirectory')
    if (workingDirectory)
      this.runGuarded('directoryTracking', () => nativeSession.setWorkingDirectory(workingDirectory.get(session)))
    if (endsWithCompaction(session)) nativeSession.recordCompaction(true)
    return nativeSession
  }

  #addRow() {
    if (this.#rowCount++ === 0) this.#disposers = [...this.#trackSessions(), ...deliverNotices(this.#root, this)]
    return () => {
      if (--this.#rowCount === 0) for (const dispose of this.#disposers) dispose()
    }
  }

  #trackSessions() {
    // Looking a service up at each step would cost more than assembling the prompt.
    const directoryFiber = this.#root.inject(['workingDirectory'], (scope) => {
      this.directoryService = scope.get('workingDirectory')
      scope.effect(() => () => (this.directoryService = undefined))
    })
    return [
      () => directoryFiber.dispose(),
      this.#root.on('session/created', (/** @type {Session} */ session) => {
        this.runGuarded('sessionTracking', () => this.getNativeSession(session))
      }),
      this.#root.on('session/event', (/** @type {Session} */ session, /** @type {Event} */ event) => {
        for (const observer of this.#observers.get(event.type) ?? []) {
          try {
            observer(session, event)
          } catch (error) {
            this.reportDisabledFeature({ eventTracking: event.type }, error)
          }
        }
      }),
      this.observeEvents(['sandbox/mode'], (session, { data }) =>
        this.getNativeSession(session).setSandboxMode(data.mode),
      ),
      this.observeEvents(['working-directory/change'], (session, { data }) =>
        this.getNativeSession(session).setWorkingDirectory(data.cwd),
      ),
      this.observeEvents(['agent-preset/selected'], (session) => this.getNativeSession(session).clearAgent()),
      this.observeEvents(['compaction/end'], (session, event) => {
        if (isCompletedCompaction(event))
          this.getNativeSession(session).recordCompaction(typeof event.data.turn !== 'number')
      }),
      this.#root.on('session/disposed', (/** @type {Session} */ session) => this.getNativeSession(session).close()),
    ]
  }
}
