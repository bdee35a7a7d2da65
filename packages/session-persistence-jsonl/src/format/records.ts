import { isRecord, MAX_JSON_DEPTH } from '@dsh-keel/dsh-common'
import { MAX_EVENT_BYTES } from '@dsh-keel/dsh-session'
import { MIB, type Damage, type OnDamage } from './errors.ts'

export type LogRecord = Record<string, unknown>

/** How the text of a log ends. */
export interface Tail {
  /** Where the last whole record ends. The next one belongs here. */
  readonly wholeBytes: number
  /** The last whole record has no newline after it. */
  readonly needsNewline: boolean
  /** What follows it: part of a record, or the NUL bytes that a power cut can leave. */
  readonly torn?: { readonly line: number; readonly bytes: number }
}

const NEWLINE = 0x0a

/**
 * Turns the bytes of a JSONL file into records as they arrive, so that no file ever becomes one string.
 * A bad line counts as damage only once another line follows it. Until then it may be a torn end.
 */
export class RecordReader {
  readonly #onRecord: (record: LogRecord, line: number) => void
  readonly #onDamage: OnDamage
  #line = 1
  /** The offset at which the current line starts. */
  #lineStart = 0
  #partial: Buffer[] = []
  #partialBytes = 0
  #wholeBytes = 0
  #suspect: (Damage & { text: string; start: number }) | undefined

  constructor(onRecord: (record: LogRecord, line: number) => void, onDamage: OnDamage) {
    this.#onRecord = onRecord
    this.#onDamage = onDamage
  }

  /** The line that is being read. */
  get line(): number {
    return this.#line
  }

  /** What has arrived of that line. */
  get partialText(): string {
    return Buffer.concat(this.#partial).toString()
  }

  /** The reader may keep `chunk`, so its memory must not be reused. */
  push(chunk: Buffer): void {
    let start = 0
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (this.#partialBytes === 0 && end - start <= MAX_EVENT_BYTES) {
        this.#readLine(chunk.toString('utf8', start, end), end - start + 1)
      } else {
        this.#hold(chunk.subarray(start, end))
        this.#readPartial(1)
      }
      start = end + 1
    }
    if (start < chunk.length) this.#hold(chunk.subarray(start))
  }

  end(): Tail {
    const totalBytes = this.#lineStart + this.#partialBytes
    const unterminated = this.#partialBytes > 0
    if (unterminated) this.#readPartial(0)
    if (!this.#suspect) {
      return { wholeBytes: this.#wholeBytes, needsNewline: unterminated && this.#wholeBytes === totalBytes }
    }

    const { line, text, start } = this.#suspect
    const beforeNul = text.slice(0, Math.max(0, text.indexOf('\0')))
    const record = parseRecord(beforeNul)
    if (record) this.#onRecord(record, line)
    const wholeBytes = record ? start + Buffer.byteLength(beforeNul) : this.#wholeBytes
    return { wholeBytes, needsNewline: record !== undefined, torn: { line, bytes: totalBytes - wholeBytes } }
  }

  #hold(bytes: Buffer): void {
    const wasWithinLimit = this.#partialBytes <= MAX_EVENT_BYTES
    this.#partialBytes += bytes.length
    if (this.#partialBytes <= MAX_EVENT_BYTES) {
      this.#partial.push(bytes)
    } else if (wasWithinLimit) {
      this.#partial = []
      this.#refuse(this.#line, `is longer than ${MAX_EVENT_BYTES / MIB} MiB, the limit for one record`)
    }
  }

  #readPartial(newlineBytes: 0 | 1): void {
    const [text, bytes] = [this.partialText, this.#partialBytes]
    this.#partial = []
    this.#partialBytes = 0
    this.#readLine(text, bytes + newlineBytes)
  }

  #readLine(text: string, bytes: number): void {
    const line = this.#line++
    const start = this.#lineStart
    this.#lineStart += bytes
    // Trimming also takes off a carriage return or a byte order mark.
    const json = text.trim()
    if (!json) return
    if (nestsTooDeep(json)) return this.#refuse(line, `nests deeper than ${MAX_JSON_DEPTH} levels, the limit`)

    this.#confirmSuspect()
    const record = parseRecord(json)
    if (record) {
      this.#wholeBytes = this.#lineStart
      this.#onRecord(record, line)
    } else {
      this.#suspect = { line, problem: 'is not a JSON record', text, start }
    }
  }

  #refuse(line: number, problem: string): void {
    this.#confirmSuspect()
    this.#onDamage({ line, problem, tooLarge: true })
  }

  #confirmSuspect(): void {
    if (this.#suspect) this.#onDamage(this.#suspect)
    this.#suspect = undefined
  }
}

export function parseRecord(json: string): LogRecord | undefined {
  try {
    const value: unknown = JSON.parse(json)
    return isRecord(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** Judges the text, because parsing millions of brackets would take seconds and gigabytes. */
function nestsTooDeep(json: string): boolean {
  // Nearly every record has too few brackets to need a closer look.
  if (json.length <= MAX_JSON_DEPTH || countFew(json, '{') + countFew(json, '[') <= MAX_JSON_DEPTH) return false
  let depth = 0
  for (let at = 0; at < json.length; at++) {
    const char = json[at]
    if (char === '"') at = closingQuote(json, at)
    else if (char === '}' || char === ']') depth--
    else if ((char === '{' || char === '[') && ++depth > MAX_JSON_DEPTH) return true
  }
  return false
}

/** Stops counting just past the depth limit. */
function countFew(text: string, char: string): number {
  let found = 0
  for (let at = text.indexOf(char); at >= 0 && found <= MAX_JSON_DEPTH; at = text.indexOf(char, at + 1)) found++
  return found
}

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let backslashes = 0
    while (json[at - backslashes - 1] === '\\') backslashes++
    if (backslashes % 2 === 0) return at
  }
  return json.length
}
