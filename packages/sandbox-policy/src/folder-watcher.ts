import { watch, type FSWatcher } from 'node:fs'
import { join } from 'node:path'
import { errorCode } from '@dsh-keel/dsh-common'

/** Collects the paths that change in many folders, so that nobody has to read them all again for each command. */
export class FolderWatcher {
  readonly #watchers = new Map<string, FSWatcher>()
  readonly #changed = new Set<string>()
  /** Folders that the system would not watch. They count as changed every time. */
  readonly #unwatched = new Set<string>()
  readonly #onChange: () => void
  readonly #writes: boolean

  /** @param writes Whether a write to an existing file counts. Files whose names start with a dot always do. */
  constructor(onChange: () => void, writes: boolean) {
    this.#onChange = onChange
    this.#writes = writes
  }

  get size(): number {
    return this.#watchers.size + this.#unwatched.size
  }

  /** Watches the entries of `folder`. Call it before reading them, so that no change falls in between. */
  add(folder: string): void {
    this.remove(folder)
    try {
      const watcher = watch(folder, { persistent: false }, (event, name) => {
        if (event === 'change' && !this.#writes && !name?.startsWith('.')) return
        this.#changed.add(join(folder, name ?? ''))
        this.#onChange()
      })
      watcher.on('error', () => this.#unwatched.add(folder))
      this.#watchers.set(folder, watcher)
    } catch (error) {
      if (['ENOSPC', 'EMFILE', 'ENOSYS'].includes(errorCode(error) ?? '')) this.#unwatched.add(folder)
    }
  }

  remove(folder: string): void {
    this.#watchers.get(folder)?.close()
    this.#watchers.delete(folder)
    this.#unwatched.delete(folder)
  }

  /** The paths that have changed since the last call. */
  take(): Set<string> {
    const changed = new Set([...this.#changed, ...this.#unwatched])
    this.#changed.clear()
    return changed
  }

  close(): void {
    for (const folder of this.#watchers.keys()) this.remove(folder)
  }
}

/** Resolves once the changes made before the call have reached the watchers, which takes a whole turn of the loop. */
export function changesDelivered(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)))
}
