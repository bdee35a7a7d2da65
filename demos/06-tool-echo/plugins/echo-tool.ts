import type { Context } from '@deepseek-ai/cordis'
import { defineTool } from '@deepseek-ai/dsh-tools'

export const name = 'echo-tool'
export const inject: string[] = ['tools']

const MAX_REPEAT = 10

export function apply(ctx: Context): void {
  const echo = defineTool({
    name: 'echo',
    description: 'Return the text as it was given.',
    parameters: {
      text: { type: 'string', required: true, description: 'The text to return' },
      repeat: { type: 'number', description: `How many times, from 1 (the default) to ${MAX_REPEAT}` },
    },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    async execute(args, exec) {
      console.log(`[echo-tool] 收到调用：args=${JSON.stringify(args)} callId=${exec.callId}`)
      return args.text.repeat(Math.min(MAX_REPEAT, Math.max(1, args.repeat ?? 1)))
    },
  })
  ctx.tools.register(echo)
  console.log('[echo-tool] 已注册 echo 工具')
}
