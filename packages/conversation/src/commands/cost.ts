import { count } from '@dsh-keel/dsh-common'
import { describeSpend, formatTokens, nameOfPart } from '@dsh-keel/dsh-session-view'
import { viewOf } from '../view.ts'
import type { BuiltIn } from './types.ts'

export const cost: BuiltIn = {
  name: 'cost',
  description: 'Show tokens, cache hits and cost',
  async run({ ctx, chat }) {
    const { status, turns, steps } = await viewOf(ctx, chat.agent.session)
    const { contextTokens, contextWindow, parts } = status
    const last = turns.at(-1)
    return [
      `Session:   ${describeSpend(status)} (${count(turns.length, 'turn')}, ${count(steps.length, 'step')})`,
      ...(parts.length > 1 ? parts.map((part) => `  ${nameOfPart(part)}: ${describeSpend(part)}`) : []),
      ...(last ? [`Last turn: ${describeSpend(last)}`] : []),
      `Context:   ${formatTokens(contextTokens)}${contextWindow ? ` of ${formatTokens(contextWindow)}` : ''} tokens`,
      ...(status.unpriced
        ? ['The cost is unknown, since a model has no price. Add one under "prices" in the config of the budget row.']
        : []),
    ].join('\n')
  },
}
