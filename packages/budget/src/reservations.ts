import { onAbort } from '@dsh-keel/dsh-common'

/** An amount of spending. `Infinity` stands for one that cannot be foreseen. */
export interface Amount {
  tokens: number
  cost: number
}

export interface ReserveOptions {
  signal?: AbortSignal
  /** Puts the request ahead of those that already wait. */
  urgent?: boolean
}

/**
 * Sets aside the most that each request can spend while it runs. A request starts only if a limit would still not be
 * reached were all those under way to spend their most, so only the last one to start can pass the limit.
 */
export class Reservations {
  readonly #remaining: () => Partial<Amount>
  readonly #held = new Set<Amount>()
  #waiting: (() => void)[] = []

  /** `remaining` gives what is left under each limit that is set. */
  constructor(remaining: () => Partial<Amount>) {
    this.#remaining = remaining
  }

  /**
   * Waits until the request may start, or until no other is under way: the caller must then check the limit itself.
   * It resolves to a function that ends the reservation. Call that after recording what was really spent.
   */
  reserve(most: Amount, { signal, urgent }: ReserveOptions = {}): Promise<() => void> {
    const reservation = { ...most }
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      const start = (): void => {
        stopListening()
        this.#held.add(reservation)
        resolve(() => {
          this.#held.delete(reservation)
          this.#startWaiting()
        })
      }
      const stopListening = onAbort(signal, () => {
        this.#waiting = this.#waiting.filter((other) => other !== start)
        reject(signal?.reason)
      })
      if (urgent) this.#waiting.unshift(start)
      else this.#waiting.push(start)
      this.#startWaiting()
    })
  }

  #startWaiting(): void {
    while (this.#waiting.length > 0 && (this.#held.size === 0 || this.#hasRoom())) this.#waiting.shift()!()
  }

  #hasRoom(): boolean {
    const remaining = this.#remaining()
    return (['tokens', 'cost'] as const).every((unit) => {
      const left = remaining[unit]
      return left === undefined || [...this.#held].reduce((sum, held) => sum + held[unit], 0) < left
    })
  }
}
