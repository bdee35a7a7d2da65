// A multi-line text field with the usual shell keys.
import { count } from '@dsh-keel/dsh-common'
import { breaksBetween, graphemes, prefixRows, lineWidth, widthOf } from '../text/layout.ts'
import { span, type Line } from '../text/line.ts'
import type { Input } from '../tty/keys.ts'
import type { Frame } from '../tty/screen.ts'

/** A larger paste is shown as a label, and put back when the text is read. */
const PASTE_MAX_LINES = 10
const PASTE_MAX_CHARS = 2000
const PASTE_LABEL = /\[Paste \d+: [^\]]+\]/g
const UNDO_DEPTH = 100

const WORD_BEFORE = /[\p{L}\p{N}_]*[^\p{L}\p{N}_]*$/u
const WORD_AFTER = /^[^\p{L}\p{N}_]*[\p{L}\p{N}_]*/u

interface Snapshot {
  text: string
  cursor: number
}

/** A row on the screen: each character with its offset in the text, and last the offset where the row ends. */
type Row = { offset: number; column: number; shown: string }[]

export class Editor {
  #text = ''
  #cursor = 0
  #killed = ''
  #undo: Snapshot[] = []
  readonly #pastes = new Map<string, string>()
  #layout: { text: string; width: number; rows: Row[] } = { text: '', width: 80, rows: layOut('', 80) }

  /** What is shown, with labels in place of large pastes. */
  get text(): string {
    return this.#text
  }

  get beforeCursor(): string {
    return this.#text.slice(0, this.#cursor)
  }

  /** The whole text. */
  get value(): string {
    return this.#text.replace(PASTE_LABEL, (label) => this.#pastes.get(label) ?? label)
  }

  /** Replaces the text. It can be undone. */
  set(text: string): void {
    this.#replace(0, this.#text.length, text.length > PASTE_MAX_CHARS * 5 ? this.#labelFor(text) : text)
  }

  /** Returns the whole text and starts afresh. */
  take(): string {
    const { value } = this
    this.set('')
    this.#undo = []
    this.#pastes.clear()
    return value
  }

  replaceBeforeCursor(length: number, text: string): void {
    this.#replace(this.#cursor - length, this.#cursor, text)
  }

  /** False means that the key does nothing here, as with Up in the first row. */
  handle(input: Input): boolean {
    if (input.text !== undefined) return this.#insert(input.text)
    const before = this.beforeCursor
    const after = this.#text.slice(this.#cursor)
    const cursor = this.#cursor
    const lineStart = before.lastIndexOf('\n') + 1
    const lineEnd = cursor + /^[^\n]*/.exec(after)![0].length
    const near = before.slice(-200)
    switch (input.name) {
      case 'ctrl+j':
      case 'alt+enter':
      case 'shift+enter':
        return this.#insert('\n')
      case 'left':
      case 'ctrl+b':
        return this.#moveTo(cursor - this.#unitBefore(near))
      case 'right':
      case 'ctrl+f':
        return this.#moveTo(cursor + this.#unitAfter(after))
      case 'ctrl+left':
      case 'alt+left':
      case 'alt+b':
        return this.#moveTo(cursor - WORD_BEFORE.exec(near)![0].length)
      case 'ctrl+right':
      case 'alt+right':
      case 'alt+f':
        return this.#moveTo(cursor + WORD_AFTER.exec(after)![0].length)
      case 'home':
      case 'ctrl+a':
        return this.#moveTo(lineStart)
      case 'end':
      case 'ctrl+e':
        return this.#moveTo(lineEnd)
      case 'up':
      case 'ctrl+p':
        return this.#moveRows(-1)
      case 'down':
      case 'ctrl+n':
        return this.#moveRows(1)
      case 'backspace':
        return this.#replace(cursor - this.#unitBefore(near), cursor, '')
      case 'delete':
      case 'ctrl+d':
        return this.#replace(cursor, cursor + this.#unitAfter(after), '')
      case 'ctrl+w':
        return this.#kill(cursor - /\S*\s*$/.exec(near)![0].length, cursor)
      case 'alt+backspace':
        return this.#kill(cursor - WORD_BEFORE.exec(near)![0].length, cursor)
      case 'alt+d':
        return this.#kill(cursor, cursor + WORD_AFTER.exec(after)![0].length)
      case 'ctrl+u':
        return this.#kill(Math.max(0, Math.min(lineStart, cursor - 1)), cursor)
      case 'ctrl+k':
        return this.#kill(cursor, Math.max(lineEnd, cursor + 1))
      case 'ctrl+y':
        return this.#insert(this.#killed)
      case 'ctrl+_':
        return this.#restore(this.#undo.pop())
      default:
        return false
    }
  }

