import type { Context } from '@deepseek-ai/cordis'
import { textOf } from '@deepseek-ai/dsh-llm'
import { reply, say, ScriptedModel, toolCall } from '@dsh-keel/dsh-testkit'

export const name = 'mock-adapter'
export const inject: string[] = ['llm']

export function apply(ctx: Context): void {
  const model = new ScriptedModel([
    reply([toolCall('delete_note', { note: 'shopping' }), toolCall('delete_note', { note: 'will' })]),
    say('Done.'),
    ({ messages }) => {
      const blocks = messages.flatMap(({ content }) => content)
      const errors = blocks.flatMap((block) => (block.type === 'tool-result' && block.isError ? block.content : []))
      return say(`One note is left. ${textOf(errors)}`)
    },
  ])
  ctx.llm.registerAdapter(['mock'], model)
}
