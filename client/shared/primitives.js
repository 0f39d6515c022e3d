// dsh's own components. Its icons have a size suffix up to 0.1.5, and a weight suffix after it.
import * as primitives from '@deepseek-ai/dsh-client-ui-primitives'

export const { Button, DisclosureRow, Modal } = primitives

/** @param {string} name @returns {import('react').ComponentType<{ size?: number }>} */
function findIcon(name) {
  const icons = /** @type {Record<string, any>} */ (primitives)
  const candidates = ['Regular', '16', '14'].map((suffix) => icons[`Icon${name}Outline${suffix}`])
  return candidates.find(Boolean) ?? (() => null)
}

export const BackIcon = findIcon('ChevronLeft')
export const CloseIcon = findIcon('Close')
export const CommandIcon = findIcon('Api')
export const NoteIcon = findIcon('ListPen')
export const NoticeIcon = findIcon('Data')
export const SearchIcon = findIcon('Search')
export const ThinkIcon = findIcon('Think')
export const WarningIcon = findIcon('Warning')
