// A lower bound: the least that dsh does for any plugin with a preset, a prompt and tools. It has no code of its own.

export const inject = ['agentPresets', 'loader', 'systemPrompt', 'tools']

/** @param {any} ctx @param {{ text: string, tools: object[] }} config */
export async function apply(ctx, { text, tools }) {
  ctx.systemPrompt.section({ name: 'static', order: 150, text })
  const output = { schema: { type: 'string' }, render: () => [] }
  for (const tool of tools) ctx.tools.register({ ...tool, output, execute: async () => '' })
  const standard = [...ctx.loader.entries()].find(({ options }) => options.config?.id === 'standard')
  await ctx.agentPresets.register({ id: 'coding-kit', plugins: standard.options.config.plugins })
}
