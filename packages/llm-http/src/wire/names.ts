import { createHash } from 'node:crypto'

const PORTABLE_NAME = /^[\w-]{1,64}$/
const PORTABLE_ID = /^[\w-]{1,40}$/

const digest = (text: string, length: number): string =>
  createHash('sha256').update(text).digest('hex').slice(0, length)

/** A tool's name as every provider accepts it. It depends on the name alone, so the history never shifts. */
export function wireName(name: string): string {
  if (PORTABLE_NAME.test(name)) return name
  return `${name.replace(/[^\w-]+/g, '_').slice(0, 55) || 'unnamed'}_${digest(name, 8)}`
}

/** Hands out call ids that every provider accepts, each once. The same claims in the same order give the same ids. */
export class CallIds {
  readonly #taken = new Set<string>()
  /** How often each id has been replaced, for servers that call every call `call_0`. */
  readonly #replaced = new Map<string, number>()
  readonly #parent: CallIds | undefined

  /** The ids of `parent` count as taken, and it is left unchanged. */
  constructor(parent?: CallIds) {
    this.#parent = parent
  }

  /** The id itself if it is portable and free, else a new one. */
  claim(wanted: string): string {
    let id = wanted
    while (!this.isFree(id)) {
      const count = this.#timesReplaced(wanted) + 1
      this.#replaced.set(wanted, count)
      id = `call_${digest(`${count} ${wanted}`, 24)}`
    }
    this.#taken.add(id)
    return id
  }

  isFree(id: string): boolean {
    return !this.#taken.has(id) && (this.#parent ? this.#parent.isFree(id) : PORTABLE_ID.test(id))
  }

  #timesReplaced(id: string): number {
    return this.#replaced.get(id) ?? (this.#parent ? this.#parent.#timesReplaced(id) : 0)
  }
}
