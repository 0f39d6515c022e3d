// The content of the selected tab, and the stack of views above it.
import { useEffect, useRef } from 'react'
import { closeView, navigation } from '../navigation.js'
import { createEscapeHandler } from './Dialog.jsx'
import { NextSession } from './NextSession.jsx'
import { NoteView } from './NoteView.jsx'
import { SessionView } from './SessionView.jsx'

/** @import { View } from '../types.js' */

/** @param {{ children: import('react').ReactNode }} props */
export function TabPanel({ children }) {
  const { tab, views } = navigation.useState()
  const panelElement = useViewFocus(views)
  return (
    <div role="tabpanel" id="prolong-panel" aria-labelledby={`prolong-${tab}`} ref={panelElement}>
      <div className="view" hidden={views.length > 0}>
        {children}
      </div>
      {views.map(({ view }, index) => (
        <div
          className="view"
          key={index}
          hidden={index < views.length - 1}
          tabIndex={-1}
          onKeyDown={createEscapeHandler(closeView)}
        >
          <ViewContent view={view} />
        </div>
      ))}
    </div>
  )
}

/** @param {{ view: View }} props */
function ViewContent({ view }) {
  if (view.kind === 'note') return <NoteView view={view} />
  return view.kind === 'session' ? <SessionView view={view} /> : <NextSession project={view.project} />
}

/**
 * Moves the focus into a view that opens, and back to its opener when it closes. Returns the `ref` of the tab panel.
 * @param {{ opener: Element | null }[]} views
 */
function useViewFocus(views) {
  const panelElement = useRef(/** @type {HTMLDivElement | null} */ (null))
  const previousViews = useRef(/** @type {typeof views} */ ([]))
  useEffect(() => {
    const previous = previousViews.current
    previousViews.current = views
    const panel = panelElement.current
    if (views.length > previous.length) {
      const viewElement = /** @type {HTMLElement} */ (panel?.lastElementChild)
      if (!viewElement.contains(document.activeElement)) viewElement.focus({ preventScroll: true })
      panel?.parentElement?.firstElementChild?.scrollIntoView({ block: 'nearest' })
      panel?.scrollTo(0, 0)
    } else if (views.length < previous.length && document.activeElement === document.body) {
      const { opener } = previous[views.length]
      const target = panel?.contains(opener) ? opener : document.getElementById(`prolong-${navigation.getState().tab}`)
      if (target instanceof HTMLElement) target.focus()
    }
  }, [views])
  return panelElement
}
