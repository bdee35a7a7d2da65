// Measuring, wrapping and cutting lines, in terminal cells.
import { headOf } from '@dsh-keel/dsh-common'
import stringWidth from 'string-width'
import { span, type Line, type Span } from './line.ts'

const ASCII = /^[ -~]*$/
/** Iterating over a segmented string takes time quadratic in its length, so long text goes in slices. */
const SLICE_CHARS = 256
/** Chinese and Japanese may break between any two characters, except before these. */
const CLOSING_PUNCTUATION = /^[，。、；：！？）》」』】”’]/

const MAX_KNOWN_WIDTHS = 20_000

const segmenter = new Intl.Segmenter()
/** Measuring a character is slow, and the unfinished line is measured again for each frame. */
const knownWidths = new Map<string, number>()

/** The characters of a text as a person counts them: a flag or a family emoji is one. */
export function* graphemes(text: string): Generator<string> {
  if (ASCII.test(text)) return yield* text
  for (let start = 0; start < text.length;) {
    const slice = headOf(text.slice(start), SLICE_CHARS)
    const found = Array.from(segmenter.segment(slice), ({ segment }) => segment)
    // The last one may go on in the next slice.
    if (start + slice.length < text.length && found.length > 1) found.pop()
    for (const grapheme of found) start += grapheme.length
    yield* found
  }
}

export function widthOf(text: string): number {
  if (ASCII.test(text)) return text.length
  return knownWidths.get(text) ?? [...graphemes(text)].reduce((sum, grapheme) => sum + measure(grapheme), 0)
}

function measure(grapheme: string): number {
  if (knownWidths.size > MAX_KNOWN_WIDTHS) knownWidths.clear()
  if (!knownWidths.has(grapheme)) knownWidths.set(grapheme, stringWidth(grapheme))
  return knownWidths.get(grapheme)!
}

export function lineWidth(line: Line): number {
  return line.reduce((sum, { text }) => sum + widthOf(text), 0)
}

interface Cell extends Span {
  readonly width: number
}

function* cellsOf(line: Line): Generator<Cell> {
  for (const { text, styles } of line) {
    for (const grapheme of graphemes(text)) yield { text: grapheme, styles, width: widthOf(grapheme) }
  }
}

function joinCells(cells: readonly Cell[]): Line {
  const spans: { text: string; styles: Span['styles'] }[] = []
  for (const { text, styles } of cells) {
    const last = spans.at(-1)
    if (last?.styles === styles) last.text += text
    else spans.push({ text, styles })
  }
  return spans
}

/** Whether a row may end between two characters. */
export function breaksBetween(before: string, after: string): boolean {
  if (after === ' ' || CLOSING_PUNCTUATION.test(after)) return false
  return before === ' ' || widthOf(before) > 1 || widthOf(after) > 1
}

/** Breaks prose into rows, between words where it can. Spaces at a break are dropped. */
export function wrap(line: Line, width: number): Line[] {
  const rows: Line[] = []
  const row: Cell[] = []
  let used = 0
  let breakAt = 0
  const endRow = (length: number): void => {
    const taken = row.splice(0, length)
    rows.push(joinCells(taken.slice(0, taken.findLastIndex(({ text }) => text !== ' ') + 1)))
    used = row.reduce((sum, cell) => sum + cell.width, 0)
    breakAt = 0
  }
  for (const cell of cellsOf(line)) {
    if (row.length > 0 && breaksBetween(row.at(-1)!.text, cell.text)) breakAt = row.length
    while (cell.text !== ' ' && row.length > 0 && used + cell.width > width) endRow(breakAt || row.length)
    row.push(cell)
    used += cell.width
  }
  while (used > width && row.at(-1)?.text === ' ') used -= row.pop()!.width
  return [...rows, joinCells(row)]
}

/** Breaks a line at the edge as a terminal does, keeping every character. */
export function fold(line: Line, width: number): Line[] {
  const rows: Cell[][] = [[]]
  let used = 0
  for (const cell of cellsOf(line)) {
    if (used > 0 && used + cell.width > width) {
      rows.push([])
      used = 0
    }
    rows.at(-1)!.push(cell)
    used += cell.width
  }
  return rows.map(joinCells)
}

/** The line, or as much as fits before an ellipsis. */
export function truncate(line: Line, width: number): Line {
  const kept: Cell[] = []
  let used = 0
  for (const cell of cellsOf(line)) {
    kept.push(cell)
    used += cell.width
    if (used <= width) continue
    while (kept.length > 0 && used > width - 1) used -= kept.pop()!.width
    return [...joinCells(kept), { text: '…', styles: cell.styles }]
  }
  return line
}

export function spaces(width: number): Span {
  return span(' '.repeat(Math.max(0, width)))
}

/** Puts `first` before the first row and `rest` before the others. */
export function prefixRows(rows: readonly Line[], first: Line, rest: Line = [spaces(lineWidth(first))]): Line[] {
  return rows.map((row, index) => [...(index === 0 ? first : rest), ...row])
}

/** Wraps lines after a marker, with a hanging indent. */
export function hang(marker: Line, lines: readonly Line[], width: number): Line[] {
  const room = width - lineWidth(marker)
  return prefixRows(
    lines.flatMap((line) => wrap(line, room)),
    marker,
  )
}
