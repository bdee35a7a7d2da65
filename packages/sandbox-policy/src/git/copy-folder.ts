import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { processExists, writeFileAtomicSync } from '@dsh-keel/dsh-common'
import { entriesOf, entryAt, realPath } from '@dsh-keel/dsh-sandbox/paths'

const MAX_COPIES = 64

/** The versions of one path when both sides last agreed. A config file also keeps the text that commands were given. */
export type Agreed = [real: string, copy: string, text?: string]

/**
 * `.git/keel-N`: the place of one run's copy of a git folder. It outlasts the run, so the next one starts quickly and
 * finds whatever a killed run had not yet published.
 */
export class CopyFolder {
  readonly path: string
  /** What commands see as the git folder. */
  readonly files: string
  readonly agreed: Map<string, Agreed>
  readonly #identity: string

  /** Takes the first folder that no running process owns. */
  static claim(gitDir: string): CopyFolder {
    let failure: unknown = new Error(`${MAX_COPIES} runs are using it`)
    for (let number = 0; number < MAX_COPIES; number++) {
      const path = join(gitDir, `keel-${number}`)
      try {
        mkdirSync(path, { recursive: true, mode: 0o700 })
        // A command that made the repository could have left links here.
        const isPlain = realPath(path) === path && !entriesOf(path).some((entry) => entry.isSymbolicLink())
        if (isPlain && takeOwnership(path)) {
          return new CopyFolder(path, gitDir)
        }
      } catch (error) {
        failure = error
      }
    }
    throw failure
  }

  private constructor(path: string, gitDir: string) {
    this.path = path
    this.files = join(path, 'files')
    // After the repository has been copied or restored from a backup, the recorded versions mean nothing.
    this.#identity = `1:${entryAt(gitDir)?.ino}:${entryAt(path)?.ino}`
    const saved = this.#load()
    if (!saved) rmSync(this.files, { recursive: true, force: true })
    this.agreed = new Map(saved)
    mkdirSync(join(this.files, 'objects'), { recursive: true })
  }

  #load(): [string, Agreed][] | undefined {
    try {
      const { identity, agreed } = JSON.parse(readFileSync(join(this.path, 'state.json'), 'utf8'))
      return identity === this.#identity
        ? agreed.filter(([path]: [string]) => !path.split('/').includes('..'))
        : undefined
    } catch {
      return undefined
    }
  }

  save(): void {
    const state = { identity: this.#identity, agreed: [...this.agreed] }
    writeFileAtomicSync(join(this.path, 'state.json'), JSON.stringify(state))
  }

  release(): void {
    rmSync(join(this.path, 'owner'), { force: true })
  }
}

function takeOwnership(folder: string): boolean {
  const file = join(folder, 'owner')
  if (entryAt(file)) {
    // An owner that has created the file and not yet written to it reads as 0, which also counts as running.
    if (processExists(Number(readFileSync(file, 'utf8')))) return false
    rmSync(file)
  }
  writeFileSync(file, String(process.pid), { flag: 'wx' })
  return true
}
