import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-llm'
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'

export const name = 'mock-adapter'
export const inject: string[] = ['llm']

export function apply(ctx: Context): void {
  ctx.llm.registerAdapter(
    ['mock'],
    new ScriptedModel([callTool('price', { net: 50 }, 'call-1'), say('That is 60 EUR.')]),
  )
}
