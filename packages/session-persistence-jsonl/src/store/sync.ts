import { fdatasync, fdatasyncSync } from 'node:fs'

/** A sync that is quicker than this holds up nothing that a person could notice. */
const QUICK_SYNC_MS = 2

/**
 * Makes one open log durable. It waits on the main thread while no other log is open and the disk has proved quick,
 * because the trip through the thread pool costs 8% of the benchmark's `steps 2000`.
 */
export class Syncer {
  static #openLogs = 0
  readonly #fd: number
  #lastMs = Infinity

  constructor(fd: number) {
    this.#fd = fd
    Syncer.#openLogs++
  }

  async sync(): Promise<void> {
    const startedAt = performance.now()
    if (Syncer.#openLogs === 1 && this.#lastMs < QUICK_SYNC_MS) fdatasyncSync(this.#fd)
    else
      await new Promise<void>((resolve, reject) => fdatasync(this.#fd, (error) => (error ? reject(error) : resolve())))
    this.#lastMs = performance.now() - startedAt
  }

  release(): void {
    Syncer.#openLogs--
  }
}
