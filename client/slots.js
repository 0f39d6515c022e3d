/**
 * Registers `component` in the slot `name`, whenever dsh declares that slot.
 * @param {import('./types.js').ClientContext} ctx @param {string} name @param {object} options
 * @param {import('react').ComponentType<any>} component
 */
export function registerSlot({ slots }, name, options, component) {
  slots.inject(name, () => slots.register({ name, ...options }, component))
}
