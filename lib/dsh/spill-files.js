// Finds the temporary files in which dsh keeps the shell output that it dropped from a result.
import { tmpdir } from 'node:os'
import { resolve } from 'node:path'

/** @import { Session, SpilledStream } from '../../native/binding.cjs' */

/** @param {Session} nativeSession @param {any} value the structured result of any tool @returns {SpilledStream[]} */
export function listSpilledStreams(nativeSession, value) {
  // dsh 0.2 promotes a command that reaches its timeout to a background job.
  const jobOutput = value?.kind === 'promoted' ? value.output : value?.job && value.text
  if (typeof jobOutput === 'string') return nativeSession.takeJobStreams(jobOutput, resolve(tmpdir()))
  const streams = [value?.stdout, value?.stderr].filter((stream) => typeof stream?.spillPath === 'string')
  return streams.map((stream) => ({ tail: String(stream.text), path: stream.spillPath }))
}
