// A notice that the plugin added to the conversation. It expands to the text that the model received.
import { t, useLanguage } from '../locale.js'
import { openFromChat } from '../navigation.js'
import { formatPath, formatTitle } from '../shared/format.js'
import { NoticeIcon } from '../shared/primitives.js'
import { InlineLink, Row } from '../shared/Row.jsx'
import { ModelText } from './ModelText.jsx'

/** @import { ReactNode } from 'react' */
/** @import { MessageKey, View } from '../types.js' */

/** By the start of a notice's summary. @type {[string, MessageKey][]} */
const MESSAGE_KEYS = [
  ['Conversation compacted', 'notice.compaction'],
  ['Project: this clone shares', 'notice.clone'],
  ['Project: this directory starts empty', 'notice.replaced'],
]

/** @param {{ node: { data: { source: { summary?: string }, content: { text?: string }[] } }, sessionId: string }} props */
export function NoticeRow({ node: { data }, sessionId }) {
  useLanguage()
  const text = data.content.map((block) => block.text).join('\n')
  /** @param {View} view @param {string} label */
  const renderLink = (view, label) => (
    <InlineLink key={label} onClick={() => openFromChat(view, sessionId)}>
      {label}
    </InlineLink>
  )
  return (
    <div className="prolong chat" data-notice>
      <Row icon={NoticeIcon} {...describeNotice(data.source.summary ?? '', text, renderLink)}>
        <ModelText text={text} />
      </Row>
    </div>
  )
}

/**
 * dsh allows no field of a plugin in a message, so the engine writes `summary` in one of these fixed forms.
 * @param {string} summary @param {string} text @param {(view: View, label: string) => ReactNode} renderLink
 * @returns {{ title: string, summary?: ReactNode, suffix?: string }}
 */
function describeNotice(summary, text, renderLink) {
  const notes = /^Notes changed: (.+?)(?:, and (\d+) more)?$/s.exec(summary)
  if (notes) {
    // dsh limits the length of a summary, so the last path may be truncated.
    const paths = notes[1].split(/, (?=\/)/).filter((path) => !path.endsWith('…'))
    const links = paths.flatMap((path) => [', ', renderLink({ kind: 'note', path }, formatPath(path))]).slice(1)
    return { title: t('notice.notes'), summary: links, suffix: notes[2] && t('count.more', { count: notes[2] }) }
  }
  const source = /^(Handoff|Hint) from (\S+): (.*)$/s.exec(summary)
  if (source) {
    const [, kind, session, label] = source
    // A hint ends with the lines of the log that it is about.
    const line = Number(/line_range \[(\d+), \d+\]\.$/.exec(text.trimEnd())?.[1]) || undefined
    const link = renderLink(
      { kind: 'session', session, line, errorText: kind === 'Hint' ? label : undefined },
      formatTitle({ session, title: label || null }),
    )
    return { title: t(kind === 'Handoff' ? 'notice.handoff' : 'notice.hint'), summary: link }
  }
  const messageKey = MESSAGE_KEYS.find(([prefix]) => summary.startsWith(prefix))?.[1]
  return { title: t('title'), summary: t(messageKey ?? 'notice.other') }
}
