// Offers to import the history of other agents on this machine.
import { useCallback } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { invalidateData, showMessage } from '../navigation.js'
import { formatAgent } from '../shared/format.js'
import { ErrorMessage, SmallButton } from './components.jsx'
import { useAction, useLoad } from './hooks.js'

export function ImportOffers() {
  const histories = useLoad(useCallback(() => callEngine('agentHistories', {}), []))
  return histories.value?.map((history) => <ImportOffer key={history.agent} history={history} />)
}

/** @param {{ history: import('../types.js').AgentHistory }} props */
function ImportOffer({ history: { agent, path, pendingCount, command } }) {
  const { isBusy, error, runAction } = useAction()

  async function importHistory() {
    showMessage(await callEngine('importHistory', { agent }))
    invalidateData()
  }

  if (pendingCount === 0) return null
  return (
    <div className="card padded stack">
      <div className="line">
        <h3 className="grow">{t('import.title', { agent: formatAgent(agent), count: pendingCount })}</h3>
        <SmallButton variant="primary" aria-disabled={isBusy} onClick={() => runAction(importHistory)}>
          {t(isBusy ? 'import.running' : 'import')}
        </SmallButton>
      </div>
      <p className="hint">
        {t('import.hint', { path })} <code>{command}</code>
      </p>
      <ErrorMessage error={error} />
    </div>
  )
}
