import { createHash } from 'node:crypto'
import { readdir, readFile, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { errorCode, usageError, writeFileAtomic } from '@dsh-keel/dsh-common'
import type { StoredDraft } from '../protocol.ts'

const TAB_ID = /^[\w-]{1,64}$/

/**
 * A copy of what each tab has typed and not sent. A browser's own storage belongs to one port, and the next server
 * may get another. The id `new` stands for the session that has not started, of which each folder has one.
 */
export class Drafts {
  readonly #root: string
  readonly #cwd: string

  constructor(root: string, cwd: string) {
    this.#root = root
    this.#cwd = cwd
  }

  async list(id: string): Promise<StoredDraft[]> {
    const dir = this.#dirOf(id)
    const tabs = (await readdir(dir).catch(ignoreMissing)) ?? []
    const read = async (tab: string): Promise<StoredDraft> => ({
      tab,
      savedAt: (await stat(join(dir, tab))).mtimeMs,
      value: await readFile(join(dir, tab), 'utf8'),
    })
    const drafts = await Promise.all(
      tabs.filter((tab) => TAB_ID.test(tab)).map((tab) => read(tab).catch(ignoreMissing)),
    )
    return drafts.filter((draft) => draft !== undefined)
  }

  /** An empty value removes the tab's draft. */
  async save(id: string, tab: string, value: string): Promise<void> {
    if (!TAB_ID.test(tab)) throw usageError("A tab's id has up to 64 letters, digits and hyphens.")
    const file = join(this.#dirOf(id), tab)
    await (value ? writeFileAtomic(file, value, { mode: 0o600, dirMode: 0o700 }) : rm(file, { force: true }))
  }

  forget(id: string): Promise<void> {
    return rm(this.#dirOf(id), { recursive: true, force: true })
  }

  #dirOf(id: string): string {
    const name = createHash('sha256').update(id === 'new' ? `new in ${this.#cwd}` : id)
    return join(this.#root, name.digest('hex').slice(0, 32))
  }
}

function ignoreMissing(error: unknown): undefined {
  if (errorCode(error) !== 'ENOENT') throw error
}
