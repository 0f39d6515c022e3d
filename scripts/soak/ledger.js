// What the plugin has acknowledged during a soak. Every text is identified by a unique marker word.
import { randomInt } from 'node:crypto'

/** @template T @param {T[]} items */
export const pickRandom = (items) => items[randomInt(items.length)]

export class Ledger {
  /** The marker of each acknowledged write, and its note. @type {Map<string, string>} */
  noteWrites = new Map()
  /** Notes that only one write has touched, and that nothing has tried to forget. @type {{ path: string, marker: string }[]} */
  forgettableNotes = []
  /** Markers that are in an imported log. @type {Set<string>} */
  importedMarkers = new Set()
  /** Markers that a forget or a redaction has acknowledged, and which operation that was. @type {Map<string, string>} */
  erasedMarkers = new Map()
  /** Markers whose erasure was attempted, so that either outcome is correct if it was not acknowledged. @type {Set<string>} */
  unverifiableMarkers = new Set()
  /** Every dsh session that nothing has tried to forget. @type {Set<string>} */
  sessionIds = new Set()
  /** Sessions that will get no more messages. @type {{ id: string, markers: string[] }[]} */
  finishedSessions = []
  /** Markers in a command's output, which may be redacted. @type {string[]} */
  outputMarkers = []
  /** @type {Map<string, number>} */
  operationCounts = new Map()
  /** @type {string[]} */
  faults = []
  /** Counts each start and end of a full disk, so it is odd while the disk is full. */
  diskEpoch = 0
  #markerCount = 0

  get isDiskFull() {
    return this.diskEpoch % 2 === 1
  }

  /** Returns a word that is no substring of any other marker. */
  createMarker() {
    return `marker${++this.#markerCount}end`
  }

  /** @param {string} name */
  countOperation(name) {
    this.operationCounts.set(name, (this.operationCounts.get(name) ?? 0) + 1)
  }

  /** Records a fault, unless the disk was full at some time since `startEpoch`. @param {number} startEpoch @param {string} message */
  recordFailure(startEpoch, message) {
    if (startEpoch === this.diskEpoch && !this.isDiskFull) this.faults.push(message)
    else this.countOperation('failure on a full disk')
  }

  /**
   * Runs `erase`, which resolves with whether it was acknowledged.
   * @param {string} operation @param {string[]} markers @param {() => Promise<boolean>} erase
   */
  async recordErasure(operation, markers, erase) {
    for (const marker of markers) this.unverifiableMarkers.add(marker)
    if (!(await erase())) return
    for (const marker of markers) this.erasedMarkers.set(marker, operation)
    this.countOperation(operation)
  }
}

/** Removes and returns a random element, if there is one. @template T @param {T[]} items */
export const takeRandom = (items) => (items.length > 0 ? items.splice(randomInt(items.length), 1)[0] : undefined)
