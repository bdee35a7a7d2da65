// A session is stored only once something is said in it, but an editor may come back for it before that: acpx starts the
// agent anew for each command. Until then, a small file keeps the thread's id and the settings that were picked for it.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { errorCode, writeFileAtomic } from '@dsh-keel/dsh-common'

const KEEP_MS = 30 * 24 * 3_600_000

/** The options that were set, in order. */
export type Picked = [id: string, value: string][]

export class UnusedThreads {
  readonly #folder: string

  constructor(home: string) {
    this.#folder = join(home, 'unused-threads')
  }

  async save(id: string, picked: Picked): Promise<void> {
    await writeFileAtomic(this.#fileOf(id), JSON.stringify(picked), { dirMode: 0o700 })
    for (const name of readdirSync(this.#folder)) {
      const file = join(this.#folder, name)
      const savedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity
      if (Date.now() - savedAt > KEEP_MS) rmSync(file, { force: true })
    }
  }

  read(id: string): Picked | undefined {
    try {
      return JSON.parse(readFileSync(this.#fileOf(id), 'utf8')) as Picked
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return undefined
      throw error
    }
  }

  remove(id: string): void {
    rmSync(this.#fileOf(id), { force: true })
  }

  #fileOf(id: string): string {
    return join(this.#folder, `${encodeURIComponent(id)}.json`)
  }
}