  /** At most `height` rows around the cursor, after a prompt. */
  render(prompt: Line, width: number, height: number): Required<Frame> {
    const indent = lineWidth(prompt)
    // One cell is kept for the cursor.
    const rows = this.#rows(width - indent - 1)
    const { row, column } = this.#locate(rows)
    const start = Math.max(0, row - height + 1)
    const lines = rows.slice(start, start + height).map((cells) => [span(cells.map(({ shown }) => shown).join(''))])
    return { rows: prefixRows(lines, prompt), cursor: { row: row - start, column: indent + column } }
  }

  #rows(width: number): Row[] {
    const text = this.#text
    if (this.#layout.text !== text || this.#layout.width !== width) {
      this.#layout = { text, width, rows: layOut(text, width) }
    }
    return this.#layout.rows
  }

  #locate(rows: readonly Row[]): { row: number; column: number } {
    const row = rows.findLastIndex((cells) => cells[0]!.offset <= this.#cursor)
    return { row, column: rows[row]!.findLast(({ offset }) => offset <= this.#cursor)!.column }
  }

  #moveRows(by: number): boolean {
    const rows = this.#rows(this.#layout.width)
    const { row, column } = this.#locate(rows)
    const target = rows[row + by]?.findLast((cell) => cell.column <= column)
    return target !== undefined && this.#moveTo(target.offset)
  }

  #moveTo(cursor: number): true {
    this.#cursor = cursor
    return true
  }

  /** The length of the character or paste label before the cursor. */
  #unitBefore(before: string): number {
    return ([...this.#pastes.keys()].find((label) => before.endsWith(label)) ?? [...graphemes(before)].at(-1) ?? '')
      .length
  }

  #unitAfter(after: string): number {
    const [first = ''] = graphemes(after)
    return ([...this.#pastes.keys()].find((label) => after.startsWith(label)) ?? first).length
  }

  #insert(text: string): true {
    const large = text.length > PASTE_MAX_CHARS || text.split('\n').length > PASTE_MAX_LINES
    return this.#replace(this.#cursor, this.#cursor, large ? this.#labelFor(text) : text)
  }

  #labelFor(text: string): string {
    const lines = text.trimEnd().split('\n').length
    const label = `[Paste ${this.#pastes.size + 1}: ${lines > 1 ? count(lines, 'line') : count(text.length, 'character')}]`
    this.#pastes.set(label, text)
    return label
  }

  #kill(start: number, end: number): true {
    this.#killed = this.#text.slice(start, end) || this.#killed
    return this.#replace(start, end, '')
  }

  #replace(start: number, end: number, text: string): true {
    // Typing is undone a word at a time.
    const continuesWord = start === end && /^\S$/u.test(text) && /\S/.test(this.#text[start - 1] ?? '')
    if (!continuesWord) this.#undo = [...this.#undo.slice(-UNDO_DEPTH), { text: this.#text, cursor: this.#cursor }]
    return this.#restore({
      text: this.#text.slice(0, start) + text + this.#text.slice(end),
      cursor: start + text.length,
    })
  }

  #restore(snapshot: Snapshot | undefined): true {
    this.#text = snapshot?.text ?? this.#text
    return this.#moveTo(snapshot?.cursor ?? this.#cursor)
  }
}

/** Wraps between words like prose, but keeps every character, since the cursor can stand on any. */
function layOut(text: string, width: number): Row[] {
  const rows: Row[] = []
  let offset = 0
  for (const line of text.split('\n')) {
    let row: Row = []
    let column = 0
    let breakAt = 0
    for (const grapheme of graphemes(line)) {
      const shown = span(grapheme).text
      if (row.length > 0 && breaksBetween(row.at(-1)!.shown, shown)) breakAt = row.length
      while (row.length > 0 && column + widthOf(shown) > width + (shown === ' ' ? 1 : 0)) {
        const moved = row.splice(breakAt || row.length)
        const shift = moved[0]?.column ?? column
        rows.push(row)
        row = moved.map((cell) => ({ ...cell, column: cell.column - shift }))
        column -= shift
        breakAt = 0
      }
      row.push({ offset, column, shown })
      offset += grapheme.length
      column += widthOf(shown)
    }
    rows.push([...row, { offset: offset++, column, shown: '' }])
  }
  return rows
}
