// Everything shown is built as lines of spans. Text is made printable when a span is created, and escape
// sequences are added only by `paint`, so nothing that a model or tool wrote can act on the terminal.
import { printable } from '@dsh-keel/dsh-common'

/** Only the terminal's own palette is used, so that light and dark themes both work. */
const SGR = {
  bold: 1,
  dim: 2,
  italic: 3,
  underline: 4,
  red: 31,
  green: 32,
  yellow: 33,
  blue: 34,
  magenta: 35,
  cyan: 36,
}

export type Style = keyof typeof SGR

export interface Span {
  readonly text: string
  readonly styles: readonly Style[]
}

export type Line = readonly Span[]

export const BLANK: Line = []

/** Text for one line. Line breaks in it are shown as a sign. */
export function span(text: string, ...styles: Style[]): Span {
  const safe = printable(text.toWellFormed()).replaceAll('\t', '    ')
  return { text: safe.replace(/[\n\u2028\u2029]/g, '↵'), styles }
}

/** One line for each line of the text. */
export function linesOf(text: string, ...styles: Style[]): Line[] {
  return text.split(/\r?\n/).map((line) => [span(line, ...styles)])
}

export function plainText(line: Line): string {
  return line.map(({ text }) => text).join('')
}

/** The bytes that show a line. */
export function paint(line: Line, colour: boolean): string {
  if (!colour) return plainText(line)
  return line
    .map(({ text, styles }) =>
      styles.length > 0 && text ? `\x1b[${styles.map((style) => SGR[style]).join(';')}m${text}\x1b[0m` : text,
    )
    .join('')
}
