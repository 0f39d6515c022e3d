// A call of the `recall` tool.
import { t, useLanguage } from '../locale.js'
import { openFromChat } from '../navigation.js'
import { DigestList } from '../shared/Digests.jsx'
import { formatTitle } from '../shared/format.js'
import { HitGroups, countHits } from '../shared/Hits.jsx'
import { SearchIcon } from '../shared/primitives.js'
import { InlineLink, Row } from '../shared/Row.jsx'
import { ModelText } from './ModelText.jsx'
import { PlainToolRow, parseArguments, parsePresentation } from './tool-call.jsx'

/** @import { RecallRow as RecallRowData, ToolRowProps, View } from '../types.js' */

/** @param {ToolRowProps} props */
export function RecallRow({ block, sessionId }) {
  useLanguage()
  const query = String(parseArguments(block).query ?? '')
  /** @type {RecallRowData | undefined} */
  const data = parsePresentation(block)
  const row = { icon: SearchIcon, title: t('recall') }
  const onOpen = (/** @type {View} */ view) => void openFromChat(view, sessionId)

  function renderRow() {
    switch (data?.type) {
      case 'hits': {
        const count = countHits(data)
        const problems = data.logErrors.length > 0 ? [t('search.unreadable')] : []
        return (
          <Row {...row} summary={query} suffix={t(count > 0 ? 'count.hits' : 'recall.none', { count })}>
            {count + data.missingWords.length + problems.length > 0 && (
              <HitGroups results={data} problems={problems} onOpen={onOpen} />
            )}
          </Row>
        )
      }
      case 'sessions': {
        const count = data.digests.length
        return (
          <Row {...row} summary={t('recall.sessions')} suffix={t('count.sessions', { count })}>
            {count > 0 && <DigestList digests={data.digests} onOpen={onOpen} />}
          </Row>
        )
      }
      case 'log': {
        const { session, lines } = data
        const openSession = () => onOpen({ kind: 'session', session, line: lines?.[0] })
        const link = <InlineLink onClick={openSession}>{formatTitle(data)}</InlineLink>
        const suffix = lines ? t('recall.lines', { first: lines[0], last: lines[1] }) : t('recall.outline')
        return (
          <Row {...row} summary={link} suffix={suffix}>
            <ModelText text={block.content?.[0]?.text} />
          </Row>
        )
      }
      default:
        return <PlainToolRow {...row} block={block} subject={query} />
    }
  }

  return (
    <div className="prolong chat" data-tool="recall">
      {renderRow()}
    </div>
  )
}
