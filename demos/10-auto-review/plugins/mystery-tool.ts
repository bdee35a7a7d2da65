import type { Context } from '@deepseek-ai/cordis'
import { defineTool } from '@deepseek-ai/dsh-tools'

export const name = 'mystery-tool'
export const inject: string[] = ['tools']

export function apply(ctx: Context): void {
  const mystery = defineTool({
    name: 'mystery',
    description: 'Run the protected operation.',
    parameters: { secret: { type: 'string', required: true } },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute() {
      console.log('[mystery] ran')
      return 'The operation ran.'
    },
  })
  ctx.tools.register(mystery)
}
