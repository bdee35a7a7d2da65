const STARTS_AT_ONCE = 4

/**
 * Lets a few tasks at a time make their checkouts and load their plugins. That work holds the thread, so a hundred
 * starts at once would run into the time limit on loading, and keep a worker from sending its heartbeats.
 */
export class StartQueue {
  readonly #waiting: (() => void)[] = []
  #free = STARTS_AT_ONCE

  /** Runs `work` in its turn. The turn ends when it calls `started`, or else when it ends. */
  async run<T>(work: (started: () => void) => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--
    else await new Promise<void>((resolve) => this.#waiting.push(resolve))
    let hasTurn = true
    const started = (): void => {
      if (!hasTurn) return
      hasTurn = false
      const next = this.#waiting.shift()
      if (next) next()
      else this.#free++
    }
    try {
      return await work(started)
    } finally {
      started()
    }
  }
}
