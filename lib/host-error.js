// Describes an exception as a typed problem, which the core renders in the user's language.

/** @typedef {import('../client/generated.js').Feature} Feature */
/** @typedef {import('../client/generated.js').HostProblem} HostProblem */

/** A failure whose cause the plugin knows. */
export class HostError extends Error {
  /** @param {HostProblem} problem */
  constructor(problem) {
    super(problem.code)
    this.problem = problem
  }
}

/** @param {unknown} error @returns {HostProblem} */
export function describeError(error) {
  if (error instanceof HostError) return error.problem
  const message = (error instanceof Error ? error.message : String(error)).toWellFormed()
  // Calling an API that this dsh lacks throws a TypeError.
  return error instanceof TypeError ? { code: 'missingApi', detail: message } : { code: 'exception', message }
}
