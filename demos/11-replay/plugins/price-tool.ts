import type { Context } from '@deepseek-ai/cordis'
import { defineTool } from '@deepseek-ai/dsh-tools'

export const name = 'price-tool'
export const inject: string[] = ['tools']

const TAX_RATE = 0.2

export function apply(ctx: Context): void {
  ctx.tools.register(
    defineTool({
      name: 'price',
      description: 'Add tax to a net price.',
      parameters: { net: { type: 'number', required: true } },
      output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
      execute: ({ net }) => `net ${net}\ntax ${net * TAX_RATE}\ncurrency EUR`,
    }),
  )
}
