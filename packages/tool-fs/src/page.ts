import { headOf } from '@dsh-keel/dsh-common'

export const MAX_PAGE_LINES = 2000
export const MAX_LINE_CHARS = 2000
export const MAX_PAGE_BYTES: number = 50 * 1024

export interface Page {
  lines: { number: number; text: string }[]
  totalLines: number
}

/** A line as the model sees it: without its ending, and cut if it is long. */
export function displayLine(line: string): string {
  const text = line.replace(/\r?\n?$/, '')
  if (text.length <= MAX_LINE_CHARS) return text
  return `${headOf(text, MAX_LINE_CHARS)}... (line truncated to ${MAX_LINE_CHARS} chars)`
}

/** Counts the lines of a text that arrives in chunks, and keeps only one page of them. */
export class Pager {
  readonly #lines: Page['lines'] = []
  readonly #offset: number
  readonly #limit: number
  #total = 0
  #bytes = 0
  #full = false
  /** The start of the unfinished line, if the page wants it. */
  #line = ''
  #midLine = false
  /** CR if the first chunk with a line break has no LF. Elsewhere a lone CR is text, as in a progress bar. */
  #ending: string | undefined

  /** @param offset The number of the first line to keep, from 1. */
  constructor(offset: number, limit: number) {
    this.#offset = offset
    this.#limit = Math.min(limit, MAX_PAGE_LINES)
  }

  push(chunk: string): void {
    this.#ending ??= chunk.includes('\n') ? '\n' : /\r(?!$)/.test(chunk) ? '\r' : undefined
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(this.#ending ?? '\n', start)
      // Two units more than fit tell a line that is too long from one that ends in a carriage return.
      if (this.#wantsLine() && this.#line.length < MAX_LINE_CHARS + 2) {
        this.#line += chunk.slice(start, Math.min(end < 0 ? Infinity : end, start + MAX_LINE_CHARS + 2))
      }
      this.#midLine = true
      if (end < 0) return
      this.#endLine()
      start = end + 1
    }
  }

  finish(): Page {
    if (this.#midLine) this.#endLine()
    return { lines: this.#lines, totalLines: this.#total }
  }

  #wantsLine(): boolean {
    return !this.#full && this.#total + 1 >= this.#offset
  }

  #endLine(): void {
    if (this.#wantsLine()) {
      const text = displayLine(this.#line)
      this.#bytes += Buffer.byteLength(text) + 1
      if (this.#bytes <= MAX_PAGE_BYTES) this.#lines.push({ number: this.#total + 1, text })
      this.#full = this.#bytes > MAX_PAGE_BYTES || this.#lines.length === this.#limit
    }
    this.#total++
    this.#line = ''
    this.#midLine = false
  }
}
