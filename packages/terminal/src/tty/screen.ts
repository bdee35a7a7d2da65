// The screen is ordinary scrollback, which is written once, and below it a few live rows, which are redrawn.
import { fold } from '../text/layout.ts'
import { paint, type Line } from '../text/line.ts'

export interface Cursor {
  row: number
  column: number
}

/** The live rows, none wider than the screen, and where the cursor stands in them if it is shown. */
export interface Frame {
  rows: readonly Line[]
  cursor?: Cursor
}

export interface Output {
  readonly columns: number
  readonly rows: number
  readonly colour: boolean
  write(bytes: string): void
}

/** Terminals that know synchronised updates show a frame all at once. Others ignore these. */
const BEGIN_FRAME = '\x1b[?2026h\x1b[?25l'
const END_FRAME = '\x1b[?2026l'
/** With wrapping off, a character that the terminal draws wider than we think cannot shift the rows. */
const WRAP_OFF = '\x1b[?7l'
const WRAP_ON = '\x1b[?7h'
const SHOW_CURSOR = '\x1b[?25h'
const ERASE_ROW = '\x1b[2K'
/** Erasing downwards from the top left corner makes tmux copy the screen into its history, so begin one cell in. */
const ERASE_BELOW = `${ERASE_ROW}\x1b[C\x1b[J\r`

const up = (rows: number): string => (rows > 0 ? `\x1b[${rows}A` : '')

export class Screen {
  readonly #output: Output
  #shown: { line: Line; bytes: string }[] = []
  #cursor: Cursor = { row: 0, column: 0 }
  #size = ''
  #lastMove = ''

  constructor(output: Output) {
    this.#output = output
  }

  /** Adds lines to the scrollback and shows a frame below them, in one write. Unchanged rows are left alone. */
  draw(printed: readonly Line[], frame: Frame): void {
    const { columns, rows: height, colour } = this.#output
    const { rows, cursor } = fit(frame, height)
    const next = rows.map((line) => ({ line, bytes: paint(line, colour) }))
    const target = cursor ?? { row: Math.max(0, next.length - 1), column: 0 }
    const move = `${up(next.length - 1 - target.row)}\x1b[${target.column + 1}G${cursor ? SHOW_CURSOR : ''}`

    const size = `${columns}x${height}`
    const resized = size !== this.#size
    const kept = resized || printed.length > 0 ? [] : this.#shown
    const changed = next.map(({ bytes }, index) => bytes !== kept[index]?.bytes)
    if (next.length === kept.length && !changed.includes(true) && move === this.#lastMove && printed.length === 0)
      return

    let bytes = `\r${up(resized ? this.#rowsAboveCursor(columns) : this.#cursor.row)}`
    // A printed line may wrap over several of the old rows, so they all go first.
    if (kept.length === 0 || next.length === 0) bytes += ERASE_BELOW
    for (const line of printed) bytes += `${paint(line, colour)}\r\n`
    bytes += WRAP_OFF + next.map((row, index) => (changed[index] ? ERASE_ROW + row.bytes : '')).join('\r\n') + WRAP_ON
    if (next.length > 0 && next.length < kept.length) bytes += `\r\n${ERASE_BELOW}${up(1)}`
    this.#output.write(BEGIN_FRAME + bytes + move + END_FRAME)

    this.#shown = next
    this.#cursor = target
    this.#size = size
    this.#lastMove = move
  }

  /** Clears what is visible. The next frame starts at the top. */
  clear(): void {
    this.draw([], { rows: [] })
    this.#output.write('\x1b[H\x1b[2J')
  }

  /**
   * When a window narrows, the terminal folds the rows that no longer fit, which moves the cursor down.
   * Terminals differ over the cursor's own row and those below it. Leaving them out errs towards erasing too little.
   */
  #rowsAboveCursor(columns: number): number {
    return this.#shown.slice(0, this.#cursor.row).reduce((sum, { line }) => sum + fold(line, columns).length, 0)
  }
}

/** Rows that scroll off the top could never be erased, so a frame is cut to the rows around its cursor. */
function fit({ rows, cursor }: Frame, height: number): Frame {
  const start = Math.max(0, Math.min(rows.length - height, cursor?.row ?? Infinity))
  return { rows: rows.slice(start, start + height), cursor: cursor && { ...cursor, row: cursor.row - start } }
}
