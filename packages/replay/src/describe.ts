import { clip, count } from '@dsh-keel/dsh-common'
import type { ReplayReport } from './replay.ts'

const MAX_DIFF_LINES = 60
const MAX_LINE_CHARS = 2000

/** A report for people. It holds text from tools and models, so make it printable before it reaches a terminal. */
export function describeReport(
  name: string,
  { agrees, steps, calls, difference, decisions = [] }: ReplayReport,
): string {
  if (agrees) return `${name}: agrees (${count(steps, 'step')}, ${count(calls, 'call')})`
  const lines: string[] = []
  if (decisions.length > 0) lines.push(`${name}: ${count(decisions.length, 'call')} would be decided differently`)
  for (const { turn, step, tool, callId, arguments: args, recorded, today, by, reason } of decisions) {
    lines.push(
      `  turn ${turn}, step ${step}: ${tool} ${clip(args, 200)} (${callId})`,
      `    was ${recorded}, now ${today}${by ? ` by ${by}` : ''}${reason ? `: ${reason}` : ''}`,
    )
  }
  if (difference) {
    const { turn, step, subject } = difference
    const diff = difference.diff.split('\n')
    lines.push(`${name}: differs at turn ${turn}${step ? `, step ${step}` : ''}, in ${subject}`)
    lines.push(...diff.slice(0, MAX_DIFF_LINES).map((line) => clip(line, MAX_LINE_CHARS)))
    if (diff.length > MAX_DIFF_LINES) lines.push(`… and ${count(diff.length - MAX_DIFF_LINES, 'more line')}`)
  }
  return lines.join('\n')
}
