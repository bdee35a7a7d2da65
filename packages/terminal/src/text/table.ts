import { Lexer, type MarkedToken, type Tokens } from 'marked'
import { renderInline } from './inline.ts'
import { hang, lineWidth, spaces, wrap } from './layout.ts'
import { BLANK, span, type Line } from './line.ts'

const GAP = 3
/** With less room than this for each column, a row is shown as a list of fields. */
const MIN_COLUMN_WIDTH = 6

type Alignment = Tokens.Table['align'][number]

/** Renders the source lines of a Markdown table, or returns undefined if they are not one. */
export function renderTable(source: readonly string[], width: number): Line[] | undefined {
  const [table] = Lexer.lex(source.join('\n')) as MarkedToken[]
  if (table?.type !== 'table') return undefined
  // Markdown drops the cells past the last column, as after a pipe in code. Plain text loses nothing.
  const cellCount = (line: string): number => line.replace(/^\||\|$/g, '').split(/(?<!\\)\|/).length
  if (source.some((line) => cellCount(line) > table.header.length)) return undefined
  const header = table.header.map(({ text }) => renderInline(text, 'bold'))
  const body = table.rows.map((row) => row.map(({ text }) => renderInline(text)))

  const room = width - GAP * (header.length - 1)
  const natural = header.map((cell, column) =>
    Math.max(1, ...[cell, ...body.map((row) => row[column]!)].map(lineWidth)),
  )
  const widths = shrink(natural, room)
  if (!widths) return body.flatMap((row, index) => [...(index > 0 ? [BLANK] : []), ...asFields(header, row, width)])

  const rule = widths.map((columnWidth) => '─'.repeat(columnWidth)).join('─┼─')
  const layOut = (row: Line[]): Line[] => layOutRow(row, widths, table.align)
  return [...layOut(header), [span(rule, 'dim')], ...body.flatMap(layOut)]
}

/** Narrows the widest columns until all fit, unless that would leave them unreadable. */
function shrink(natural: readonly number[], room: number): number[] | undefined {
  for (let cap = Math.max(room, MIN_COLUMN_WIDTH); cap >= MIN_COLUMN_WIDTH; cap--) {
    const widths = natural.map((width) => Math.min(width, cap))
    if (widths.reduce((sum, width) => sum + width) <= room) return widths
  }
  return undefined
}

function layOutRow(row: readonly Line[], widths: readonly number[], align: readonly Alignment[]): Line[] {
  const cells = row.map((cell, column) => wrap(cell, widths[column]!))
  return Array.from({ length: Math.max(...cells.map((cell) => cell.length)) }, (_, index) =>
    cells.flatMap((cell, column) => {
      const part = cell[index] ?? BLANK
      const spare = widths[column]! - lineWidth(part)
      const before = align[column] === 'right' ? spare : align[column] === 'center' ? spare >> 1 : 0
      const after = column < cells.length - 1 ? [spaces(spare - before), span(' │ ', 'dim')] : []
      return [spaces(before), ...part, ...after]
    }),
  )
}

function asFields(header: readonly Line[], row: readonly Line[], width: number): Line[] {
  return row.flatMap((cell, column) => hang([], [[...header[column]!, span(': '), ...cell]], width))
}
