// Tells the engine which sessions the user has archived, for their digests.

/** @param {import('../dsh/types.js').Context} ctx @param {import('../runtime.js').Runtime} runtime */
export function observeArchive(ctx, { engine }) {
  ctx.inject(['workspaceRegistry'], (/** @type {any} */ { workspaceRegistry }) => {
    const sessionIds = workspaceRegistry.archivedSessionIds
    if (Array.isArray(sessionIds)) engine.storeArchivedSessions(sessionIds)
  })
  ctx.on('domain/changed', (/** @type {any} */ { domain, value }) => {
    if (domain === 'workspace' && Array.isArray(value?.archivedSessionIds))
      engine.storeArchivedSessions(value.archivedSessionIds)
  })
}
