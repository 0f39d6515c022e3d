// The reply of `/memory` or `/prolong`.
import { t, useLanguage } from '../locale.js'
import { CommandIcon, WarningIcon } from '../shared/primitives.js'
import { Row } from '../shared/Row.jsx'
import { ReplyText } from './ReplyText.jsx'

/**
 * @param {{ sessionId: string,
 *   node: { name: string, outcome: { kind: string, text?: string } | null } }} props
 */
export function CommandRow({ node: { name, outcome }, sessionId }) {
  useLanguage()
  const isFailed = outcome?.kind === 'error'
  const suffix = outcome ? isFailed && <span className="failure">{t('failed')}</span> : t('running')
  return (
    <div className="prolong chat" data-command={name}>
      <Row
        icon={isFailed ? WarningIcon : CommandIcon}
        title={`/${name}`}
        preview={outcome?.text?.split('\n', 1)[0]}
        suffix={suffix}
        isRunning={!outcome}
        isInitiallyOpen
      >
        {outcome?.text && (
          <div className="reply" role={isFailed ? 'alert' : undefined}>
            <ReplyText text={outcome.text} sessionId={sessionId} />
          </div>
        )}
      </Row>
    </div>
  )
}
