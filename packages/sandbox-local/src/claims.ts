import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { processExists, randomUUID } from '@dsh-keel/dsh-common'
import { entriesOf } from '@dsh-keel/dsh-sandbox/paths'

/** One run's note that it is using a path. */
export interface Claim {
  readonly path: string
  /** False if its process has gone without taking the note back, as under `kill -9`. */
  readonly isLive: boolean
  release(): void
}

/** Lets the runs of one user tell each other which paths they use, so that none removes what another needs. */
export class Claims {
  readonly #folder: string

  constructor(tempRoot: string, kind: 'stand-ins' | 'folders') {
    this.#folder = join(tempRoot, `claimed-${kind}`)
  }

  /** Returns the function that takes the claim back. */
  add(path: string): () => void {
    const file = join(this.#folder, `${process.pid}-${randomUUID()}`)
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    writeFileSync(file, path)
    return () => rmSync(file, { force: true })
  }

  list(): Claim[] {
    return entriesOf(this.#folder).flatMap(({ name }) => {
      const file = join(this.#folder, name)
      try {
        const release = (): void => rmSync(file, { force: true })
        return { path: readFileSync(file, 'utf8'), isLive: processExists(Number.parseInt(name)), release }
      } catch {
        // It has just been taken back.
        return []
      }
    })
  }

  livePaths(): Set<string> {
    return new Set(this.list().flatMap(({ path, isLive }) => (isLive ? path : [])))
  }
}
