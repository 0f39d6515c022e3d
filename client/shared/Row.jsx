// A one-line row that expands, as dsh shows a tool call.
import { useState } from 'react'
import { DisclosureRow } from './primitives.js'

/** @import { ComponentType, ReactNode } from 'react' */

/**
 * @param {{ icon: ComponentType<{ size?: number }>, title: string, summary?: ReactNode, suffix?: ReactNode,
 *   isRunning?: boolean, preview?: string, isInitiallyOpen?: boolean, children?: ReactNode }} props `preview` replaces
 *   `summary` while the row is collapsed
 */
export function Row({ icon: Icon, title, summary, suffix, preview, isRunning, isInitiallyOpen = false, children }) {
  const [isOpen, setOpen] = useState(isInitiallyOpen)
  const label = (!isOpen && preview) || summary
  const details = (
    <>
      {label && <span className="separator" aria-hidden="true" />}
      <span className="summary">{label}</span>
      {suffix && <span className="suffix">{suffix}</span>}
    </>
  )
  return (
    <DisclosureRow
      titleClassName="title"
      icon={<Icon size={14} />}
      title={title}
      running={isRunning}
      open={isOpen && Boolean(children)}
      expandable={Boolean(children)}
      expandOnRowClick
      keepContentWhenOpen
      onToggle={() => setOpen(!isOpen)}
      collapsedContent={details}
    >
      <div className="body">{children}</div>
    </DisclosureRow>
  )
}

/** A link that does not toggle the row that contains it. @param {{ onClick(): void, children: ReactNode }} props */
export function InlineLink({ onClick, children }) {
  return (
    <button
      type="button"
      className="inline"
      onKeyDown={(event) => ['Enter', ' '].includes(event.key) && event.stopPropagation()}
      onClick={(event) => {
        event.stopPropagation()
        onClick()
      }}
    >
      {children}
    </button>
  )
}
