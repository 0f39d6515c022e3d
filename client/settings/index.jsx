// Adds the rows' settings forms to the Plugins page of dsh 0.2, or to Settings > Plugins of earlier releases.
import { FORM_FIELDS } from '../../lib/settings/fields.js'
import { NAMESPACE } from '../locale.js'
import { registerSlot } from '../slots.js'
import { RowForm } from './RowForm.jsx'

const ROW_IDS = /** @type {import('../../lib/settings/fields.js').RowId[]} */ (Object.keys(FORM_FIELDS))

/** @param {import('../types.js').ClientContext} ctx */
export function registerSettingsForms(ctx) {
  ctx.inject(['configForms'], (scope) => {
    const rows = ROW_IDS.map((rowId) => ({ rowId, store: scope.configForms.get(rowId) }))
    const Forms = () => rows.map((row) => <RowForm key={row.rowId} {...row} />)
    registerSlot(scope, 'plugins.bundle.config', { key: 'dsh-prolong-kit', locale: NAMESPACE }, Forms)
  })

  ctx.inject(['settingsScope'], (scope) => {
    for (const rowId of ROW_IDS) {
      const store = scope.settingsScope.bind({ namespace: rowId })
      const Card = () => (
        <li>
          <RowForm rowId={rowId} store={store} />
        </li>
      )
      registerSlot(scope, 'settings.plugin.item', { key: rowId, locale: NAMESPACE }, Card)
    }
  })
}
