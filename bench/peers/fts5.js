// A peer: SQLite's full-text search, with the query's words joined by OR.
import { DatabaseSync } from 'node:sqlite'

/**
 * @param {Iterable<[session: number, text: string]>} rows @returns {(query: string) => number | undefined} the best
 * session
 */
export function createFts5Search(rows) {
  const database = new DatabaseSync(':memory:')
  database.exec("create virtual table log using fts5(text, session unindexed, tokenize = 'porter unicode61'); begin")
  const insert = database.prepare('insert into log values (?, ?)')
  for (const [session, text] of rows) insert.run(text, session)
  database.exec('commit')
  const select = database.prepare('select session from log where log match ? order by rank limit 8')
  return (query) => {
    const words = query.match(/[\p{L}\p{N}]+/gu)?.map((word) => `"${word}"`)
    return /** @type {number | undefined} */ (words && select.all(words.join(' OR '))[0]?.session) ?? undefined
  }
}
