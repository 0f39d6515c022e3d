// Text exactly as the model received it, which is English in every language.
import { t } from '../locale.js'

/** @param {{ text?: string }} props */
export function ModelText({ text }) {
  return (
    <>
      <p className="hint">{t('modelText')}</p>
      <pre className="code padded" tabIndex={0}>
        {text}
      </pre>
    </>
  )
}
