// Markdown that is rendered as it arrives. Scrollback cannot be changed, so blocks are recognised a line at a
// time, and only the unfinished line (or table) is rendered again for each frame.
import { headOf } from '@dsh-keel/dsh-common'
import { highlightNext } from './code.ts'
import { renderInline } from './inline.ts'
import { fold, lineWidth, prefixRows, spaces, wrap } from './layout.ts'
import { BLANK, span, type Line, type Style } from './line.ts'
import { renderTable } from './table.ts'

/** A longer line is rendered in pieces, which bounds the work of a frame. */
const PIECE_CHARS = 600
/** A longer table is rendered in parts, each under the header. */
const TABLE_PART_ROWS = 100

const FENCE = /^(\s*)(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/
const RULE = /^ {0,3}([-*_])(?: *\1){2,} *$/
const HEADING = /^ {0,3}(#{1,6}) +(.*)$/s
const PREFIX = /^((?: {0,3}> ?)*)(\s*)(?:([-*+]|\d{1,9}[.)]) +(\[[ xX]\] )?)?/

/** A long line whose first rows have been printed. `row` is its last row, which may still grow. */
interface OpenLine {
  readonly first: Line
  readonly rest: Line
  readonly styles: Style[]
  readonly row: Line
}

interface State {
  fence?: { marker: string; indent: number; language: string; open: readonly string[] }
  table: readonly string[]
  open?: OpenLine
  /** A blank row is held back until something follows it. */
  spacing: 'start' | 'text' | 'gap'
}

export class MarkdownStream {
  #pending = ''
  #state: State = { table: [], spacing: 'start' }

  /** Takes more text, and returns the rows that are now final. */
  push(text: string, width: number): Line[] {
    const renderer = new BlockRenderer(this.#state, width)
    let rest = this.#pending + text
    for (;;) {
      const window = headOf(rest, PIECE_CHARS)
      const end = window.indexOf('\n')
      if (end < 0 && rest.length <= PIECE_CHARS) break
      if (end >= 0) renderer.add(window.slice(0, end).replace(/\r$/, ''), true)
      const length = end >= 0 ? end + 1 : pieceLength(window)
      if (end < 0) renderer.add(window.slice(0, length), false)
      rest = rest.slice(length)
    }
    this.#pending = rest
    return renderer.rows
  }

  /** The rows that would follow if the text ended here. */
  tail(width: number): Line[] {
    const renderer = new BlockRenderer({ ...this.#state }, width)
    if (this.#pending || this.#state.open) renderer.add(this.#pending, true)
    renderer.endTable()
    return renderer.rows
  }
}

export function renderMarkdown(text: string, width: number): Line[] {
  const stream = new MarkdownStream()
  return [...stream.push(text, width), ...stream.tail(width)]
}

/** Where to cut a long line: at the end of a word or clause that is not inside code or bold text. */
function pieceLength(window: string): number {
  const balanced = (text: string): boolean => ['`', '**'].every((mark) => text.split(mark).length % 2 === 1)
  const ends = Array.from(window.matchAll(/[ 。，；]/g), ({ index }) => index + 1).filter(
    (end) => end > PIECE_CHARS / 2,
  )
  return ends.findLast((end) => balanced(window.slice(0, end))) ?? window.length
}

/** Turns source lines into rows, and advances the state that it was given. */
class BlockRenderer {
  readonly rows: Line[] = []
  readonly #state: State
  readonly #width: number

  constructor(state: State, width: number) {
    this.#state = state
    this.#width = width
  }

  /** Adds a line, or with `ends` false a piece of one. */
  add(text: string, ends: boolean): void {
    const state = this.#state
    if (state.open) return this.#extend(state.open, text, ends)
    if (state.fence) return this.#addCode(state.fence, text, ends)
    if (ends && /^\s*\|/.test(text)) return this.#addTableRow(text.trim())
    this.endTable()

    const fence = ends && FENCE.exec(text)
    if (fence) state.fence = { indent: fence[1]!.length, marker: fence[2]!, language: fence[3]!, open: [] }
    if (fence) this.#emit([[span(text.trimEnd(), 'dim')]])
    else if (ends && !text.trim()) state.spacing = state.spacing === 'start' ? 'start' : 'gap'
    else if (ends && RULE.test(text)) this.#emit([[span('─'.repeat(Math.min(this.#width, 40)), 'dim')]])
    else this.#addProse(text, ends)
  }

  endTable(): void {
    const { table } = this.#state
    this.#state.table = []
    const rows = table.length > 1 ? renderTable(table, this.#width) : undefined
    if (rows) this.#emit(rows)
    else for (const line of table) this.#addProse(line, true)
  }

  #addTableRow(text: string): void {
    const { table } = this.#state
    if (table.length < TABLE_PART_ROWS + 2) return void (this.#state.table = [...table, text])
    const isTable = /^[\s|:-]+$/.test(table[1]!)
    this.endTable()
    this.#state.table = isTable ? [...table.slice(0, 2), text] : [text]
  }

  #addCode(fence: NonNullable<State['fence']>, text: string, ends: boolean): void {
    const { marker, indent } = fence
    const trimmed = text.trim()
    if (ends && trimmed.startsWith(marker) && /^(`+|~+)$/.test(trimmed)) {
      this.#state.fence = undefined
      return this.#emit([[span(text.trimEnd(), 'dim')]])
    }
    if (!ends) return this.#extend({ first: [], rest: [], styles: [], row: [] }, text, false)
    const margin = /^\s*/.exec(text)![0].slice(0, indent)
    const { line, open } = highlightNext(fence.open, text.slice(margin.length), fence.language)
    this.#state.fence = { ...fence, open }
    // The terminal wraps code itself, so that a long line is still one line when it is copied.
    this.#emit([[span(margin), ...line]])
  }

  #addProse(text: string, ends: boolean): void {
    const heading = HEADING.exec(text)
    if (heading) {
      const styles: Style[] = heading[1]!.length <= 2 ? ['bold', 'magenta'] : ['bold']
      return this.#extend({ first: [], rest: [], styles, row: [] }, heading[2]!, ends)
    }
    const [prefix, quotes = '', indent = '', bullet, box] = PREFIX.exec(text)!
    const margin = [span('│ '.repeat(quotes.split('>').length - 1), 'dim'), span(indent)]
    const sign = box ? (box[1] === ' ' ? '☐' : '☑') : bullet?.length === 1 ? '•' : bullet
    const marker = sign ? [span(`${sign} `, 'dim')] : []
    const first = [...margin, ...marker]
    // Nesting that leaves no room for the text is shown as it was written.
    if (lineWidth(first) > this.#width / 2)
      return this.#extend({ first: [], rest: [], styles: [], row: [] }, text, ends)
    const rest = [...margin, spaces(lineWidth(marker))]
    this.#extend({ first, rest, styles: quotes ? ['italic'] : [], row: [] }, text.slice(prefix.length), ends)
  }

  #extend({ first, rest, styles, row }: OpenLine, text: string, ends: boolean): void {
    const room = this.#width - lineWidth(first)
    const rows = this.#state.fence
      ? fold([...row, span(text, ...styles)], room)
      : wrap([...row, ...renderInline(text, ...styles)], room)
    const last = ends ? undefined : rows.pop()!
    // A space that fell off the end of a full row still parts two words.
    const spaced = last && text.endsWith(' ') && !last.at(-1)?.text.endsWith(' ') ? [...last, span(' ')] : last
    this.#state.open = spaced && { first: rows.length > 0 ? rest : first, rest, styles, row: spaced }
    this.#emit(prefixRows(rows, first, rest))
  }

  #emit(rows: readonly Line[]): void {
    if (rows.length === 0) return
    if (this.#state.spacing === 'gap') this.rows.push(BLANK)
    this.rows.push(...rows)
    this.#state.spacing = 'text'
  }
}
