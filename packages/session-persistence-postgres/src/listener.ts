import pg from 'pg'

/** The payload of a notification is the key of the session that grew or was deleted. */
export const CHANNEL = 'dsh_events'

const RECONNECT_MS = 500

/** One `LISTEN` connection for the process, which is open while anybody follows a session. */
export class Listener {
  readonly #config: pg.ClientConfig
  readonly #subscribers = new Set<{ key: string; wake(): void }>()
  #client: pg.Client | undefined

  constructor(config: pg.ClientConfig) {
    this.#config = config
  }

  /** Calls `wake` whenever the session may have changed. Returns a function that ends this. */
  subscribe(key: string, wake: () => void): () => void {
    const subscriber = { key, wake }
    this.#subscribers.add(subscriber)
    this.#connect()
    return () => {
      this.#subscribers.delete(subscriber)
      if (this.#subscribers.size === 0) this.#disconnect()
    }
  }

  #connect(): void {
    if (this.#client || this.#subscribers.size === 0) return
    const client = (this.#client = new pg.Client(this.#config))
    const reconnect = (): void => {
      if (this.#client !== client) return
      this.#disconnect()
      setTimeout(() => this.#connect(), RECONNECT_MS).unref()
    }
    client.on('error', reconnect).on('notification', ({ payload }) => {
      for (const { key, wake } of this.#subscribers) if (key === payload) wake()
    })
    client
      .connect()
      .then(() => client.query(`LISTEN ${CHANNEL}`))
      // Whatever was announced while nobody listened has been missed.
      .then(() => this.#subscribers.forEach(({ wake }) => wake()), reconnect)
  }

  #disconnect(): void {
    this.#client?.end().catch(() => {})
    this.#client = undefined
  }
}
