import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { onUnwrapped, sameJson } from '@dsh-keel/dsh-common'
import { createTextMessage } from '@dsh-keel/dsh-llm'

/** Tells a model each time it has made the same call `threshold` more times in a row. */
export function remindOfRepeats(ctx: Context, threshold: number): void {
  const streaks = new WeakMap<Agent, { name: string; args: unknown; turn: number; length: number }>()
  onUnwrapped(ctx, 'tools/result', ({ agent, name, arguments: args, parent }) => {
    const turn = agent?.session.openTurn
    if (!agent || parent || turn === undefined) return
    const last = streaks.get(agent)
    const length = last?.turn === turn && last.name === name && sameJson(last.args, args) ? last.length + 1 : 1
    streaks.set(agent, { name, args, turn, length })
    if (length % threshold !== 0) return
    const text =
      `You have repeated the same ${name} call, with the same arguments, ${length} times in a row. ` +
      'If it is not getting you further, try something else, or stop and say what is in the way.'
    agent.inject(createTextMessage(text, { kind: 'plugin', plugin: 'budget', form: 'notice' }))
  })
}
