import * as xterm from '@xterm/headless'
import type { SendResult } from './types.ts'

// Node finds the class only in the default export of this CommonJS library, and a bundler only by its name.
const { Terminal: Emulator } = (xterm as { default?: typeof xterm }).default ?? xterm

const SCROLLBACK_ROWS = 5000
const GLANCE_ROWS_ABOVE = 200
/** The sequences that repeat, insert, delete, scroll or tab a given number of times. The emulator would loop for any number. */
const COUNTED_SEQUENCES = 'bLMSTIZ'
const MAX_REPEATS = 1000

/** A terminal emulator, which turns what a program prints into the lines that a person would see. */
export class Screen {
  readonly #emulator: xterm.Terminal
  /** The screen at the last `takeChanges`, and the row that its cursor was on. */
  #taken = { rows: [] as string[], cursorRow: 0 }
  /** How many rows have left the top of the screen since then. */
  #scrolledRows = 0

  /** @param reply Sends the emulator's answers to the program, which may ask where the cursor is. */
  constructor(rows: number, cols: number, reply: (data: string) => void) {
    const options = { rows, cols, scrollback: SCROLLBACK_ROWS, allowProposedApi: true, logLevel: 'off' } as const
    const emulator = (this.#emulator = new Emulator(options))
    emulator.onData(reply)
    for (const final of COUNTED_SEQUENCES)
      emulator.parser.registerCsiHandler({ final }, ([count]) => Number(count) > MAX_REPEATS)
    let top = 0
    emulator.onScroll(() => {
      const { baseY } = emulator.buffer.normal
      // Once the scrollback is full, its oldest row is dropped and the top of the screen keeps its number.
      const isDropping = top === SCROLLBACK_ROWS && baseY === top && !this.isFullScreen
      this.#scrolledRows += isDropping ? 1 : Math.max(0, baseY - top)
      top = baseY
    })
  }

  /** Whether a program such as an editor has taken over the screen. */
  get isFullScreen(): boolean {
    return this.#emulator.buffer.active.type === 'alternate'
  }

  write(data: Uint8Array): Promise<void> {
    return new Promise((resolve) => this.#emulator.write(data, resolve))
  }

  /** What a keyboard would send for this text. A program chooses between two spellings of the arrow keys. */
  keysFor(text: string): string {
    const keys = text.replace(/\r?\n/g, '\r')
    // oxlint-disable-next-line no-control-regex
    return this.#emulator.modes.applicationCursorKeysMode ? keys.replace(/\x1b\[([A-DHF])/g, '\x1bO$1') : keys
  }

  /** The lines from the first that has changed, or else from the prompt that was answered. */
  takeChanges(): Pick<SendResult, 'viewport' | 'truncated' | 'cursor'> {
    const { active } = this.#emulator.buffer
    if (this.isFullScreen) {
      const cursor = { row: active.cursorY + 1, column: active.cursorX + 1 }
      return { viewport: this.rows(0).join('\n'), truncated: false, cursor }
    }
    const { rows, cursorRow } = this.#taken
    const oldTop = active.baseY - this.#scrolledRows
    let first = Math.max(0, oldTop)
    while (first < oldTop + cursorRow && this.#rowAt(first) === rows[first - oldTop]) first++
    while (first > 0 && active.getLine(first)?.isWrapped) first--
    this.#taken = { rows: this.rows(0), cursorRow: active.cursorY }
    this.#scrolledRows = 0
    const truncated = oldTop + cursorRow < 0 && active.baseY === SCROLLBACK_ROWS
    return { viewport: this.lines(first).join('\n'), truncated }
  }

  /** The lines from a row on. A line that the screen's edge has wrapped is one line. */
  lines(firstRow: number = 0): string[] {
    const { active } = this.#emulator.buffer
    const lines: string[] = []
    for (let index = firstRow; index < active.length; index++) {
      const row = active.getLine(index)!
      const start = row.isWrapped && !this.isFullScreen ? (lines.pop() ?? '') : ''
      lines.push(start + row.translateToString(true))
    }
    return withoutBlankEnd(lines.map((line) => line.trimEnd()))
  }

  /** What a person who watches is shown. They have fewer rows than the screen, so an editor's empty ones are folded. */
  glance(): string {
    const rows = this.rows(GLANCE_ROWS_ABOVE)
    const isFiller = (row: string, index: number): boolean => /^~?$/.test(row) && row === rows[index - 1]
    return rows.filter((row, index) => !(this.isFullScreen && isFiller(row, index))).join('\n')
  }

  /** The rows of the screen, after some of those that have scrolled off it. */
  rows(rowsAbove: number): string[] {
    const { baseY, length } = this.#emulator.buffer.active
    const first = Math.max(0, baseY - rowsAbove)
    return withoutBlankEnd(Array.from({ length: length - first }, (_, index) => this.#rowAt(first + index) ?? ''))
  }

  #rowAt(index: number): string | undefined {
    return this.#emulator.buffer.active.getLine(index)?.translateToString(true).trimEnd()
  }
}

function withoutBlankEnd(lines: string[]): string[] {
  return lines.slice(0, lines.findLastIndex(Boolean) + 1)
}
