import { appendFile, chmod, mkdir, readFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { decodeBytes, errorCode, errorMessage, writeFileAtomic } from '@dsh-keel/dsh-common'

/** A longer message can be recalled in this run, but is not written to the file. */
const MAX_SAVED_CHARS = 20_000

/** The shape of the keys that the supported providers issue. */
export const API_KEY: RegExp = /\bsk-[\w-]{16,}/

/** Earlier input, for Up and Down. The file has one JSON string a line, and several chats may append to it. */
export class History {
  readonly #path: string
  readonly #size: number
  readonly #warn: (message: string) => void
  #entries: string[] = []
  /** How many entries back the user has gone. */
  #depth = 0
  #draft = ''
  #io: Promise<void> = Promise.resolve()
  #warned = false

  /** @param size How many entries the file keeps. With 0 there is no file. */
  constructor(path: string, size: number, warn: (message: string) => void) {
    this.#path = path
    this.#size = size
    this.#warn = warn
    this.#queue(() => this.#load())
  }

  /** Resolves when the file has been read and everything added is in it. */
  settled(): Promise<void> {
    return this.#io
  }

  /** With `save` false, the entry lasts only for this run. */
  add(text: string, save = true): void {
    this.#depth = 0
    if (API_KEY.test(text) || text === this.#entries.at(-1)) return
    this.#entries.push(text)
    if (!save || text.length > MAX_SAVED_CHARS) return
    this.#queue(async () => {
      await mkdir(dirname(this.#path), { recursive: true, mode: 0o700 })
      await appendFile(this.#path, serialise([text]), { mode: 0o600 })
    })
  }

  /** The entry one older (1) or newer (-1), if there is one. Past the newest is the text that was being written. */
  step(direction: 1 | -1, current: string): string | undefined {
    const depth = this.#depth + direction
    if (depth < 0 || depth > this.#entries.length) return undefined
    if (this.#depth === 0) this.#draft = current
    this.#depth = depth
    return depth === 0 ? this.#draft : this.#entries.at(-depth)
  }

  /** Makes Up start from the newest entry again. */
  rewind(): void {
    this.#depth = 0
  }

  /** Each entry once, newest first. */
  recent(): string[] {
    return [...new Set(this.#entries.toReversed())]
  }

  async #load(): Promise<void> {
    const bytes = await readFile(this.#path)
    // A crash can leave zeros at the end, and the lines before them are still good.
    const text = decodeBytes(bytes)?.text ?? bytes.toString()
    const stored = text.split('\n').flatMap(parseEntry)
    const kept = stored.slice(-this.#size)
    this.#entries = [...kept, ...this.#entries]
    const torn = text !== '' && !text.endsWith('\n')
    if (torn || stored.length > 2 * this.#size) await writeFileAtomic(this.#path, serialise(kept), { mode: 0o600 })
    else await chmod(this.#path, 0o600)
  }

  #queue(work: () => Promise<void>): void {
    if (this.#size === 0) return
    this.#io = this.#io.then(work).catch((error: unknown) => {
      if (errorCode(error) === 'ENOENT' || this.#warned) return
      this.#warned = true
      this.#warn(`Input history is not being saved: ${errorMessage(error)}`)
    })
  }
}

function serialise(entries: readonly string[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')
}

/** A damaged line costs only itself. */
function parseEntry(line: string): string[] {
  try {
    const entry: unknown = JSON.parse(line)
    return typeof entry === 'string' ? [entry] : []
  } catch {
    return []
  }
}
