// The page's tabs, which the arrow keys select.
import { t } from '../locale.js'
import { selectTab } from '../navigation.js'

const TABS = /** @type {const} */ (['notes', 'sessions', 'history', 'search'])

/** @param {{ selectedTab: (typeof TABS)[number] }} props */
export function TabList({ selectedTab }) {
  /** @param {import('react').KeyboardEvent<HTMLElement>} event */
  function moveSelection({ key, currentTarget }) {
    const index = TABS.indexOf(selectedTab)
    const next = { ArrowLeft: index + TABS.length - 1, ArrowRight: index + 1, Home: 0, End: TABS.length - 1 }[key]
    if (next === undefined) return
    selectTab(TABS[next % TABS.length])
    currentTarget.querySelectorAll('button')[next % TABS.length].focus()
  }
  return (
    <div role="tablist" aria-label={t('title')} onKeyDown={moveSelection}>
      {TABS.map((tab) => (
        <button
          key={tab}
          role="tab"
          id={`prolong-${tab}`}
          aria-controls="prolong-panel"
          aria-selected={tab === selectedTab}
          tabIndex={tab === selectedTab ? 0 : -1}
          onClick={() => selectTab(tab)}
        >
          {t(tab)}
        </button>
      ))}
    </div>
  )
}
