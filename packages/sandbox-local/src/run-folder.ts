import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fingerprint, randomUUID } from '@dsh-keel/dsh-common'
import { exists } from '@dsh-keel/dsh-sandbox/paths'

/** A folder for the files that build sandboxes. It lies beside the sessions' temp folders, where commands cannot look. */
export class RunFolder {
  readonly #path: string

  constructor(tempRoot: string) {
    this.#path = join(tempRoot, `run-${process.pid}-${randomUUID().slice(0, 8)}`)
  }

  /** A path in the folder that nothing has used. */
  newPath(): string {
    mkdirSync(this.#path, { recursive: true, mode: 0o700 })
    return join(this.#path, randomUUID())
  }

  /** Saves a file under a name that changes with its content. */
  save(content: string | Uint8Array, mode: number = 0o600): string {
    const path = join(this.#path, fingerprint(content, 16))
    if (exists(path)) return path
    mkdirSync(this.#path, { recursive: true, mode: 0o700 })
    writeFileSync(path, content, { mode })
    return path
  }

  remove(): void {
    rmSync(this.#path, { recursive: true, force: true })
  }
}
