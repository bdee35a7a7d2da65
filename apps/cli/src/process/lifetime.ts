import { errorMessage, HarnessError, settlesWithin } from '@dsh-keel/dsh-common'
import type { HostOwner } from '@dsh-keel/dsh-host'
import { throwSite } from '@dsh-keel/dsh-loader'
import { Output } from './output.ts'

const SIGNAL_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 }

/** How long plugins get to clean up. Someone is waiting after a signal. */
const CLEANUP_MS = 15_000
const SIGNAL_CLEANUP_MS = 3500
const SIGNAL_EXIT_MS = 5000
/** How long work that plugins started and did not await may go on once they have unloaded. */
const LEFTOVER_MS = 2000
/** A signal that comes again sooner than this is an echo, not a second key press. */
const REPEAT_MS = 200

export const STALLED =
  'The work is unfinished, but nothing is left to wait for: a plugin awaits a promise that will never settle.'

/** Owns the end of the process: every way out cleans up first, flushes the output and has a truthful exit code. */
export class Lifetime implements HostOwner {
  readonly reporter: Output = new Output((code) => this.#fail(code))
  readonly stdout: Output['stdout'] = this.reporter.stdout
  /** Called before a successful exit. */
  onSuccess: (() => void) | undefined
  /** What to say if the process runs out of work now, or `undefined` if that would be a proper end. */
  unfinished: () => string | undefined = () => STALLED
  /** Whether code has run that may have left a write or a debounce timer behind. */
  mayHaveLeftovers: () => boolean = () => false
  readonly #stopping = new AbortController()
  readonly #cleanups = new Set<(timeoutMs: number) => Promise<void>>()
  readonly #stallListeners = new Set<() => void>()
  #code: number | undefined
  #signalled = false
  #canForce = false
  #leaving = false

  constructor() {
    for (const [signal, code] of Object.entries(SIGNAL_CODES)) process.on(signal, () => this.#onSignal(code))
    process.on('unhandledRejection', (reason) =>
      this.#reportStray('A promise was rejected and nothing handled it', reason),
    )
    process.on('uncaughtException', (error) =>
      this.#reportStray('An exception was thrown and nothing caught it', error),
    )
    process.on('beforeExit', () => this.#onIdle())
    process.on('exit', (code) => {
      if (this.#leaving || code !== 0 || this.#code === 0 || !this.unfinished()) return
      this.reporter.say('A plugin called process.exit before the work was finished. Plugins should use ctx.appExit.')
      process.exitCode = this.#code ?? 1
    })
  }

  /** Aborts when the process begins to shut down. */
  get signal(): AbortSignal {
    return this.#stopping.signal
  }

  /** Runs `cleanup` before the exit, unless the returned function is called first. */
  defer(cleanup: (timeoutMs: number) => Promise<void>): () => void {
    this.#cleanups.add(cleanup)
    return () => void this.#cleanups.delete(cleanup)
  }

  /** While `listener` is set, it decides what happens when nothing is left that could wake the process. */
  onStall(listener: () => void): () => void {
    this.#stallListeners.add(listener)
    return () => void this.#stallListeners.delete(listener)
  }

  /** The first call decides the code. */
  exit(code: number): void {
    if (this.#code !== undefined) return
    this.#code = code
    this.#stopping.abort(new DOMException('dsh is shutting down.', 'AbortError'))
    void this.#shutDown()
  }

  /** Reports a failure and exits 1. */
  abort(error: unknown): void {
    this.reporter.failure(error)
    this.exit(1)
  }

  async #shutDown(): Promise<void> {
    // Lets the caller finish, which may be a plugin in the middle of its `apply`.
    await new Promise(setImmediate)
    const timeoutMs = this.#signalled ? SIGNAL_CLEANUP_MS : CLEANUP_MS
    for (const cleanup of [...this.#cleanups].reverse()) {
      await settlesWithin(
        cleanup(timeoutMs).catch((error) => this.reporter.say(errorMessage(error), error)),
        2 * timeoutMs,
      )
    }
    if (!this.#signalled && this.mayHaveLeftovers()) await this.#drain()
    await this.reporter.flush()
    if (this.#code === 0) this.onSuccess?.()
    this.#leave()
  }

  /** Upstream exits when its event loop is empty, and plugins rely on that. The timer does not keep the loop alive. */
  #drain(): Promise<void> {
    return new Promise((resolve) => {
      setTimeout(resolve, LEFTOVER_MS).unref()
      this.onStall(resolve)
    })
  }

  #leave(): never {
    this.#leaving = true
    try {
      process.exit(this.#code)
    } catch (error) {
      // A plugin's `exit` listener threw. Node does not call the listeners a second time.
      this.#reportStray('An exception was thrown as the process ended', error)
      process.exit(this.#code)
    }
  }

  /** Unlike `exit`, this overrules a success that is still cleaning up. */
  #fail(code: number): void {
    if (this.#code === 0) this.#code = code
    this.exit(code)
  }

  #onSignal(code: number): void {
    // A second Ctrl-C skips the clean-up. A parent such as npx may pass the first one on again.
    if (this.#signalled) return code === SIGNAL_CODES.SIGINT && this.#canForce ? this.#leave() : undefined
    this.#signalled = true
    this.exit(code)
    this.#code = code
    setTimeout(() => (this.#canForce = true), REPEAT_MS)
    setTimeout(() => this.#leave(), SIGNAL_EXIT_MS)
  }

  #onIdle(): void {
    if (this.#stallListeners.size > 0) {
      for (const listener of this.#stallListeners) listener()
      // Node asks again only if the loop has had more to do.
      setImmediate(() => {})
      return
    }
    const reason = this.unfinished()
    if (reason) this.abort(new HarnessError(reason, 'UNFINISHED'))
    else this.exit(Number(process.exitCode ?? 0))
  }

  #reportStray(what: string, error: unknown): void {
    const place = throwSite(error)
    this.reporter.say(`error: ${what}${place ? ` (${place})` : ''}: ${errorMessage(error)}`, error)
  }
}
