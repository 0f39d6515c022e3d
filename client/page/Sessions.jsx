// The Sessions tab: the digests of a project's sessions, newest first.
import { useCallback, useState } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { navigation, openView } from '../navigation.js'
import { DigestList } from '../shared/Digests.jsx'
import { AGENT_NAMES } from '../shared/format.js'
import { LoadingState, SmallButton } from './components.jsx'
import { useLoad } from './hooks.js'
import { ImportOffers } from './ImportOffers.jsx'

const PAGE_SIZE = 30
const PERIODS = /** @type {const} */ (['today', '7d', '30d', 'range'])
const DATE_BOUNDS = /** @type {const} */ (['since', 'until'])

/** @param {{ project?: string }} props */
export function Sessions({ project }) {
  const { sessionFilter: filter } = navigation.useState()
  const [limit, setLimit] = useState(PAGE_SIZE)
  const listing = useLoad(
    useCallback(() => callEngine('sessions', { project, limit, ...filter }), [project, limit, filter]),
  )
  const digests = listing.value?.digests
  const isFiltered = Boolean(filter.since || filter.until || filter.agent || filter.onlyFailed)
  return (
    <>
      <ImportOffers />
      <Filters />
      {!digests && <LoadingState {...listing} />}
      {digests?.length === 0 && <p className="empty">{t(isFiltered ? 'sessions.none' : 'sessions.empty')}</p>}
      {digests && digests.length > 0 && <DigestList digests={digests} onOpen={openView} />}
      {listing.value?.hasMore && <SmallButton onClick={() => setLimit(limit + 2 * PAGE_SIZE)}>{t('more')}</SmallButton>}
    </>
  )
}

function Filters() {
  const { sessionFilter: filter } = navigation.useState()
  /** @param {Partial<typeof filter>} change */
  const updateFilter = (change) => navigation.updateState({ sessionFilter: { ...filter, ...change } })
  /** @param {string} period */
  const selectPeriod = (period) => updateFilter({ period, since: period === 'range' ? '' : period, until: '' })
  return (
    <div className="line wrapping filters">
      <select
        aria-label={t('sessions.period')}
        value={filter.period}
        onChange={({ target }) => selectPeriod(target.value)}
      >
        <option value="">{t('period.any')}</option>
        {PERIODS.map((value) => (
          <option key={value} value={value}>
            {t(`period.${value}`)}
          </option>
        ))}
      </select>
      {filter.period === 'range' &&
        DATE_BOUNDS.map((bound) => (
          <input
            key={bound}
            type="date"
            aria-label={t(`period.${bound}`)}
            value={filter[bound]}
            onChange={({ target }) => updateFilter({ [bound]: target.value })}
          />
        ))}
      <select
        aria-label={t('sessions.agent')}
        value={filter.agent}
        onChange={({ target }) => updateFilter({ agent: target.value })}
      >
        <option value="">{t('sessions.anyAgent')}</option>
        {Object.entries(AGENT_NAMES).map(([agent, name]) => (
          <option key={agent} value={agent}>
            {name}
          </option>
        ))}
      </select>
      <label className="line">
        <input
          type="checkbox"
          checked={filter.onlyFailed}
          onChange={({ target }) => updateFilter({ onlyFailed: target.checked })}
        />
        {t('sessions.failed')}
      </label>
    </div>
  )
}
