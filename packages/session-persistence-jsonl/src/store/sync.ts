import { fdatasync, fdatasyncSync } from 'node:fs'

/** A disk that syncs faster than this is not worth two thread switches, and does not hold up the process. */
const QUICK_SYNC_MS = 2

/** Makes one open file durable, on the main thread while that is both quick and in nobody's way. */
export class Syncer {
  static #open = 0
  readonly #fd: number
  #lastMs = Infinity

  constructor(fd: number) {
    this.#fd = fd
    Syncer.#open++
  }

  async sync(): Promise<void> {
    const startedAt = performance.now()
    if (Syncer.#open === 1 && this.#lastMs < QUICK_SYNC_MS) fdatasyncSync(this.#fd)
    else
      await new Promise<void>((resolve, reject) => fdatasync(this.#fd, (error) => (error ? reject(error) : resolve())))
    this.#lastMs = performance.now() - startedAt
  }

  release(): void {
    Syncer.#open--
  }
}
