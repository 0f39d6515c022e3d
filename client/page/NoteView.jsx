// Whatever a virtual path refers to: a note, a directory, or the history of one that is gone.
import { useCallback, useState } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { closeView, invalidateData, replaceView } from '../navigation.js'
import { formatPath, getNoteName, getScope } from '../shared/format.js'
import { LoadingState, SmallButton, ViewHeader } from './components.jsx'
import { DeleteDialog } from './DeleteDialog.jsx'
import { draftStore, getDraftKey } from './drafts.js'
import { Editor } from './Editor.jsx'
import { EraseNoteDialog } from './erase-dialogs.jsx'
import { ChangeList } from './History.jsx'
import { useLoad } from './hooks.js'
import { NoteList } from './NoteList.jsx'

/** @import { NoteContent, NoteLocator, PathContent, View } from '../types.js' */

/** @param {{ view: Extract<View, { kind: 'note' }> }} props */
export function NoteView({ view }) {
  const { project, path, line, isNew, savedNote } = view
  const session = getScope(path) === 'session' ? view.session : undefined
  const locator = { project, session, path }
  const isRoot = getNoteName(path) === ''
  const hasDraft = draftStore.useState().drafts.has(getDraftKey(locator)) && !isRoot
  const content = useLoad(
    useCallback(
      async () => ({ view, item: isNew ? undefined : await callEngine('inspect', { project, session, path }) }),
      [view, project, session, path, isNew],
    ),
  )
  const [dialog, setDialog] = useState(/** @type {'delete' | 'erase' | undefined} */ (undefined))
  // After a save, its result is shown until the note has been loaded again.
  /** @type {PathContent | undefined} */
  let item = savedNote && { kind: 'note', note: savedNote, listingReason: null }
  if (content.value?.view === view) item = content.value.item

  /** @param {NoteContent} note */
  function showSavedNote(note) {
    replaceView({ kind: 'note', project, session, path: note.path, savedNote: note })
    invalidateData()
  }

  const isEditable = isNew || hasDraft || item?.kind === 'note'
  const isSaved = item?.kind === 'note' && item.note.revision === savedNote?.revision
  return (
    <>
      <ViewHeader title={isNew ? t('note.new') : formatPath(path)}>
        {item && !isRoot && (
          <span className="line end">
            {item.kind !== 'missing' && <SmallButton onClick={() => setDialog('delete')}>{t('delete')}</SmallButton>}
            <SmallButton className="danger" onClick={() => setDialog('erase')}>
              {t('erase.open')}
            </SmallButton>
          </span>
        )}
      </ViewHeader>
      {!item && !isEditable && <LoadingState {...content} />}
      {isEditable && <Editor locator={locator} item={item} line={line} isSaved={isSaved} onSaved={showSavedNote} />}
      {!isEditable && item && (
        <ReadOnlyContent item={item} locator={locator} onOpen={(newPath) => replaceView({ ...view, path: newPath })} />
      )}
      {item && !isRoot && (
        <section className="stack" aria-label={t('history')}>
          <h3>{t('history')}</h3>
          <ChangeList {...locator} />
        </section>
      )}
      {dialog === 'delete' && item && (
        <DeleteDialog locator={locator} item={item} onClose={() => setDialog(undefined)} />
      )}
      {dialog === 'erase' && (
        <EraseNoteDialog locator={locator} onErased={closeView} onClose={() => setDialog(undefined)} />
      )}
    </>
  )
}

/** @param {{ item: PathContent, locator: NoteLocator, onOpen(path: string): void }} props */
function ReadOnlyContent({ item, locator, onOpen }) {
  if (item.kind === 'directory')
    return item.notes.length > 0 ? (
      <NoteList {...locator} notes={item.notes} formatName={formatPath} />
    ) : (
      <p className="empty">{t('note.none')}</p>
    )
  if (item.kind === 'unreadable') return <p className="callout warned">{item.message}</p>
  const renamedTo = item.kind === 'missing' && item.renamedTo
  return (
    <div className="callout">
      <p>{renamedTo ? t('note.renamed', { path: formatPath(renamedTo) }) : t('note.missing')}</p>
      {renamedTo && <SmallButton onClick={() => onOpen(renamedTo)}>{t('note.open')}</SmallButton>}
    </div>
  )
}
