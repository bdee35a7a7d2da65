import { fingerprint } from '@dsh-keel/dsh-common'

const PORTABLE_NAME = /^[\w-]{1,64}$/

/** A tool's name as every provider accepts it. It depends on the name alone, so the history never shifts. */
export function wireName(name: string): string {
  if (PORTABLE_NAME.test(name)) return name
  return `${name.replace(/[^\w-]+/g, '_').slice(0, 55) || 'unnamed'}_${fingerprint(name, 8)}`
}

/**
 * The form of call ids that a model needs. `portable` suits most. Mistral takes only nine letters or digits. Kimi sees
 * the ids in its prompt, and stops making proper calls unless they look like its own: `functions.glob:0`.
 */
export type CallIdStyle = 'portable' | 'mistral' | 'kimi'

const ID_PATTERNS: Record<CallIdStyle, RegExp> = {
  portable: /^[\w-]{1,40}$/,
  mistral: /^[a-zA-Z0-9]{9}$/,
  kimi: /^(?:functions\.)?[\w-]+:\d+$/,
}

/** Hands out call ids of one style, each once. The same claims in the same order give the same ids. */
export class CallIds {
  readonly #taken = new Set<string>()
  /** How often each id has been replaced, for servers that call every call `call_0`. */
  readonly #replaced = new Map<string, number>()
  readonly #parent: CallIds | undefined
  readonly #style: CallIdStyle

  /** Given a parent, it has that one's style, and counts that one's ids as taken without changing it. */
  constructor(from: CallIds | CallIdStyle = 'portable') {
    this.#parent = typeof from === 'string' ? undefined : from
    this.#style = typeof from === 'string' ? from : from.#style
  }

  /** The id itself if it has the style and is free, else a new one. */
  claim(wanted: string, toolName = ''): string {
    let id = wanted
    for (let position = this.#count; !this.isFree(id); position++) {
      id = this.#style === 'kimi' ? `functions.${wireName(toolName)}:${position}` : this.#derive(wanted)
    }
    this.#taken.add(id)
    return id
  }

  isFree(id: string): boolean {
    return !this.#taken.has(id) && (this.#parent ? this.#parent.isFree(id) : ID_PATTERNS[this.#style].test(id))
  }

  get #count(): number {
    return this.#taken.size + (this.#parent ? this.#parent.#count : 0)
  }

  #derive(wanted: string): string {
    const count = this.#timesReplaced(wanted) + 1
    this.#replaced.set(wanted, count)
    return this.#style === 'mistral'
      ? fingerprint(`${count} ${wanted}`, 9)
      : `call_${fingerprint(`${count} ${wanted}`, 24)}`
  }

  #timesReplaced(id: string): number {
    return this.#replaced.get(id) ?? (this.#parent ? this.#parent.#timesReplaced(id) : 0)
  }
}
