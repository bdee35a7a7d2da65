import { writeSync } from 'node:fs'
import { errorCode } from '@dsh-keel/dsh-common'

/** This much fits in any pipe, so writing it cannot block for a reader that is slow. */
const MAX_DIRECT_BYTES = 4096

/**
 * Stdout or stderr. Node makes the stream at its first use, which takes 5% of a short run,
 * so until somebody asks for it a short answer goes straight to the descriptor.
 */
export class StandardStream {
  readonly #name: 'stdout' | 'stderr'
  readonly #onError: (error: unknown) => void
  /** The stream's own `write`, whatever is later put in its place. */
  #write: NodeJS.WriteStream['write'] | undefined
  #directBytes = 0

  constructor(name: 'stdout' | 'stderr', onError: (error: unknown) => void) {
    this.#name = name
    this.#onError = onError
    const original = Object.getOwnPropertyDescriptor(process, name)!
    const get = (): NodeJS.WriteStream => {
      Object.defineProperty(process, name, original)
      const stream = process[name].on('error', onError)
      this.#write = stream.write.bind(stream)
      return stream
    }
    Object.defineProperty(process, name, { ...original, get })
  }

  write(text: string): void {
    let bytes = Buffer.from(text)
    if (!this.#write && (this.#directBytes += bytes.length) <= MAX_DIRECT_BYTES) {
      try {
        bytes = bytes.subarray(writeSync(this.#name === 'stdout' ? 1 : 2, bytes))
        if (bytes.length === 0) return
      } catch (error) {
        if (errorCode(error) !== 'EAGAIN') return this.#onError(error)
      }
    }
    // Reading the property makes the stream.
    if (process[this.#name]) this.#write?.(bytes)
  }

  /** A write's callback runs after all earlier writes are out, and a failed write's event a tick later. */
  flush(): Promise<void> {
    return new Promise((done) => (this.#write ? this.#write('', () => setImmediate(done)) : done()))
  }
}
