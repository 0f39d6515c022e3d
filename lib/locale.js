// The language of dsh's interface. By default it follows the browser, so only the client knows it.

/** @type {string | undefined} */
let clientLocale

/** The locale of the browser tab that announced itself last. A tab does so before it sends a slash command. */
export const getLocale = () => clientLocale

/** @param {any} request a request of the client */
export function recordLocale(request) {
  if (request?.call === 'connect' && typeof request.locale === 'string') clientLocale = request.locale
}
