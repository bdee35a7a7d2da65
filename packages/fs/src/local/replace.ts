import { FsError } from '../error.ts'
import type { FsEditRequest } from '../types.ts'

const MAX_LISTED_MATCHES = 5

/** One stretch of a text, and what takes its place. */
export interface Splice {
  readonly start: number
  readonly end: number
  readonly inserted: string
}

export function applySplices(text: string, splices: readonly Splice[]): string {
  const pieces = splices.map(({ start, inserted }, index) => text.slice(splices[index - 1]?.end, start) + inserted)
  return pieces.join('') + text.slice(splices.at(-1)?.end)
}

/**
 * Works out a literal edit. A line break in the request matches LF, CRLF and CR alike, and new lines get
 * the ending of the line that they land in. Everything that the edit does not change keeps its bytes.
 */
export function planEdit(text: string, request: FsEditRequest, path: string): Splice[] {
  const { oldString, newString, replaceAll = false } = request
  if (oldString === '') {
    throw new FsError('old_string is empty. To create or fill a file, use write.', 'FS_EDIT_NOT_FOUND')
  }
  if (hasOnlyCrEndings(text)) {
    const asLf = (part: string): string => part.replace(/\r\n?/g, '\n')
    const splices = planEdit(asLf(text), { oldString: asLf(oldString), newString: asLf(newString), replaceAll }, path)
    return splices.map((splice) => ({ ...splice, inserted: splice.inserted.replaceAll('\n', '\r') }))
  }
  // A request that spells out its carriage returns means them.
  if (oldString.includes('\r') && text.includes(oldString)) {
    const matches = findMatches(text, oldString, replaceAll, path)
    return matches.map((start) => ({ start, end: start + oldString.length, inserted: newString }))
  }

  const [needle, replacement] = [withLf(oldString), withLf(newString)]
  const { head, tail } = sharedEnds(needle, replacement)
  const inserted = replacement.slice(head, replacement.length - tail)
  const cursor = new LineCursor(text)
  return findMatches(withLf(text), needle, replaceAll, path).map((match) => {
    const start = cursor.seek(match + head)
    const withEndings = inserted.replaceAll('\n', cursor.lineEnding)
    return { start, end: cursor.seek(match + needle.length - tail), inserted: withEndings }
  })
}

/** As classic Mac OS and some spreadsheets save text. In any other text, a CR on its own does not end a line. */
export function hasOnlyCrEndings(text: string): boolean {
  return !text.includes('\n') && text.includes('\r')
}

const withLf = (text: string): string => text.replaceAll('\r\n', '\n')

/** How many units two strings share at their start, and then at their end. No surrogate pair is split. */
function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length)
  let head = 0
  while (head < shorter && a[head] === b[head]) head++
  if (/[\ud800-\udbff]/.test(a[head - 1] ?? '')) head--
  let tail = 0
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++
  if (/[\udc00-\udfff]/.test(a[a.length - tail] ?? '')) tail--
  return { head, tail }
}

/** Walks forward through a text, translating offsets in its LF-only form into offsets in the text itself. */
class LineCursor {
  /** Of the current line. A last line that has none takes that of the line before. */
  lineEnding = '\n'
  readonly #text: string
  #lineEnd = -1
  #returnsPassed = 0

  constructor(text: string) {
    this.#text = text
    this.#nextLine()
  }

  seek(offset: number): number {
    while (offset + this.#returnsPassed > this.#lineEnd - (this.lineEnding.length - 1)) {
      this.#returnsPassed += this.lineEnding.length - 1
      this.#nextLine()
    }
    return offset + this.#returnsPassed
  }

  #nextLine(): void {
    const end = this.#text.indexOf('\n', this.#lineEnd + 1)
    this.#lineEnd = end < 0 ? Infinity : end
    if (end >= 0) this.lineEnding = this.#text[end - 1] === '\r' ? '\r\n' : '\n'
  }
}

function findMatches(text: string, needle: string, all: boolean, path: string): number[] {
  const matches: number[] = []
  // Overlapping matches cannot all be replaced, but they do make a single replacement ambiguous.
  const stride = all ? needle.length : 1
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + stride)) matches.push(at)

  if (matches.length === 0) {
    throw new FsError(`old_string was not found in "${path}". ${adviceOnMiss(text, needle)}`, 'FS_EDIT_NOT_FOUND')
  }
  if (matches.length > 1 && !all) {
    const lines = matches.slice(0, MAX_LISTED_MATCHES).map((at) => lineAt(text, at))
    const places = lines.join(', ') + (matches.length > lines.length ? ', …' : '')
    const message = `old_string matches ${matches.length} places in "${path}" (lines ${places}). Include more of the surrounding text, or set replace_all.`
    throw new FsError(message, 'FS_AMBIGUOUS_EDIT')
  }
  return matches
}

/** A near match is never edited, but pointing at it saves the model a search. */
function adviceOnMiss(text: string, needle: string): string {
  const [looseText, looseNeedle] = [loosen(text), loosen(needle).trim()]
  const at = looseNeedle ? looseText.indexOf(looseNeedle) : -1
  if (at < 0) return 'Read the file again and copy the text exactly, without the line numbers.'
  return `The text at line ${lineAt(looseText, at)} differs from it only in spaces, quotes or dashes. Copy that text exactly.`
}

function loosen(text: string): string {
  return text
    .replace(/[^\S\n]+/g, '')
    .replace(/[\u2018\u2019\u201c\u201d"]/g, "'")
    .replace(/[\u2010-\u2015]/g, '-')
}

function lineAt(text: string, offset: number): number {
  let line = 1
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++
  return line
}
