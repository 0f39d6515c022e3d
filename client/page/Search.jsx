// The Search tab: one query over notes and logs.
import { useCallback, useState } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { navigation, openView } from '../navigation.js'
import { HitGroups, countHits } from '../shared/Hits.jsx'
import { LoadingState, SmallButton } from './components.jsx'
import { EraseTextDialog } from './erase-dialogs.jsx'
import { useDebouncedValue, useLoad } from './hooks.js'

const DEBOUNCE_MS = 150

/** @param {{ project?: string, projects: import('../types.js').LabeledProject[] }} props */
export function Search({ project, projects }) {
  const { query: inputText, allProjects } = navigation.useState()
  const query = useDebouncedValue(inputText.trim(), DEBOUNCE_MS)
  const [isErasing, setErasing] = useState(false)
  const search = useLoad(
    useCallback(
      async () => (query ? callEngine('search', { project, query, allProjects }) : undefined),
      [project, query, allProjects],
    ),
  )

  const count = search.value ? countHits(search.value) : 0
  const getProjectLabel = (/** @type {string} */ id) => projects.find((entry) => entry.id === id)?.label ?? id
  return (
    <>
      <div className="stack">
        <input
          type="search"
          aria-label={t('search')}
          placeholder={t('search.placeholder')}
          value={inputText}
          onChange={({ target }) => navigation.updateState({ query: target.value })}
        />
        <div className="line wrapping">
          {projects.length > 1 && (
            <label className="line">
              <input
                type="checkbox"
                checked={allProjects}
                onChange={({ target }) => navigation.updateState({ allProjects: target.checked })}
              />
              {t('search.allProjects')}
            </label>
          )}
          <span className="hint" role="status">
            {query && count > 0 && t('count.hits', { count })}
          </span>
          <SmallButton className="end" onClick={() => setErasing(true)}>
            {t('erase.text.open')}
          </SmallButton>
        </div>
      </div>
      {!query && <p className="empty">{t('search.hint')}</p>}
      {query && !search.value && <LoadingState {...search} />}
      {query && search.value && count === 0 && <p className="empty">{t('search.none')}</p>}
      {query && search.value && (
        <HitGroups
          results={search.value}
          problems={search.value.problems}
          getProjectLabel={allProjects ? getProjectLabel : undefined}
          onOpen={openView}
        />
      )}
      {isErasing && <EraseTextDialog initialText={query} onClose={() => setErasing(false)} />}
    </>
  )
}
