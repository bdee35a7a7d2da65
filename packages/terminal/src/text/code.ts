// Highlighted code. The library is loaded when code is first expected, and until then code is plain.
import type { StyledLine } from '@dsh-keel/dsh-styled-text'
import { span, type Line } from './line.ts'

/** A comment or string that is open for longer than this loses its colour. */
const MAX_OPEN_LINES = 60

let library: typeof import('@dsh-keel/dsh-styled-text/highlight') | undefined

export async function loadHighlighter(): Promise<void> {
  library ??= await import('@dsh-keel/dsh-styled-text/highlight')
}

export function fromStyled(line: StyledLine): Line {
  return line.map(({ text, styles }) => span(text, ...styles))
}

/** One line for each of `texts`. `language` is a name or the path of a file. */
export function highlightLines(texts: readonly string[], language: string): Line[] {
  return library?.highlight(texts.join('\n'), language).map(fromStyled) ?? texts.map((text) => [span(text)])
}

/**
 * Highlights code that arrives a line at a time.
 * @param open The lines since a comment or string began that has not ended, as the last call returned them.
 */
export function highlightNext(open: readonly string[], text: string, language: string): { line: Line; open: string[] } {
  const texts = [...open, text]
  // A blank after the line has a style only if something is still open.
  const [line, after] = highlightLines([...texts, ' '], language).slice(-2)
  const isOpen = after!.some(({ styles }) => styles.length > 0) && texts.length < MAX_OPEN_LINES
  return { line: line!, open: isOpen ? texts : [] }
}
