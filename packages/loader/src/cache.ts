import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fingerprint, FINGERPRINT_LENGTH, writeFileAtomicSync } from '@dsh-keel/dsh-common'

export interface CacheOptions {
  /** Entries become code that runs, so only the user may be able to write here. */
  readonly dir: string
  /** Changes whenever the code that derives the entries does. */
  readonly build: string
}

/** Text derived from a file, one entry a file. A stale, damaged or unwritable entry only costs time. */
export class DerivedCache {
  readonly #options: CacheOptions

  constructor(options: CacheOptions) {
    this.#options = options
  }

  get(key: string, source: string): string | undefined {
    try {
      const entry = readFileSync(this.#path(key), 'utf8')
      const derived = entry.slice(FINGERPRINT_LENGTH)
      return entry.startsWith(this.#stamp(source, derived)) ? derived : undefined
    } catch {
      return undefined
    }
  }

  set(key: string, source: string, derived: string): string {
    try {
      writeFileAtomicSync(this.#path(key), this.#stamp(source, derived) + derived, { mode: 0o600, dirMode: 0o700 })
    } catch {
      // A read-only home is no reason to stop.
    }
    return derived
  }

  #path(key: string): string {
    return join(this.#options.dir, fingerprint(key))
  }

  #stamp(source: string, derived: string): string {
    return fingerprint(`${this.#options.build}\0${source}\0${derived}`)
  }
}
