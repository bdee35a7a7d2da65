// A worker's copies of the sources that its tasks are checked out from.
import { join } from 'node:path'
import {
  hashOf,
  openBundle,
  openMirror,
  removeFolder,
  type Mirror,
  type MirrorOptions,
  type Source,
} from '@dsh-keel/dsh-batch'
import { randomUUID } from '@dsh-keel/dsh-common'
import type { Database } from '@dsh-keel/dsh-session-persistence-postgres'

const MAX_IDLE_MIRRORS = 8

interface Entry {
  readonly dir: string
  readonly mirror: Promise<Mirror>
  users: number
}

export class Mirrors {
  /** In the order of their last use. */
  readonly #entries = new Map<string, Entry>()
  readonly #database: Database
  readonly #dir: string
  readonly #options: MirrorOptions

  constructor(database: Database, dir: string, options: MirrorOptions) {
    this.#database = database
    this.#dir = dir
    this.#options = options
  }

  /** Runs `work` with a mirror that stays for as long as it takes. */
  async use<T>(batch: string, source: Source, work: (mirror: Mirror) => Promise<T>): Promise<T> {
    const key = hashOf([batch, source])
    const dir = join(this.#dir, randomUUID())
    const entry = this.#entries.get(key) ?? { dir, mirror: this.#fetch(batch, source, dir), users: 0 }
    this.#entries.delete(key)
    this.#entries.set(key, entry)
    entry.users++
    try {
      // The next task tries again if this fails.
      return await work(await entry.mirror.catch((error) => (this.#entries.delete(key), Promise.reject(error))))
    } finally {
      entry.users--
      const idle = [...this.#entries].filter(([, { users }]) => users === 0).slice(0, -MAX_IDLE_MIRRORS)
      for (const [stale] of idle) this.#entries.delete(stale)
      for (const [, stale] of idle) await removeFolder(stale.dir)
    }
  }

  async #fetch(batch: string, source: Source, dir: string): Promise<Mirror> {
    const ids = [batch, hashOf(source)]
    const {
      rows: [known],
    } = await this.#database.query<{ commit: string; subfolder: string; bundle: Buffer | null }>(
      'SELECT commit, subfolder, bundle FROM dsh.batch_sources WHERE batch = $1 AND key = $2',
      ids,
    )
    if (known?.bundle) return openBundle({ ...known, bundle: known.bundle }, dir, this.#options.git)
    const mirror = await openMirror({ ...source, ref: known?.commit ?? source.ref }, dir, this.#options)
    if (known) return mirror
    // The first worker to fetch a branch settles its commit for all, however the branch moves later.
    const { rowCount } = await this.#database.query(
      "INSERT INTO dsh.batch_sources VALUES ($1, $2, $3, '') ON CONFLICT (batch, key) DO UPDATE SET commit = $3 WHERE batch_sources.commit = $3",
      [...ids, mirror.commit],
    )
    return rowCount ? mirror : removeFolder(dir).then(() => this.#fetch(batch, source, dir))
  }
}
