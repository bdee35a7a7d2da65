import type { Context } from '@deepseek-ai/cordis'
import { textOf } from '@deepseek-ai/dsh-llm'
import { say, ScriptedModel } from '@dsh-keel/dsh-testkit'

export const name = 'mock-adapter'
export const inject: string[] = ['llm']

export function apply(ctx: Context): void {
  const model = new ScriptedModel(({ messages }) => {
    // Plugins add user messages too. A person's own words have the source kind `user`.
    const said = messages.filter(({ source }) => source.kind === 'user').map(({ content }) => textOf(content))
    return say(`So far you have said: ${said.join(' / ')}`)
  })
  ctx.llm.registerAdapter(['mock'], model)
}
