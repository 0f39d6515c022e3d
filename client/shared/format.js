// Formats sizes, times, paths and names.
import { getLanguage, t } from '../locale.js'
import { en } from '../locales/en.js'

/** @import { MessageKey, ScopeName } from '../types.js' */

/** @type {Record<ScopeName, string>} */
export const SCOPE_ROOTS = { user: '/memories/', repo: '/memories/repo/', session: '/memories/session/' }

/** @param {string} path @returns {ScopeName} */
export function getScope(path) {
  if (`${path}/`.startsWith(SCOPE_ROOTS.repo)) return 'repo'
  return `${path}/`.startsWith(SCOPE_ROOTS.session) ? 'session' : 'user'
}

/** The path within its scope. @param {string} path */
export const getNoteName = (path) => path.slice(SCOPE_ROOTS[getScope(path)].length)

/** The path as slash commands take it, such as `repo/build.md`. @param {string} path */
export const formatPath = (path) => path.slice(SCOPE_ROOTS.user.length) || path

/** @param {number} bytes */
export function formatSize(bytes) {
  if (bytes < 1000) return `${bytes} B`
  return bytes < 1e6 ? `${Math.round(bytes / 100) / 10} KB` : `${Math.round(bytes / 1e5) / 10} MB`
}

/** Cached, because constructing a format is expensive. @type {Record<string, Intl.DateTimeFormat>} */
const dateFormats = {}

/** Omits the date of today, and the year of this year. @param {number | string} time */
export function formatTime(time) {
  const [date, now, language] = [new Date(time), new Date(), getLanguage()]
  /** @type {Intl.DateTimeFormatOptions} */
  const options = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' }
  const isToday = date.toDateString() === now.toDateString()
  if (!isToday) Object.assign(options, { month: 'short', day: 'numeric' })
  if (date.getFullYear() !== now.getFullYear()) options.year = 'numeric'
  const format = (dateFormats[language + Object.keys(options).length] ??= new Intl.DateTimeFormat(language, options))
  return isToday ? t('time.today', { time: format.format(date) }) : format.format(date)
}

/** @type {Record<string, string>} */
export const AGENT_NAMES = { dsh: 'dsh', 'claude-code': 'Claude Code', codex: 'Codex' }

/** @param {string} kind */
export function formatKind(kind) {
  const key = /** @type {MessageKey} */ (`kind.${kind}`)
  return key in en ? t(key) : kind
}

/** @param {string} agent */
export const formatAgent = (agent) => AGENT_NAMES[agent] ?? agent

/** @param {{ session: string | null, title: string | null }} session */
export const formatTitle = ({ session, title }) => title ?? t('session.untitled', { id: shortenId(session ?? '') })

/** @param {string} id */
const shortenId = (id) => id.replace(/^session-/, '').slice(0, 8)

/** @param {{ author: string, session: string | null, title: string | null }} change */
export const formatAuthor = (change) => (change.session ? formatTitle(change) : change.author)
