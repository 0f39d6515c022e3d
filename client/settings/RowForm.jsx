// The settings form of one row. Edits are drafts until they are saved, because some of them delete logs.
import { useCallback, useId, useState, useSyncExternalStore } from 'react'
import { FORM_FIELDS } from '../../lib/settings/fields.js'
import { t, useLanguage } from '../locale.js'
import { Button } from '../shared/primitives.js'

/** @import { Field, RowId } from '../../lib/settings/fields.js' */
/** @import { MessageKey, SettingsStore } from '../types.js' */

/** Returns `undefined` for an invalid draft. @param {Field} field @param {boolean | string} draft */
function parseDraft(field, draft) {
  if (typeof draft === 'boolean') return draft
  const value = /^-?\d+$/.test(draft.trim()) ? Number(draft) : NaN
  return 'min' in field && value >= field.min && value <= field.max ? value : undefined
}

/** @param {{ field: Field, draft: boolean | string, onChange(draft: boolean | string): void }} props */
function FieldInput({ field, draft, onChange }) {
  const id = useId()
  const isInvalid = parseDraft(field, draft) === undefined
  const getLabel = (/** @type {string} */ suffix) => t(/** @type {MessageKey} */ (`settings.${field.key}${suffix}`))
  const common = { id, 'aria-describedby': `${id}-hint` }
  return (
    <div className="field">
      <div>
        <label htmlFor={id}>{getLabel('')}</label>
        <p id={`${id}-hint`} className={isInvalid ? 'failure' : 'hint'}>
          {isInvalid ? t('settings.invalidInteger', field) : getLabel('.hint')}
        </p>
      </div>
      {typeof draft === 'boolean' ? (
        <input
          {...common}
          type="checkbox"
          role="switch"
          checked={draft}
          onChange={(event) => onChange(event.target.checked)}
        />
      ) : (
        <input
          {...common}
          type="text"
          value={draft}
          aria-invalid={isInvalid}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </div>
  )
}

/** @param {{ rowId: RowId, store: SettingsStore }} props */
export function RowForm({ rowId, store }) {
  useLanguage()
  const subscribe = useCallback((/** @type {() => void} */ listener) => store.subscribe(listener), [store])
  const { status, writable, value: values } = useSyncExternalStore(subscribe, () => store.getSnapshot())
  const [drafts, setDrafts] = useState(/** @type {Record<string, boolean | string>} */ ({}))
  const [saveState, setSaveState] = useState(
    /** @type {'saving' | 'saved' | 'settings.saveFailed' | undefined} */ (undefined),
  )
  if (status !== 'ready' || !values) return null

  const fields = FORM_FIELDS[rowId]
  const changes = fields
    .filter(({ key }) => key in drafts)
    .map((field) => ({ key: field.key, value: parseDraft(field, drafts[field.key]) }))
    .filter(({ key, value }) => value !== values[key])
  const canSave = changes.length > 0 && changes.every(({ value }) => value !== undefined)

  /** @param {import('react').FormEvent} event */
  async function saveChanges(event) {
    event.preventDefault()
    if (!canSave) return
    setSaveState('saving')
    await Promise.allSettled(changes.map(({ key, value }) => store.set(key, /** @type {boolean | number} */ (value))))
    // Before dsh 0.2, `set` does not report a rejected write.
    const isSaved = changes.every(({ key, value }) => store.getSnapshot().value?.[key] === value)
    if (isSaved) setDrafts({})
    setSaveState(isSaved ? 'saved' : 'settings.saveFailed')
  }

  /** @param {Record<string, boolean | string>} newDrafts */
  function updateDrafts(newDrafts) {
    setDrafts(newDrafts)
    setSaveState(undefined)
  }

  return (
    <form className="prolong prolong-settings" aria-label={t(`settings.${rowId}`)} onSubmit={saveChanges}>
      <h3>{t(`settings.${rowId}`)}</h3>
      <fieldset disabled={!writable || saveState === 'saving'}>
        {fields.map((field) => {
          const value = values[field.key]
          const draft = drafts[field.key] ?? (typeof value === 'boolean' ? value : String(value))
          const onChange = (/** @type {boolean | string} */ newDraft) =>
            updateDrafts({ ...drafts, [field.key]: newDraft })
          return <FieldInput key={field.key} field={field} draft={draft} onChange={onChange} />
        })}
        <footer>
          <p role="status" className={saveState === 'settings.saveFailed' ? 'failure' : 'hint'}>
            {writable ? saveState && saveState !== 'saving' && t(saveState) : t('settings.readOnly')}
          </p>
          <Button
            size="sm"
            variant="outline"
            type="button"
            disabled={changes.length === 0}
            onClick={() => updateDrafts({})}
          >
            {t('discard')}
          </Button>
          <Button size="sm" variant="primary" type="submit" disabled={!canSave}>
            {t('save')}
          </Button>
        </footer>
      </fieldset>
    </form>
  )
}
