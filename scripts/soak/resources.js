// Samples the native memory and the open files of a dsh process. This module is also the dsh row that reports them.
import { readFileSync, readdirSync, readlinkSync } from 'node:fs'

/** @typedef {{ nativeMiB: number, openFileCount: number }} Sample */

const SAMPLE_PREFIX = 'soak-sample '
const SAMPLE_INTERVAL_MS = 1000
const MAX_GROWTH = { nativeMiB: 64, openFileCount: 16 }

/** dsh keeps every session in V8's heap and its file open, so neither is counted. @returns {Sample} */
function takeSample() {
  const anonymousBytes = 1024 * Number(readFileSync('/proc/self/status', 'utf8').match(/RssAnon:\s*(\d+)/)?.[1])
  const { heapTotal, external } = process.memoryUsage()
  let openFileCount = 0
  for (const descriptor of readdirSync('/proc/self/fd')) {
    try {
      if (/\/home\/(prolong|memories)\b/.test(readlinkSync(`/proc/self/fd/${descriptor}`))) openFileCount++
    } catch {
      // The descriptor was closed after the listing.
    }
  }
  return { nativeMiB: Math.round((anonymousBytes - heapTotal - external) / 2 ** 20), openFileCount }
}

export function apply() {
  setInterval(() => console.log(SAMPLE_PREFIX + JSON.stringify(takeSample())), SAMPLE_INTERVAL_MS).unref()
}

/**
 * Compares the medians of the second and the last quarter of the samples in a process's `output`.
 * @param {string} output @returns {{ description: string, isFlat: boolean }[]}
 */
export function compareSamples(output) {
  const lines = output.split('\n').filter((line) => line.startsWith(SAMPLE_PREFIX))
  /** @type {Sample[]} */
  const samples = lines.map((line) => JSON.parse(line.slice(SAMPLE_PREFIX.length)))
  const quarterLength = Math.floor(samples.length / 4)
  return /** @type {(keyof Sample)[]} */ (Object.keys(MAX_GROWTH)).map((key) => {
    const medians = [0, 1, 2, 3].map((quarter) => {
      const values = samples.slice(quarter * quarterLength, (quarter + 1) * quarterLength).map((sample) => sample[key])
      return values.toSorted((a, b) => a - b)[quarterLength >> 1]
    })
    return {
      description: `${key} by quarter: ${medians.join(', ')}`,
      isFlat: medians[3] - medians[1] <= MAX_GROWTH[key],
    }
  })
}
