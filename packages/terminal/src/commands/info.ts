// What /help and /cost print.
import type { CommandDescriptor } from '@dsh-keel/dsh-commands'
import { count } from '@dsh-keel/dsh-common'
import { describeSpend, formatTokens } from '@dsh-keel/dsh-session-view'
import { hang, widthOf } from '../text/layout.ts'
import { BLANK, linesOf, span, type Line } from '../text/line.ts'
import type { ChatCommand } from './types.ts'

const KEYS = [
  ['Enter', 'Send. During a turn, steer it'],
  ['Ctrl-J, Alt-Enter', 'New line (or end the line with \\)'],
  ['Esc, Ctrl-C', 'Cancel the turn'],
  ['Up, Down, Ctrl-R', 'Earlier messages'],
  ['@, Tab', 'Complete a file name'],
  ['Ctrl-O', "Show the last turn's reasoning and full output"],
  ['Ctrl-D', 'Exit (or Ctrl-C twice)'],
] as const

export function renderHelp(commands: readonly CommandDescriptor[], width: number): Line[] {
  const usages = commands.map(({ name, input, description }) => [`/${name} ${input?.hint ?? ''}`.trim(), description])
  const column = Math.min(width >> 1, Math.max(...[...usages, ...KEYS].map(([term = '']) => widthOf(term))) + 4)
  const define = ([term = '', meaning = '']: readonly string[]): Line[] => {
    const label = span(`  ${term}`, 'cyan')
    const gap = column - widthOf(label.text)
    if (gap > 0) return hang([label, span(' '.repeat(gap))], linesOf(meaning), width)
    return [...hang([], [[label]], width), ...hang([span(' '.repeat(column))], linesOf(meaning), width)]
  }
  return [...usages.flatMap(define), BLANK, ...KEYS.flatMap(define)]
}

export const cost: ChatCommand = {
  name: 'cost',
  description: 'Show tokens, cache hits and cost',
  run({ ui }) {
    const { view, spend, model } = ui.conversation
    const { contextTokens, contextWindow } = view.status
    const last = view.turns.at(-1)
    const unpriced = `No cost is known for ${model}. Its price goes under "prices" in the config of the budget row.`
    return [
      `Session:   ${describeSpend(spend)} (${count(view.turns.length, 'turn')}, ${count(view.steps.length, 'step')})`,
      ...(last ? [`Last turn: ${describeSpend(last)}`] : []),
      `Context:   ${formatTokens(contextTokens)}${contextWindow ? ` of ${formatTokens(contextWindow)}` : ''} tokens`,
      ...(last && spend.cost === undefined ? [unpriced] : []),
    ].join('\n')
  },
}
