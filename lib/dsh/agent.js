// The prompt slots and the tool filter of an agent.

/** @import { Agent, Context } from './types.js' */

/** The first persona slot takes the plugin's persona, and any other is left empty. @param {Context} ctx */
export function getPromptSlots({ systemPrompt }) {
  const prefixOrder = systemPrompt.getSectionOrder?.('DEPLOYMENT_PERSONA_PREFIX')
  return {
    personaSlots:
      prefixOrder === undefined ? ['deployment:persona'] : ['deployment:persona-prefix', 'deployment:persona-suffix'],
    personaOrder: prefixOrder ?? 0,
    afterToolsOrder: systemPrompt.getSectionOrder ? 4000 : 140,
  }
}

/**
 * Whether the tool filter of `agent` allows `name`. dsh itself applies the filter only to inherited tools.
 * @param {Agent} agent @param {string} name
 */
export function isToolAllowed(agent, name) {
  return agent.ctx.tools.layers?.chainLayers?.(agent).every((layer) => layer.admits?.(name) ?? true) ?? true
}

/**
 * Whether `tool` is one of dsh's persistent shells, which ignore the `shellEnv` service. They take only a command.
 * @param {{ parameters?: { properties?: object } } | undefined} tool
 */
export function isPersistentShell(tool) {
  return Object.keys(tool?.parameters?.properties ?? {}).join() === 'command'
}
