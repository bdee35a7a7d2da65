// What a command's output would look like on a terminal. Colours become styles, the codes with which progress bars
// redraw themselves are carried out, and every other control code is dropped.
import type { StyledLine, StyledSpan, TextStyle } from './types.ts'

const TAIL_CHARS = 16_000
const TAB_WIDTH = 8
/** The cursor goes no further right than this, unless text takes it there. */
const MAX_COLUMN = 500

/** A control sequence, a string such as a window title, another escape, a control character, or a run of text. */
const TOKEN =
  // oxlint-disable-next-line no-control-regex
  /\x1b\[([0-?]*)[ -/]*([@-~]?)|\x1b[\]P_^X][^\x07\x1b\n]*|\x1b[ -/]*[0-~]?|[\x00-\x1f\x7f-\x9f]|([^\x00-\x1f\x7f-\x9f]+)/g

/** By their number in the palette. Black and white are left to the theme, since one of them is its background. */
const COLOURS = [undefined, 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', undefined] as const
const EFFECTS = [undefined, 'bold', 'dim', 'italic', 'underline'] as const
/** The effects that each code turns off. */
const EFFECT_ENDS: Record<number, readonly TextStyle[]> = { 22: ['bold', 'dim'], 23: ['italic'], 24: ['underline'] }

/** The lines of `text`, without the empty ones at its end. */
export function renderOutput(text: string): StyledLine[] {
  const screen = new Screen()
  for (const [token, parameters, final, run] of text.matchAll(TOKEN)) {
    if (run) screen.write(run)
    else if (final) screen.obey(final, parameters!.split(/[;:]+/).map(Number))
    else screen.control(token)
  }
  return screen.lines()
}

export function plainText(line: readonly StyledSpan[]): string {
  return line.map(({ text }) => text).join('')
}

/** The end of a stream of output. Its memory and the cost of `lines` do not grow with the stream. */
export class OutputTail {
  readonly #decoder = new TextDecoder()
  #text = ''

  push(chunk: Uint8Array): void {
    this.#text += this.#decoder.decode(chunk, { stream: true })
    if (this.#text.length <= 2 * TAIL_CHARS) return
    // Starting at a line, where there is one, keeps the cut out of a control sequence.
    this.#text = this.#text.slice(-TAIL_CHARS).replace(/^[^\r\n]{0,1000}[\r\n]/, '')
  }

  lines(count: number): StyledLine[] {
    return renderOutput(this.#text).slice(-count)
  }
}

interface Cell {
  char: string
  styles: readonly TextStyle[]
}

const EMPTY: Cell = { char: ' ', styles: [] }

class Screen {
  readonly #rows: Cell[][] = [[]]
  #row = 0
  #column = 0
  #styles = EMPTY.styles

  write(text: string): void {
    const cells = this.#rows[this.#row]!
    while (cells.length < this.#column) cells.push(EMPTY)
    for (const char of text) cells[this.#column++] = { char, styles: this.#styles }
  }

  control(char: string): void {
    if (char === '\n' || char === '\r') this.#column = 0
    if (char === '\n') this.#rows[++this.#row] ??= []
    else if (char === '\b') this.#column = Math.max(0, this.#column - 1)
    else if (char === '\t') this.#column += TAB_WIDTH - (this.#column % TAB_WIDTH)
  }

  /** Carries out the control sequence that ends in the letter `final`. */
  obey(final: string, numbers: number[]): void {
    const [first = 0] = numbers
    const steps = first || 1
    const cells = this.#rows[this.#row]!
    if (final === 'm') this.#styles = restyle(this.#styles, numbers)
    else if (final === 'A' || final === 'F') this.#row = Math.max(0, this.#row - steps)
    else if (final === 'B' || final === 'E') this.#row = Math.min(this.#rows.length - 1, this.#row + steps)
    else if (final === 'C') this.#column = Math.max(this.#column, Math.min(MAX_COLUMN, this.#column + steps))
    else if (final === 'D') this.#column = Math.max(0, this.#column - steps)
    else if (final === 'G') this.#column = Math.min(MAX_COLUMN, steps - 1)
    else if (final === 'K' && first === 1) cells.fill(EMPTY, 0, this.#column + 1)
    else if (final === 'K') cells.splice(first === 2 ? 0 : this.#column)
    else if (final === 'J' && first === 0) {
      cells.splice(this.#column)
      this.#rows.splice(this.#row + 1)
    }
    if (final === 'E' || final === 'F') this.#column = 0
  }

  lines(): StyledLine[] {
    const used = this.#rows.slice(0, this.#rows.findLastIndex((cells) => cells.length > 0) + 1)
    return used.map((cells) => {
      const line: StyledLine = []
      for (const { char, styles } of cells) {
        const last = line.at(-1)
        if (last?.styles === styles) last.text += char
        else line.push({ text: char, styles })
      }
      return line
    })
  }
}

function restyle(before: readonly TextStyle[], codes: number[]): readonly TextStyle[] {
  let styles = before
  const change = (off: readonly (TextStyle | undefined)[], on?: TextStyle): void => {
    styles = [...styles.filter((style) => style !== on && !off.includes(style)), ...(on ? [on] : [])]
  }
  for (let at = 0; at < codes.length; at++) {
    const code = codes[at]!
    if (code === 0) styles = []
    else if (code === 38 || code === 48) {
      const values = codes.slice(at + 2, at + (codes[at + 1] === 5 ? 3 : 5))
      at += 1 + values.length
      if (code === 38) change(COLOURS, nearestColour(values))
    } else if (code === 90) change(COLOURS, 'dim')
    else if ((code >= 30 && code <= 39) || (code > 90 && code <= 97)) change(COLOURS, COLOURS[code % 10])
    else change(EFFECT_ENDS[code] ?? [], EFFECTS[code])
  }
  return styles.length > 0 ? styles : EMPTY.styles
}

/** `values` is an index in the palette of 256 colours, or red, green and blue. */
function nearestColour(values: number[]): TextStyle | undefined {
  const [index = 0] = values
  if (values.length === 1 && index < 16) return COLOURS[index % 8]
  if (values.length === 1 && index > 231) return undefined
  const channels = values.length === 1 ? [36, 6, 1].map((step) => Math.floor((index - 16) / step) % 6) : values
  const middle = (Math.min(...channels) + Math.max(...channels)) / 2
  return COLOURS[channels.reduce((bits, value, bit) => bits + (value > middle ? 1 << bit : 0), 0)]
}
