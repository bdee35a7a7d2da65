import { count } from '@dsh-keel/dsh-common'
import type { DiffLine } from '@dsh-keel/dsh-session-view'
import { highlightLines } from '../text/code.ts'
import { fold, hang, lineWidth, prefixRows } from '../text/layout.ts'
import { span, type Line, type Span, type Style } from '../text/line.ts'

const LOOK: Record<DiffLine['kind'], { sign: string; styles: Style[] }> = {
  added: { sign: '+', styles: ['green'] },
  removed: { sign: '-', styles: ['red'] },
  same: { sign: ' ', styles: [] },
  gap: { sign: '⋮', styles: ['dim'] },
}

/** Rows for the lines of a diff of the file `path`. Long lines are folded, never cut. */
export function renderDiff(lines: readonly DiffLine[], path: string, numbered: boolean, width: number): Line[] {
  const texts = lines.map(({ kind, text }) => (kind === 'removed' ? '' : text.replaceAll('\n', '↵')))
  const code = highlightLines(texts, path)
  const digits = numbered ? String(lines.reduce((most, { line = 0 }) => Math.max(most, line), 0)).length + 1 : 0
  return lines.flatMap(({ kind, text, line = '' }, index) => {
    const { sign, styles } = LOOK[kind]
    const gutter = [span(numbered ? `${line} `.padStart(digits) : '', styles[0] ?? 'dim'), span(`${sign} `, ...styles)]
    // What is removed is all red. The rest is highlighted, with the plain parts of an added line in green.
    const body =
      kind === 'removed' || kind === 'gap'
        ? [span(text, ...styles)]
        : code[index]!.map((part) => (part.styles.length > 0 ? part : { ...part, styles }))
    return prefixRows(fold(body, width - lineWidth(gutter)), gutter)
  })
}

/** Rows for text that holds a patch in git's format, perhaps with other lines before and after it. */
export function renderPatch(text: string, width: number): Line[] {
  const rows: Line[][] = []
  let path = ''
  let hunks: DiffLine[] = []
  let [oldLine, newLine] = [0, 0]
  const endFile = (): void => {
    rows.push(renderDiff(hunks, path, true, width))
    hunks = []
    newLine = oldLine = 0
  }
  for (const line of text.split('\n')) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line)
    const isInHunk = oldLine + newLine > 0
    if (line.startsWith('diff --git ')) {
      endFile()
      path = /^diff --git .* "?b\/(.*?)"?$/.exec(line)?.[1] ?? line
      rows.push([[]], fold([span(path, 'bold')], width))
    } else if (hunk) {
      if (hunks.length > 0) hunks.push({ kind: 'gap', text: '' })
      ;[oldLine, newLine] = [Number(hunk[1]), Number(hunk[2])]
    } else if (isInHunk && /^[-+ ]/.test(line)) {
      const kind = line[0] === '-' ? 'removed' : line[0] === '+' ? 'added' : 'same'
      hunks.push({ kind, text: line.slice(1).replace(/\r$/, ''), line: kind === 'removed' ? oldLine : newLine })
      if (kind !== 'added') oldLine++
      if (kind !== 'removed') newLine++
    } else if (isInHunk && line.startsWith('\\')) hunks.push({ kind: 'gap', text: line.slice(2) })
    else if (!path || !/^(?:index |--- |\+\+\+ )/.test(line)) {
      endFile()
      rows.push(hang([], [[path ? span(line, 'dim') : span(line)]], width))
    }
  }
  endFile()
  return rows.flat()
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
