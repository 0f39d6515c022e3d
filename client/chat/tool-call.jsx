// What the rows of both tools share.
import { t } from '../locale.js'
import { Row } from '../shared/Row.jsx'
import { ModelText } from './ModelText.jsx'

/** @import { ToolBlock } from '../types.js' */

/** @param {ToolBlock} block @returns {Record<string, unknown>} empty while the arguments are still streaming */
export function parseArguments(block) {
  try {
    return Object(JSON.parse(block.call?.argsRaw ?? block.argsRaw ?? ''))
  } catch {
    return {}
  }
}

/** @param {ToolBlock} block @returns {any} `undefined` if the call has no presentation data */
export const parsePresentation = ({ meta }) => (meta?.json ? JSON.parse(meta.json) : undefined)

/**
 * The row of a call without presentation data: it is running, it failed, or an earlier release answered it.
 * @param {{ block: ToolBlock, icon: Parameters<typeof Row>[0]['icon'], title: string, subject: string }} props
 */
export function PlainToolRow({ block, icon, title, subject }) {
  const output = block.content?.map(({ text }) => text).join('\n')
  const status = block.error?.code === 'interrupted' ? t('stopped') : t('failed')
  const suffix = block.isError && <span className="failure">{status}</span>
  return (
    <Row icon={icon} title={title} summary={subject} suffix={suffix} isRunning={block.kind === undefined}>
      {output && <ModelText text={output} />}
    </Row>
  )
}
