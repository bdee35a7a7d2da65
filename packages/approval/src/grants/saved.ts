// Each saved grant is a file of its own, named after its content. Saving is an atomic write and revoking is a deletion,
// so any number of processes can do both at once without a lock, and none can undo what another did.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { decodeText, errorMessage, fingerprint, isRecord, writeFileAtomic } from '@dsh-keel/dsh-common'
import { inMainCheckout } from '@dsh-keel/dsh-common/home-paths'
import { GRANT_KINDS, type Grant } from '@dsh-keel/dsh-sandbox'

export interface SavedGrant extends Grant {
  /** It was given while the session was read-only, and so it also holds in that mode. */
  readonly underReadOnly?: boolean | undefined
}

const FORMAT_VERSION = 1

/** The grants that last, in `$DSH_HOME/grants/PROJECT/GRANT.json`. A project's worktrees share its grants. */
export class SavedGrants {
  readonly #root: string
  readonly #warn: (message: string) => void
  readonly #folders = new Map<string, string>()
  /** What each file held when it was first read, by path. Undefined stands for a file that is no grant. */
  readonly #parsed = new Map<string, SavedGrant | undefined>()

  constructor(home: string, warn: (message: string) => void) {
    this.#root = join(home, 'grants')
    this.#warn = warn
  }

  /** The folder is listed every time, so that what another process saves or revokes counts at once. */
  list(project: string): { grant: SavedGrant; revoke(): Promise<void> }[] {
    const folder = this.#folderOf(project)
    if (!existsSync(folder)) return []
    return readdirSync(folder)
      .filter((name) => name.endsWith('.json'))
      .flatMap((name) => {
        const path = join(folder, name)
        if (!this.#parsed.has(path)) this.#read(path)
        const grant = this.#parsed.get(path)
        return grant ? [{ grant, revoke: () => rm(path, { force: true }) }] : []
      })
  }

  async save(workspace: string, { kind, value, access, underReadOnly }: SavedGrant): Promise<void> {
    const project = inMainCheckout(workspace)
    const folder = this.#folderOf(project)
    const text = `${JSON.stringify({ version: FORMAT_VERSION, project, kind, value, access, underReadOnly }, null, 2)}\n`
    const path = join(folder, `${kind}-${digest(text)}.json`)
    await writeFileAtomic(path, text, { mode: 0o600, dirMode: 0o700 })
    this.#parsed.delete(path)
  }

  #folderOf(project: string): string {
    if (!this.#folders.has(project)) this.#folders.set(project, join(this.#root, digest(inMainCheckout(project))))
    return this.#folders.get(project)!
  }

  #read(path: string): void {
    try {
      this.#parsed.set(path, parseGrant(decodeText(readFileSync(path), path)))
    } catch (error) {
      // Another process may have revoked it since the folder was listed.
      if (!existsSync(path)) return
      this.#parsed.set(path, undefined)
      this.#warn(`The saved grant ${path} is ignored: ${errorMessage(error)}. Delete it, and you will be asked again.`)
    }
  }
}

function parseGrant(text: string): SavedGrant {
  const data: unknown = JSON.parse(text)
  if (!isRecord(data) || data.version !== FORMAT_VERSION) throw new Error(`it is not of version ${FORMAT_VERSION}`)
  const { kind, value, access, underReadOnly } = data
  if (!Object.hasOwn(GRANT_KINDS, String(kind)) || typeof value !== 'string' || !value) {
    throw new Error('it needs a known "kind" and a "value"')
  }
  if (access !== undefined && typeof access !== 'string') throw new Error('"access" must be text')
  return { kind: kind as Grant['kind'], value, access, underReadOnly: underReadOnly === true }
}

function digest(text: string): string {
  return fingerprint(text, 24)
}
