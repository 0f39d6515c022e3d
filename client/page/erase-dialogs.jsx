// The confirmations of an erasure. Each shows the engine's preview of exactly what it will erase.
import { useCallback, useEffect, useRef, useState } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { invalidateData, navigation, showMessage } from '../navigation.js'
import { formatPath } from '../shared/format.js'
import { LoadingState } from './components.jsx'
import { Confirmation } from './Dialog.jsx'
import { draftStore, getDraftKey, removeDraft } from './drafts.js'
import { useDebouncedValue, useLoad } from './hooks.js'

/** @import { MessageKey, NoteLocator } from '../types.js' */
/** @typedef {[key: MessageKey, count: number, details?: string[]]} Item */

const MAX_LISTED_DETAILS = 8
const DEBOUNCE_MS = 400

/** @param {{ locator: NoteLocator, onErased(): void, onClose(): void }} props */
export function EraseNoteDialog({ locator: { project, session, path }, onErased, onClose }) {
  const forgetNote = useCallback(
    (/** @type {boolean} */ isConfirmed) => callEngine('forgetNote', { project, session, path, isConfirmed }),
    [project, session, path],
  )
  const preview = useLoad(useCallback(() => forgetNote(false), [forgetNote]))
  const { value } = preview
  const { drafts } = draftStore.useState()
  const erasedDrafts = [...new Set([path, ...(value?.notes ?? [])])].flatMap(
    (notePath) => drafts.get(getDraftKey({ project, session, path: notePath })) ?? [],
  )

  async function eraseNote() {
    await forgetNote(true)
    for (const draft of erasedDrafts) removeDraft(draft)
    showMessage(t('erase.done', { subject: formatPath(path) }))
    onErased()
  }

  return (
    <Confirmation
      title={t('erase.title', { subject: formatPath(path) })}
      confirmLabel={t('erase')}
      onConfirm={value && eraseNote}
      onClose={onClose}
    >
      {value ? (
        <Consequences
          erased={[
            ['erase.notes', value.notes.length, value.notes.map(formatPath)],
            ['erase.backups', value.backups.length],
            ['erase.versions', value.versionCount],
            ['erase.lines', value.copies.erasedLineCount],
            ['erase.drafts', erasedDrafts.length],
          ]}
          kept={[
            ['keep.files', value.keptPaths.length, value.keptPaths],
            ['keep.mentioningNotes', value.mentioningNotes.length, value.mentioningNotes.map(formatPath)],
            ['keep.mentions', value.copies.mentionCount],
          ]}
        />
      ) : (
        <LoadingState {...preview} />
      )}
    </Confirmation>
  )
}

/** @param {{ session: string, title: string, onErased(): void, onClose(): void }} props */
export function EraseSessionDialog({ session, title, onErased, onClose }) {
  const preview = useLoad(
    useCallback(() => callEngine('forgetSession', { id: session, isConfirmed: false }), [session]),
  )
  const { value } = preview

  async function eraseSession() {
    await callEngine('forgetSession', { id: session, isConfirmed: true })
    showMessage(t('erase.done', { subject: title }))
    onErased()
  }

  return (
    <Confirmation
      title={t('erase.title', { subject: title })}
      confirmLabel={t('erase')}
      onConfirm={value?.logs.length ? eraseSession : undefined}
      onClose={onClose}
    >
      {value ? (
        <Consequences
          erased={[['erase.logs', value.logs.length]]}
          kept={[['keep.sessionNotes', value.notes.length, value.notes.map((file) => file.replace(/.*[/\\]/, ''))]]}
          remark={t('erase.session')}
        />
      ) : (
        <LoadingState {...preview} />
      )}
    </Confirmation>
  )
}

/** @param {{ initialText: string, onClose(): void }} props */
export function EraseTextDialog({ initialText, onClose }) {
  const [inputText, setInputText] = useState(initialText)
  const text = useDebouncedValue(inputText, DEBOUNCE_MS)
  const preview = useLoad(
    useCallback(
      async () => ({ text, result: text ? await callEngine('redact', { text, isConfirmed: false }) : null }),
      [text],
    ),
  )
  // This runs after the dialog has focused its Cancel button.
  const inputElement = useRef(/** @type {HTMLInputElement | null} */ (null))
  useEffect(() => inputElement.current?.focus(), [])
  // Only the text that was previewed can be erased.
  const result = preview.value?.text === inputText ? preview.value.result : null

  async function eraseText() {
    await callEngine('redact', { text: inputText, isConfirmed: true })
    navigation.updateState({ query: '' })
    showMessage(t('erase.text.done'))
    invalidateData()
    onClose()
  }

  return (
    <Confirmation
      title={t('erase.text.title')}
      confirmLabel={t('erase')}
      onConfirm={result ? eraseText : undefined}
      onClose={onClose}
    >
      <p>{t('erase.text.hint')}</p>
      <input
        aria-label={t('erase.text.label')}
        placeholder={t('erase.text.label')}
        ref={inputElement}
        autoComplete="off"
        spellCheck={false}
        value={inputText}
        onChange={({ target }) => setInputText(target.value)}
      />
      {inputText && !result && <LoadingState {...preview} />}
      {result && (
        <Consequences
          erased={[
            ['erase.occurrences', result.occurrenceCount],
            ['erase.records', result.historyRecordCount + result.sessionRecordCount],
          ]}
          kept={[['keep.notes', result.notes.length, result.notes.map(({ path }) => formatPath(path))]]}
        />
      )}
    </Confirmation>
  )
}

/** @param {{ erased: Item[], kept: Item[], remark?: string }} props an item with a count of 0 is left out */
function Consequences({ erased, kept, remark }) {
  return (
    <>
      <section className="callout failed">
        <h3>{t('erase.list')}</h3>
        <ul className="bullets">
          {erased.some(([, count]) => count > 0) ? erased.map(renderItem) : <li>{t('erase.nothing')}</li>}
        </ul>
      </section>
      <section className="callout">
        <h3>{t('keep.list')}</h3>
        <ul className="bullets">
          {kept.map(renderItem)}
          <li>{t('keep.host')}</li>
        </ul>
      </section>
      {remark && <p className="hint">{remark}</p>}
    </>
  )
}

/** @param {Item} item */
function renderItem([key, count, details = []]) {
  if (count === 0) return null
  const names = details.slice(0, MAX_LISTED_DETAILS).join(', ')
  return (
    <li key={key}>
      {t(key, { count })}{' '}
      {names && <code className="muted">{details.length > MAX_LISTED_DETAILS ? `${names}, …` : names}</code>}
    </li>
  )
}
