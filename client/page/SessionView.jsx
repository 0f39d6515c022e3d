// One session: its digest, and its transcript.
import { useCallback, useState } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { closeView, openView } from '../navigation.js'
import { DigestBadges } from '../shared/Digests.jsx'
import { formatPath, formatSize, formatTime, formatTitle } from '../shared/format.js'
import { InlineLink } from '../shared/Row.jsx'
import { LoadingState, SmallButton, ViewHeader } from './components.jsx'
import { EraseSessionDialog } from './erase-dialogs.jsx'
import { useLoad } from './hooks.js'
import { Transcript } from './Transcript.jsx'

/** @import { ReactNode } from 'react' */
/** @import { SessionDigest, View } from '../types.js' */

const MAX_LISTED_FILES = 12

/** @param {{ view: Extract<View, { kind: 'session' }> }} props */
export function SessionView({ view: { session, line, errorText } }) {
  const digest = useLoad(useCallback(() => callEngine('digest', { id: session }), [session]))
  // `count` remounts the transcript for a second jump to the same line.
  const [target, setTarget] = useState({ line, errorText, count: 0 })
  /** @param {number} targetLine @param {string} [text] */
  const jumpToLine = (targetLine, text) => setTarget({ line: targetLine, errorText: text, count: target.count + 1 })
  const [isErasing, setErasing] = useState(false)
  const { value } = digest
  const title = formatTitle(value ?? { session, title: null })
  return (
    <>
      <ViewHeader title={title}>
        {value && (
          <SmallButton className="danger end" onClick={() => setErasing(true)}>
            {t('erase.open')}
          </SmallButton>
        )}
      </ViewHeader>
      {value === undefined && <LoadingState {...digest} />}
      {value === null && <p className="empty">{t('session.missing')}</p>}
      {value && <DigestCard digest={value} onJump={jumpToLine} />}
      {value && (
        <Transcript
          key={target.count}
          session={value.session}
          line={target.line}
          errorText={target.errorText}
          onJump={jumpToLine}
        />
      )}
      {isErasing && (
        <EraseSessionDialog session={session} title={title} onErased={closeView} onClose={() => setErasing(false)} />
      )}
    </>
  )
}

/** @param {{ digest: SessionDigest, onJump(line: number, errorText: string): void }} props */
function DigestCard({ digest, onJump }) {
  const { project, session, parent, openTodos, changedFiles, sessionNotes, unresolvedFailure: failure } = digest
  const unlistedCount = changedFiles.length - MAX_LISTED_FILES
  const facts = [
    formatTime(digest.started),
    digest.branch,
    t('count.requests', { count: digest.requestCount }),
    formatSize(digest.logBytes),
  ]
  return (
    <div className="card padded stack">
      <div className="line wrapping">
        <span className="hint">{facts.filter(Boolean).join(' · ')}</span>
        <DigestBadges digest={digest} />
      </div>
      <dl>
        <Fact label={t('session.id')}>
          <code>{session}</code>
        </Fact>
        <Fact label={t('session.parent')}>
          {parent && (
            <InlineLink onClick={() => openView({ kind: 'session', session: parent.session })}>
              <code>{parent.session}</code>
            </InlineLink>
          )}
        </Fact>
        <Fact label={t('session.openTodos')}>
          {openTodos.length > 0 && openTodos.map(({ content }, index) => <div key={index}>{content}</div>)}
        </Fact>
        <Fact label={t('session.failure')}>
          {failure && (
            <InlineLink onClick={() => onJump(failure.line, failure.error)}>
              <code>{failure.error || failure.command}</code>
            </InlineLink>
          )}
        </Fact>
        <Fact label={t('session.files')}>
          {changedFiles.length > 0 && (
            <code>
              {changedFiles.slice(0, MAX_LISTED_FILES).join(', ')}{' '}
              {unlistedCount > 0 && t('count.more', { count: unlistedCount })}
            </code>
          )}
        </Fact>
        <Fact label={t('session.title')}>
          {sessionNotes.length > 0 &&
            sessionNotes.map((path) => (
              <div key={path}>
                <InlineLink onClick={() => openView({ kind: 'note', project, session, path })}>
                  {formatPath(path)}
                </InlineLink>
              </div>
            ))}
        </Fact>
      </dl>
    </div>
  )
}

/** @param {{ label: string, children: ReactNode }} props */
function Fact({ label, children }) {
  if (!children) return null
  return (
    <>
      <dt className="hint">{label}</dt>
      <dd>{children}</dd>
    </>
  )
}
