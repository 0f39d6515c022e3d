// A session's log as a conversation. It loads one page of entries at a time, so the log's size does not matter.
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { ErrorMessage, LoadingState, SmallButton } from './components.jsx'
import { useAction } from './hooks.js'
import { TranscriptItem } from './TranscriptItem.jsx'

/** @import { TranscriptAnchor, TranscriptEntry, TranscriptPage } from '../types.js' */

/** After any line of a log. */
const END_LINE = 2 ** 32 - 1

/**
 * Opens at `line` or, given `errorText`, at that text in the output which starts there.
 * @param {{ session: string, line?: number, errorText?: string, onJump(line: number): void }} props
 */
export function Transcript({ session, line: requestedLine, errorText, onJump }) {
  const [line, setLine] = useState(requestedLine)
  const [page, setPage] = useState(/** @type {TranscriptPage | undefined} */ (undefined))
  const [loadError, setLoadError] = useState(/** @type {Error | undefined} */ (undefined))
  const { error, runAction } = useAction()
  const listElement = useRef(/** @type {HTMLDivElement | null} */ (null))
  const readPage = useCallback(
    (/** @type {TranscriptAnchor} */ anchor) => callEngine('transcript', { id: session, anchor }),
    [session],
  )
  const loadFirstPage = useCallback(() => {
    async function readFirstPage() {
      if (!requestedLine) return readPage({ after: 0 })
      const targetLine = errorText
        ? await callEngine('findLine', { id: session, line: requestedLine, text: errorText })
        : requestedLine
      setLine(targetLine)
      return readPage({ around: targetLine })
    }
    readFirstPage().then(setPage, setLoadError)
  }, [readPage, session, requestedLine, errorText])
  useEffect(loadFirstPage, [loadFirstPage])

  const isLoaded = Boolean(page)
  useLayoutEffect(() => {
    if (!isLoaded || !line) return
    const list = listElement.current
    const target =
      list?.querySelector('[data-target] [aria-current]') ??
      list?.querySelector('[data-target]') ??
      list?.lastElementChild
    target?.scrollIntoView({ block: 'center' })
    list?.focus({ preventScroll: true })
  }, [isLoaded, line])

  if (!page) return <LoadingState error={loadError} reload={loadFirstPage} />
  const { entries, hasEarlier, hasLater } = page

  async function loadEarlier() {
    const earlier = await readPage({ before: entries[0].line })
    setPage({ entries: [...earlier.entries, ...entries], hasEarlier: earlier.hasEarlier, hasLater })
    if (!earlier.hasEarlier) listElement.current?.focus({ preventScroll: true })
  }

  async function loadLater() {
    const later = await readPage({ after: entries[entries.length - 1].lastLine })
    setPage({ entries: [...entries, ...later.entries], hasEarlier, hasLater: later.hasLater })
    if (!later.hasLater) listElement.current?.focus({ preventScroll: true })
  }

  return (
    <section className="stack" aria-label={t('transcript')}>
      {hasEarlier && (
        <div className="line pager">
          <SmallButton onClick={() => runAction(loadEarlier)}>{t('transcript.earlier')}</SmallButton>
          <SmallButton variant="ghost" onClick={() => onJump(1)}>
            {t('transcript.start')}
          </SmallButton>
        </div>
      )}
      <div className="stack transcript" tabIndex={-1} ref={listElement}>
        {attachResults(entries).map(({ entry, result }) => (
          <TranscriptItem key={entry.line} session={session} entry={entry} result={result} targetLine={line} />
        ))}
      </div>
      <ErrorMessage error={error} />
      {hasLater && (
        <div className="line pager">
          <SmallButton onClick={() => runAction(loadLater)}>{t('transcript.later')}</SmallButton>
          <SmallButton variant="ghost" onClick={() => onJump(END_LINE)}>
            {t('transcript.end')}
          </SmallButton>
        </div>
      )}
    </section>
  )
}

/** Pairs each result with its call, and each reply with its slash command, if that is loaded. @param {TranscriptEntry[]} entries */
function attachResults(entries) {
  /** @type {{ entry: TranscriptEntry, result?: TranscriptEntry }[]} */
  const items = []
  for (const entry of entries) {
    const call = findCall(items, entry)
    if (call && !call.result) call.result = entry
    else items.push({ entry })
  }
  return items
}

/** @template {{ entry: TranscriptEntry }} Item @param {Item[]} items @param {TranscriptEntry} result */
function findCall(items, { kind, callSeq }) {
  if (kind === 'command-end') return items.findLast(({ entry }) => entry.kind === 'command')
  if (kind === 'result') return items.findLast(({ entry }) => entry.kind === 'call' && entry.callSeq === callSeq)
}
