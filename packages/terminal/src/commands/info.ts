// What /help prints.
import type { CommandDescriptor } from '@dsh-keel/dsh-commands'
import { hang, widthOf } from '../text/layout.ts'
import { BLANK, linesOf, span, type Line } from '../text/line.ts'

const KEYS = [
  ['Enter', 'Send. During a turn, steer it'],
  ['Ctrl-J, Alt-Enter', 'New line (or end the line with \\)'],
  ['Esc, Ctrl-C', 'Cancel the turn'],
  ['Up, Down, Ctrl-R', 'Earlier messages. Up first takes back a queued one'],
  ['@, Tab', 'Complete a file name'],
  ['!command', 'Run it in your shell, and give the agent its output'],
  ['Shift-Tab', 'Turn plan mode on or off'],
  ['Ctrl-G', 'Write the message in your own editor'],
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
