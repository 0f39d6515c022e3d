// Components that the page's views share.
import { isInvalidInput } from '../engine.js'
import { t } from '../locale.js'
import { closeView } from '../navigation.js'
import { BackIcon, Button } from '../shared/primitives.js'

/** @import { ButtonHTMLAttributes, ReactNode } from 'react' */

/** @param {ButtonHTMLAttributes<HTMLButtonElement> & { variant?: 'primary' | 'outline' | 'ghost' }} props */
export const SmallButton = (props) => <Button size="sm" variant="outline" {...props} />

/** @param {{ error?: Error, children?: ReactNode }} props */
export function ErrorMessage({ error, children }) {
  if (!error) return null
  return (
    <div className="callout failed" role="alert">
      <p className="failure">{error.message}</p>
      {children}
    </div>
  )
}

/** The placeholder for a pending or failed load. @param {{ error?: Error, reload(): void }} props */
export function LoadingState({ error, reload }) {
  if (!error) return <p className="empty loading">{t('loading')}</p>
  return (
    <ErrorMessage error={error}>
      {!isInvalidInput(error) && <SmallButton onClick={reload}>{t('retry')}</SmallButton>}
    </ErrorMessage>
  )
}

/** The first line of a view: the back button, a title and actions. @param {{ title: string, children?: ReactNode }} props */
export function ViewHeader({ title, children }) {
  return (
    <div className="line wrapping toolbar">
      <Button size="sm" className="back" aria-label={t('back')} icon={<BackIcon size={14} />} onClick={closeView} />
      <h3 className="truncated heading" title={title}>
        {title}
      </h3>
      {children}
    </div>
  )
}
