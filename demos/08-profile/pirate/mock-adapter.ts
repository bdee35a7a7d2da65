import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-llm'
import { say, ScriptedModel } from '@dsh-keel/dsh-testkit'

export const name = 'mock-adapter'
export const inject: string[] = ['llm']

/** Answers with its persona, the second paragraph of the system prompt. */
export function apply(ctx: Context): void {
  ctx.llm.registerAdapter(
    ['mock'],
    new ScriptedModel(({ system = '' }) => say(`I was told: ${system.split('\n\n')[1]}`)),
  )
}
