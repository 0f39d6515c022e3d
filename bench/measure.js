// Samples the plugin and a baseline in interleaved rounds, and prints the table's rows.
// A ratio is the baseline's value divided by the plugin's.

/** @typedef {(round: number) => Promise<number>} Sampler returns one round's sample, in milliseconds */

/** @param {number[]} values */
export const computeMedian = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]
/** @param {number} value */
const formatNumber = (value) => Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 3 })
/** @param {number} ms */
export const formatDuration = (ms) => (Math.abs(ms) < 1 ? `${formatNumber(ms * 1000)} µs` : `${formatNumber(ms)} ms`)
/** @param {number} bytes */
export const formatSize = (bytes) =>
  Math.abs(bytes) < 1e6 ? `${formatNumber(bytes / 1e3)} KB` : `${formatNumber(bytes / 1e6)} MB`
/** @param {number} ratio */
export const formatRatio = (ratio) => `${ratio.toFixed(ratio < 3 ? 2 : 1)}×`

/** @param {string} metric @param {string} pluginValue */
export function printRow(metric, pluginValue, baselineValue = '', baselineName = '', ratio = '', spread = '') {
  console.log(`| ${[metric, pluginValue, baselineValue, baselineName, ratio, spread].join(' | ')} |`)
}

/** Returns the elapsed time of `action` in milliseconds. @param {() => unknown} action */
export async function measureDuration(action) {
  const start = performance.now()
  await action()
  return performance.now() - start
}

/**
 * Each sample is the median duration of `callCount` calls. `callIndex` is unique across rounds.
 * @param {number} callCount @param {(callIndex: number) => unknown} action @returns {Sampler}
 */
export const createMedianSampler = (callCount, action) => async (round) => {
  const durations = []
  for (let index = 0; index < callCount; index++) {
    durations.push(await measureDuration(() => action(round * callCount + index)))
  }
  return computeMedian(durations)
}

/**
 * Returns each sampler's samples. The order rotates every round, and round 0 is a warm-up.
 * @param {Sampler[]} samplers
 */
export async function runInterleaved(samplers, roundCount = 7) {
  const samples = samplers.map(() => /** @type {number[]} */ ([]))
  for (let round = 0; round <= roundCount; round++) {
    for (const offset of samplers.keys()) {
      const index = (offset + round) % samplers.length
      const sample = await samplers[index](round)
      if (round > 0) samples[index].push(sample)
    }
  }
  return samples
}

/**
 * The spread is the range of the per-round ratios.
 * @param {string} metric @param {string} baselineName @param {number[][]} samples
 */
export function printComparison(metric, baselineName, [pluginSamples, baselineSamples]) {
  const ratios = pluginSamples.map((sample, round) => baselineSamples[round] / sample)
  const spread = `${Math.min(...ratios).toFixed(1)}–${Math.max(...ratios).toFixed(1)}`
  const pluginValue = formatDuration(computeMedian(pluginSamples))
  const baselineValue = formatDuration(computeMedian(baselineSamples))
  printRow(metric, pluginValue, baselineValue, baselineName, formatRatio(computeMedian(ratios)), spread)
}

/**
 * @param {string} metric @param {string} baselineName @param {Sampler} plugin @param {Sampler} baseline
 * @param {number} [roundCount]
 */
export async function compareWithBaseline(metric, baselineName, plugin, baseline, roundCount) {
  printComparison(metric, baselineName, await runInterleaved([plugin, baseline], roundCount))
}

/** Prints a cost that every implementation pays. @param {string} description @param {Sampler} sampler */
export async function measureLowerBound(description, sampler) {
  const [samples] = await runInterleaved([sampler])
  printRow(`Lower bound: ${description}`, formatDuration(computeMedian(samples)))
}
