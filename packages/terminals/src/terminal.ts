import { HarnessError, onAbort, sleep, tailOf, untilAborted } from '@dsh-keel/dsh-common'
import { Screen } from './screen.ts'
import { typeKeys } from './typed-line.ts'
import type {
  BackendTerminal,
  Config,
  SendRequest,
  SendResult,
  TerminalSignal,
  TerminalStatus,
  WaitReason,
} from './types.ts'

const POLL_MS = 40
/** A program counts as waiting once it is seen so this many times in a row, with nothing printed in between. */
const SIGHTINGS = 3

/** One pseudo-terminal: its program, its screen, and the wait for the program's next prompt. */
export class Terminal {
  readonly screen: Screen
  /** Rejects if the program could not be started. */
  readonly started: Promise<BackendTerminal>
  /** Resolves once the program has ended and all its output is on the screen. It never rejects. */
  readonly ended: Promise<void>
  status: TerminalStatus = { kind: 'running' }
  readonly #settings: Config
  readonly #askingMs: () => number
  readonly #closing = new AbortController()
  #handle: BackendTerminal | undefined
  #unfinishedLine = ''
  #hasNewOutput = false
  #lastOutputAt = 0
  #send: SendRequest | undefined

  /** @param askingMs How long the session has waited for a person's answers in all. */
  constructor(settings: Config, start: (signal: AbortSignal) => Promise<BackendTerminal>, askingMs: () => number) {
    this.#settings = settings
    this.#askingMs = askingMs
    this.screen = new Screen(settings.rows, settings.cols, (reply) => void this.#handle?.write(reply).catch(() => {}))
    this.started = start(this.#closing.signal).then((handle) => (this.#handle = handle))
    this.ended = this.#follow()
      .catch(() => ({ exitCode: null, signal: null }))
      .then((outcome) => void (this.status = { kind: 'exited', ...outcome }))
  }

  get isBusy(): boolean {
    return this.#send !== undefined
  }

  /** The text that a send would amount to, with what earlier sends left unfinished. */
  commandOf({ text, submit = true }: SendRequest): string {
    return typeKeys(this.#unfinishedLine, submit ? `${text}\n` : text).typed
  }

  async send(request: SendRequest): Promise<SendResult> {
    const { text, submit = true, signal } = request
    const keys = submit ? `${text}\n` : text
    signal?.throwIfAborted()
    this.#unfinishedLine = typeKeys(this.#unfinishedLine, keys).unfinished
    this.#send = request
    try {
      if (keys) await untilAborted(this.#handle!.write(this.screen.keysFor(keys)), signal)
      const waitReason = await this.#wait(request, keys !== '')
      const refusals = waitReason === 'session_exit' ? [...(this.#handle!.refusals?.() ?? [])] : []
      return { ...this.takeChanges(), waitReason, sessionStatus: this.status, ...(refusals.length > 0 && { refusals }) }
    } catch (error) {
      // Whoever cancels a call expects its command to stop, as with `bash`.
      if (keys && signal?.aborted) await this.signal('SIGINT').catch(() => {})
      throw error
    } finally {
      this.#send = undefined
    }
  }

  /** What is new on the screen since it was last given to the owner. */
  takeChanges(): Pick<SendResult, 'viewport' | 'truncated' | 'cursor'> {
    const changes = this.screen.takeChanges()
    this.#hasNewOutput = false
    if (changes.viewport.length <= this.#settings.maxViewportChars) return changes
    const end = tailOf(changes.viewport, this.#settings.maxViewportChars)
    return { ...changes, viewport: end.slice(end.indexOf('\n') + 1), truncated: true }
  }

  /** For `job_output`, which says by itself that there is nothing new. */
  takeUnread(): string {
    return this.#hasNewOutput && !this.isBusy ? this.takeChanges().viewport : ''
  }

  /** Resolves to the process group that got the signal. */
  async signal(name: TerminalSignal): Promise<number> {
    if (this.status.kind === 'exited') throw new HarnessError("The terminal's program has ended.", 'TERMINAL_EXITED')
    return (await this.started).signalForeground(name)
  }

  close(): Promise<void> {
    this.#closing.abort()
    return this.ended
  }

  async #follow(): Promise<{ exitCode: number | null; signal: string | null }> {
    const handle = await this.started
    onAbort(this.#closing.signal, () => void handle.terminate().catch(() => {}))
    // Waiting for the emulator slows a program that floods it, and so keeps memory bounded.
    for await (const chunk of handle.output as AsyncIterable<Uint8Array>) {
      const wasFullScreen = this.screen.isFullScreen
      await this.screen.write(chunk)
      this.#hasNewOutput = true
      this.#lastOutputAt = performance.now()
      if (!wasFullScreen && !this.screen.isFullScreen) this.#send?.onOutput?.(chunk)
    }
    const { exitCode, signal } = await handle.done
    return { exitCode, signal }
  }

  async #wait({ timeoutMs, signal }: SendRequest, hasTyped: boolean): Promise<WaitReason> {
    const { idleMs, maxTimeoutMs, timeoutMs: defaultTimeoutMs } = this.#settings
    const startedAt = performance.now()
    const askedBefore = this.#askingMs()
    let [activeAt, askedMs, sightings] = [startedAt, 0, 0]
    for (;;) {
      const lookedAt = performance.now()
      await sleep(lookedAt - startedAt > idleMs ? 5 * POLL_MS : POLL_MS, signal)
      const foreground = await untilAborted(this.#handle!.inspectForeground(), signal)
      if (this.status.kind === 'exited') return 'session_exit'
      const now = performance.now()
      // A program whose connection waits for a person's answer is not idle, and that time does not count.
      const isAsking = this.#askingMs() - askedBefore > askedMs
      askedMs = this.#askingMs() - askedBefore
      const isActive = isAsking || foreground?.busy || this.#lastOutputAt > lookedAt
      if (isActive) activeAt = now
      sightings = foreground?.inputWaiting && !isActive ? sightings + 1 : 0
      const isIdle = now - activeAt >= idleMs

      // A server may listen for keys all the while, so a send that only waits needs something to be printed.
      const mayBePrompt = this.#hasNewOutput || (isIdle && (hasTyped || timeoutMs === undefined))
      if (sightings >= SIGHTINGS && mayBePrompt) return 'stdin_read'
      if (isIdle && timeoutMs === undefined && !foreground?.inputWaiting) return 'inferred_idle'
      if (now - startedAt - askedMs >= Math.min(timeoutMs ?? defaultTimeoutMs, maxTimeoutMs)) return 'timeout'
    }
  }
}
