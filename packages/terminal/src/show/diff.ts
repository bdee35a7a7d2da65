import { count } from '@dsh-keel/dsh-common'
import type { DiffLine } from '@dsh-keel/dsh-session-view'
import { fold, lineWidth, prefixRows } from '../text/layout.ts'
import { span, type Line, type Span, type Style } from '../text/line.ts'

const LOOK: Record<DiffLine['kind'], { sign: string; styles: Style[] }> = {
  added: { sign: '+', styles: ['green'] },
  removed: { sign: '-', styles: ['red'] },
  same: { sign: ' ', styles: [] },
  gap: { sign: '⋮', styles: ['dim'] },
}

/** Rows for the lines of a diff. Long lines are folded, never cut. */
export function renderDiff(lines: readonly DiffLine[], numbered: boolean, width: number): Line[] {
  const digits = numbered ? String(lines.reduce((most, { line = 0 }) => Math.max(most, line), 0)).length + 1 : 0
  return lines.flatMap(({ kind, text, line = '' }) => {
    const { sign, styles } = LOOK[kind]
    const gutter = [span(numbered ? `${line} `.padStart(digits) : '', 'dim'), span(`${sign} `, ...styles)]
    return prefixRows(fold([span(text, ...styles)], width - lineWidth(gutter)), gutter)
  })
}

/** Such as ` +3 -1`. */
export function diffStat(lines: readonly DiffLine[]): Span[] {
  return (['added', 'removed'] as const).flatMap((kind) => {
    const total = lines.filter((line) => line.kind === kind).length
    return total > 0 ? [span(` ${LOOK[kind].sign}${total}`, ...LOOK[kind].styles)] : []
  })
}

/** The note that stands for lines that are folded away. */
export function moreLines(hidden: number): Line {
  return [span(`… ${count(hidden, 'more line')} (Ctrl-O)`, 'dim')]
}
