import { recordLocale } from '../locale.js'

/**
 * Serves the Memory page's requests behind dsh's own checks of host and origin. `rpc.handle` is broken where
 * `fetch.register` exists.
 * @param {import('./types.js').Context} ctx @param {(request: string) => Promise<string>} handleRequest takes and returns JSON
 */
export function registerPageRoute({ connection }, handleRequest) {
  /** @param {unknown} payload */
  async function createResult(payload) {
    recordLocale(payload)
    return { ok: true, value: await handleRequest(JSON.stringify(payload ?? null)) }
  }
  if (!connection.fetch?.register) {
    const handleCall = (/** @type {string} */ _endpoint, /** @type {unknown} */ payload) => createResult(payload)
    return connection.rpc.handle('/prolong', handleCall, { authority: 'loopback' })
  }
  return connection.fetch.register({
    path: '/api/prolong/call',
    methods: ['POST'],
    requestBody: 'buffered',
    /** @param {Request} request */
    async fetch(request) {
      // A form on another site cannot send this content type without a preflight request.
      if (request.headers.get('content-type')?.split(';')[0] !== 'application/json')
        return new Response(null, { status: 415 })
      const body = /** @type {any} */ (await request.json().catch(() => null))
      if (!body) return new Response(null, { status: 400 })
      return Response.json({ type: 'server-response', rpcId: body.rpcId, result: await createResult(body.payload) })
    },
  })
}
