/** Runs writes one at a time, in order. One that fails does not stop the next. */
export class WriteQueue {
  readonly #closedError: () => Error
  readonly #release: () => void | Promise<void>
  #tail: Promise<unknown> = Promise.resolve()
  #closing: Promise<void> | undefined

  /** @param release Called once, after the last write. */
  constructor(closedError: () => Error, release: () => void | Promise<void>) {
    this.#closedError = closedError
    this.#release = release
  }

  assertOpen(): void {
    if (this.#closing) throw this.#closedError()
  }

  async add<T>(work: () => Promise<T>): Promise<T> {
    this.assertOpen()
    const result = this.#tail.then(work)
    this.#tail = result.catch(() => {})
    return result
  }

  /** Refuses new writes, and resolves once the queued ones are done. */
  close(): Promise<void> {
    return (this.#closing ??= this.#tail.then(this.#release))
  }
}
