// The confirmation of a deletion. It asks again if the note has changed since it was opened.
import { useState } from 'react'
import { callEngine, getNoteError } from '../engine.js'
import { t } from '../locale.js'
import { closeView, invalidateData, showMessage } from '../navigation.js'
import { formatPath } from '../shared/format.js'
import { Confirmation } from './Dialog.jsx'
import { draftStore, getDraftKey, removeDraft } from './drafts.js'

/** @import { NoteLocator, PathContent } from '../types.js' */

/** @param {{ locator: NoteLocator, item: PathContent, onClose(): void }} props */
export function DeleteDialog({ locator, item, onClose }) {
  const [revision, setRevision] = useState(item.kind === 'note' ? item.note.revision : null)
  const [hasChanged, setChanged] = useState(false)
  const hasDraft = draftStore.useState().drafts.has(getDraftKey(locator))

  async function deletePath() {
    try {
      await callEngine('delete', { ...locator, revision })
      removeDraft(locator)
      showMessage(t('delete.done', { path: formatPath(locator.path) }))
      closeView()
    } catch (error) {
      if (getNoteError(error)?.code !== 'conflict') throw error
      setChanged(true)
      setRevision(null)
      invalidateData()
    }
  }

  const title = t('delete.title', { path: formatPath(locator.path) })
  return (
    <Confirmation
      title={title}
      confirmLabel={t(hasChanged ? 'delete.anyway' : 'delete')}
      onConfirm={deletePath}
      onClose={onClose}
    >
      <p>{item.kind === 'directory' ? t('delete.directory', { count: item.notes.length }) : t('delete.note')}</p>
      {hasDraft && <p>{t('delete.draft')}</p>}
      {hasChanged && (
        <p className="callout warned" role="alert">
          {t('delete.changed')}
        </p>
      )}
    </Confirmation>
  )
}
