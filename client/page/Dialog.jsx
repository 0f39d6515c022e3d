// Modal dialogs.
import { useEffect, useRef, useState } from 'react'
import { t } from '../locale.js'
import { Button, Modal } from '../shared/primitives.js'
import { ErrorMessage } from './components.jsx'
import { useAction } from './hooks.js'

/** @import { KeyboardEvent, ReactNode } from 'react' */

/** Makes Escape call `close`, and not close an enclosing dialog. @param {() => void} close */
export function createEscapeHandler(close) {
  return (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== 'Escape') return
    event.stopPropagation()
    if (!event.nativeEvent.isComposing) close()
  }
}

/** @param {{ title: string, className: string, onClose(): void, children: ReactNode }} props */
export function Dialog({ title, className, onClose, children }) {
  const contentElement = useFocusContainment()
  /** The second click of the double click that opened the dialog lands on its backdrop. @param {{ detail?: number }} [event] */
  const handleClose = (event) => (event?.detail ?? 0) <= 1 && onClose()
  return (
    <Modal open headless title={title} className={className} onClose={handleClose}>
      <div className="prolong page" tabIndex={-1} ref={contentElement} onKeyDown={createEscapeHandler(onClose)}>
        {children}
      </div>
    </Modal>
  )
}

/**
 * Makes everything behind a dialog inert, and returns the focus to its opener afterwards. The `Modal` of dsh 0.1 does
 * neither. Returns the `ref` of the dialog's content.
 */
function useFocusContainment() {
  const [opener] = useState(/** @type {HTMLElement | null} */ (document.activeElement))
  const contentElement = useRef(/** @type {HTMLDivElement | null} */ (null))
  useEffect(() => {
    const layers = [...document.querySelectorAll('body > :not([inert])')]
    const background = layers.filter((layer) => !layer.contains(contentElement.current))
    for (const layer of background) layer.toggleAttribute('inert', true)
    return () => {
      for (const layer of background) layer.toggleAttribute('inert', false)
      opener?.focus()
    }
  }, [opener])
  return contentElement
}

/**
 * Asks before a destructive action. Without `onConfirm`, the action is not available yet.
 * @param {{ title: string, confirmLabel: string, onConfirm?: () => Promise<unknown>, onClose(): void,
 *   children: ReactNode }} props
 */
export function Confirmation({ title, confirmLabel, onConfirm, onClose, children }) {
  const { isBusy, error, runAction } = useAction()
  /** @param {import('react').MouseEvent} event */
  function confirmAction({ detail: clickCount }) {
    // The second click of a double click can land on this button.
    if (onConfirm && clickCount <= 1) void runAction(onConfirm)
  }
  return (
    <Dialog title={title} className="prolong-confirmation" onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <ErrorMessage error={error} />
      <div className="line actions">
        <Button variant="outline" autoFocus onClick={onClose}>
          {t('cancel')}
        </Button>
        <Button variant="outline" className="danger" aria-disabled={!onConfirm || isBusy} onClick={confirmAction}>
          {isBusy ? t('running') : confirmLabel}
        </Button>
      </div>
    </Dialog>
  )
}
