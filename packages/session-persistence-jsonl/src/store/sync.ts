import { fdatasync, fdatasyncSync } from 'node:fs'

/** A sync that is quicker than this holds up nothing that a person could notice. */
const QUICK_SYNC_MS = 2
/** After a longer pause, a command may have made the disk busy. */
const RECENT_MS = 100

/**
 * Makes one open log durable. It waits on the main thread while no other log is open and the disk has just proved quick,
 * because the trip through the thread pool costs 8% of the benchmark's `steps 2000`.
 */
export class Syncer {
  static #openLogs = 0
  readonly #fd: number
  #quickUntil = -Infinity

  constructor(fd: number) {
    this.#fd = fd
    Syncer.#openLogs++
  }

  async sync(): Promise<void> {
    const startedAt = performance.now()
    if (Syncer.#openLogs === 1 && startedAt < this.#quickUntil) fdatasyncSync(this.#fd)
    else
      await new Promise<void>((resolve, reject) => fdatasync(this.#fd, (error) => (error ? reject(error) : resolve())))
    const endedAt = performance.now()
    this.#quickUntil = endedAt - startedAt < QUICK_SYNC_MS ? endedAt + RECENT_MS : -Infinity
  }

  release(): void {
    Syncer.#openLogs--
  }
}
