import Schema from '@deepseek-ai/schemastery'

export const name = 'probe-host'
export const inject = { tools: null, systemPrompt: null }
export const Config = Schema.object({
  home: Schema.string(),
  base: Schema.string(),
  size: Schema.number().default(3),
  tags: Schema.array(Schema.string()),
})

export function apply(ctx, config) {
  ctx.provide('probeHost', { config, entry: ctx.fiber.entry })
}
