// Edits the name and the text of one note. The form shows the draft if there is one, and otherwise the stored note.
import { useEffect, useRef } from 'react'
import { callEngine, getNoteError } from '../engine.js'
import { t } from '../locale.js'
import { invalidateData } from '../navigation.js'
import { SCOPE_ROOTS, getNoteName, getScope } from '../shared/format.js'
import { ErrorMessage, SmallButton } from './components.jsx'
import { Conflict, resolveConflict } from './Conflict.jsx'
import { draftStore, getDraftKey, removeDraft, storeDraft } from './drafts.js'
import { useAction } from './hooks.js'

/** @import { CredentialPolicy, Draft, NoteContent, NoteLocator, PathContent } from '../types.js' */
/** @import { Resolution } from './Conflict.jsx' */

/**
 * @param {{ locator: NoteLocator, item?: PathContent, line?: number, isSaved: boolean,
 *   onSaved(note: NoteContent): void }} props `item` is `undefined` for a new note and while it loads; `line` is selected
 */
export function Editor({ locator, item, line, isSaved, onSaved }) {
  const draft = draftStore.useState().drafts.get(getDraftKey(locator))
  const stored = item?.kind === 'note' ? item.note : undefined
  /** @type {Draft} */
  const unmodified = {
    ...locator,
    name: getNoteName(locator.path),
    text: stored?.text ?? '',
    revision: stored?.revision ?? null,
  }
  // A draft keeps the revision that it started from, so that a concurrent change is a conflict.
  const form = draft ?? unmodified
  const isOutdated = Boolean(draft?.revision && item && draft.revision !== unmodified.revision)
  const { isBusy, error, runAction } = useAction()
  const textElement = useLineSelection(line)
  /** That of the last attempt, which "Save anyway" repeats. */
  const lastResolution = useRef(/** @type {Resolution | undefined} */ (undefined))

  /** @param {Partial<Draft>} change */
  function updateDraft(change) {
    const updated = { ...form, ...change }
    if (updated.text === unmodified.text && updated.name === unmodified.name) removeDraft(locator)
    else storeDraft(updated)
  }

  /** @param {Resolution} [resolution] @param {CredentialPolicy} [credentialPolicy] */
  function saveDraft(resolution, credentialPolicy) {
    lastResolution.current = resolution
    return runAction(async () => {
      const request = resolution ? await resolveConflict(form, resolution) : form
      const note = await callEngine('save', { ...request, credentialPolicy }).catch(reloadAfterConflict)
      removeDraft(locator)
      onSaved(note)
      // The button that resolved a conflict or allowed a credential is about to be removed.
      if (resolution || credentialPolicy) textElement.current?.focus()
    })
  }

  function discardDraft() {
    return runAction(async () => {
      removeDraft(locator)
      invalidateData()
      textElement.current?.focus()
    })
  }

  /** @param {import('react').KeyboardEvent<HTMLFormElement>} event */
  function handleKeyDown(event) {
    if (!(event.ctrlKey || event.metaKey) || event.key !== 's') return
    event.preventDefault()
    event.currentTarget.requestSubmit()
  }

  /** @param {import('react').FormEvent} event */
  function handleSubmit(event) {
    event.preventDefault()
    if (draft && !isOutdated) void saveDraft()
  }

  const listingReason = item?.kind === 'note' && item.listingReason
  return (
    <form className={isOutdated ? 'stack conflicted' : 'stack'} onKeyDown={handleKeyDown} onSubmit={handleSubmit}>
      <label className="line">
        <code className="hint">{SCOPE_ROOTS[getScope(locator.path)]}</code>
        <input
          className="grow"
          aria-label={t('note.name')}
          placeholder={t('note.example')}
          required
          pattern=".*\S.*"
          readOnly={isBusy}
          autoFocus={!unmodified.name}
          value={form.name}
          onChange={({ target }) => updateDraft({ name: target.value })}
        />
      </label>
      <textarea
        className="code"
        aria-label={t('note.text')}
        spellCheck={false}
        readOnly={isBusy}
        autoFocus={Boolean(unmodified.name)}
        ref={textElement}
        value={form.text}
        onChange={({ target }) => updateDraft({ text: target.value })}
      />
      {listingReason && <p className="hint">{t(`listed.${listingReason}`)}</p>}
      {isOutdated && <Conflict draft={form} onResolve={saveDraft} />}
      <ErrorMessage error={isConflict(error) ? undefined : error}>
        {getNoteError(error)?.code === 'containsCredential' && (
          <SmallButton onClick={() => saveDraft(lastResolution.current, 'allow')}>{t('save.anyway')}</SmallButton>
        )}
      </ErrorMessage>
      <div className="line wrapping">
        <SmallButton type="submit" variant="primary" aria-disabled={!draft || isOutdated}>
          {t('save')}
        </SmallButton>
        {draft && <SmallButton onClick={discardDraft}>{t('discard')}</SmallButton>}
        <span className="hint grow" role="status">
          {draft ? t('note.unsaved') : isSaved && t('saved')}
        </span>
      </div>
    </form>
  )
}

/** Returns the `ref` of a text area, whose line `line` is selected when it mounts. @param {number | undefined} line */
function useLineSelection(line) {
  const element = useRef(/** @type {HTMLTextAreaElement | null} */ (null))
  useEffect(() => {
    const textArea = element.current
    if (!textArea || !line) return
    const lines = textArea.value.split('\n')
    const start = lines.slice(0, line - 1).reduce((offset, text) => offset + text.length + 1, 0)
    textArea.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0))
    textArea.scrollTop = (textArea.scrollHeight * (line - 1)) / lines.length - textArea.clientHeight / 2
  }, [line])
  return element
}

/** @param {unknown} error */
const isConflict = (error) => getNoteError(error)?.code === 'conflict'

/** @param {Error} error @returns {never} */
function reloadAfterConflict(error) {
  if (isConflict(error)) invalidateData()
  throw error
}
