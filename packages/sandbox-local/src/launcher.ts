import type { Socket } from 'node:net'
import { constants } from 'node:os'
import { startTimer } from '@dsh-keel/dsh-common'
import type { SandboxProcess, SandboxProcessExit, SandboxSpawnRequest } from '@dsh-keel/dsh-sandbox'
import { HelperProcess } from './helper-process.ts'
import { encodeFields, newTag } from './launcher-script.ts'

interface Message {
  readonly tag: number
  readonly pid?: number
  /** Sent for a program with stdin, just before it runs. */
  readonly started?: true
  /** From the supervisor, which outlasts the launcher. */
  readonly ended?: true
  /** As `waitpid` gives it. */
  readonly status?: number
  /** The step at which a process gave up before it ran its program. */
  readonly failure?: 'fork' | 'streams' | 'stale' | 'cwd' | 'exec'
}

/** A process in the sandbox that waits for a request, or is running one. */
class Slot {
  readonly tag = newTag()
  /** Stdin, stdout and stderr, as they arrive. */
  readonly streams: Socket[] = []
  readonly ready = settleable<void>()
  readonly started = settleable<void>()
  readonly exit = settleable<SandboxProcessExit>()
  pid: number | undefined

  discard(): void {
    for (const stream of this.streams) stream.destroy()
  }
}

export interface LauncherOptions {
  /** Whether the launcher's process ids mean the same to us. */
  readonly sharesProcessList: boolean
  readonly timeoutMs: number
  /** A process in the sandbox has begun to listen on a socket. */
  onListen?(): void
}

/**
 * Our side of the process that starts commands from inside one sandbox. Results come on a channel that commands
 * never hold, and the launcher has no more rights than they have, apart from supervising their sockets.
 */
export class Launcher {
  readonly #helper: HelperProcess
  readonly #options: LauncherOptions
  readonly #slots = new Map<number, Slot>()
  #spare: Slot | undefined
  #retired = false

  constructor(argv: readonly string[], options: LauncherOptions) {
    this.#options = options
    this.#helper = new HelperProcess(argv, {
      onMessage: (message: Message, stream: Socket | undefined) => this.#receive(message, stream),
      onEnd: (complaint) => this.#end(complaint),
      onStdout: () => options.onListen?.(),
    })
    this.#spare = this.#addSlot()
  }

  /** False once it has died, or has found that a mount of its sandbox is gone. */
  get usable(): boolean {
    return !this.#retired
  }

  /** The tag of the process that only waits for the next request. */
  get spareTag(): number | undefined {
    return this.#spare?.tag
  }

  /** @param moreFields Fields to add to the request, given the command's tag. */
  async spawn(request: SandboxSpawnRequest, moreFields?: (tag: number) => object): Promise<SandboxProcess> {
    if (this.#retired) throw new Error('The launcher has ended.')
    const slot = this.#spare ?? this.#addSlot()
    this.#spare = undefined
    this.#holdOpen()
    if (slot.streams.length < 3) {
      const cancelTimer = startTimer(this.#options.timeoutMs, () => {
        this.retire()
        this.#drop(slot, 'The launcher does not answer.')
      })
      await slot.ready.promise.finally(cancelTimer)
    }
    const [stdin, stdout, stderr] = slot.streams as [Socket, Socket, Socket]
    const { argv, cwd, env, hasStdin } = request
    const variables = Buffer.from(Object.entries(env).reduce((text, [name, value]) => `${text}${name}=${value}\0`, ''))
    request.onTag?.(slot.tag)
    const more = moreFields?.(slot.tag)
    const next = this.#retired || this.#spare ? undefined : (this.#spare = this.#newSlot()).tag
    const fields = Buffer.from(encodeFields({ argv, cwd, path: env.PATH, stdin: hasStdin, next, ...more }))
    const lengths = Buffer.alloc(8)
    lengths.writeUInt32BE(fields.length)
    lengths.writeUInt32BE(variables.length, 4)
    stdin.write(Buffer.concat([lengths, fields, variables]))
    this.#holdOpen()
    // What is written to stdin could not be given to another attempt.
    if (hasStdin) await Promise.race([slot.started.promise, slot.exit.promise])
    const pid = this.#options.sharesProcessList ? slot.pid : undefined
    const catchUp = (): Promise<void> => this.#helper.catchUp()
    return { pid, tag: slot.tag, stdin, stdout, stderr, exited: slot.exit.promise, catchUp }
  }

  /** Takes no more commands. Those that are running go on, and still report how they end. */
  retire(): void {
    this.#retired = true
    if (this.#spare) this.#drop(this.#spare, 'The launcher was retired.')
    this.#helper.close()
  }

  #newSlot(): Slot {
    const slot = new Slot()
    this.#slots.set(slot.tag, slot)
    return slot
  }

  #addSlot(): Slot {
    const slot = this.#newSlot()
    this.#helper.send(String(slot.tag))
    return slot
  }

  #receive({ tag, pid, status, failure, started, ended }: Message, stream: Socket | undefined): void {
    if (ended) return this.#end('')
    const slot = this.#slots.get(tag)
    stream?.on('error', () => {}).unref()
    if (!slot) return void stream?.destroy()
    if (stream) {
      slot.pid = pid
      if (slot.streams.push(stream) === 3) slot.ready.resolve()
    } else if (started) {
      slot.started.resolve()
    } else if (status === undefined || slot === this.#spare || slot.streams.length < 3) {
      if (failure === 'stale') this.retire()
      this.#drop(slot, `The launcher could not start the program (${failure ?? 'it has no descriptors left'}).`)
    } else {
      this.#finish(slot, exitOf(status))
    }
  }

  #finish(slot: Slot, exit: SandboxProcessExit): void {
    slot.exit.resolve(exit)
    this.#slots.delete(slot.tag)
    this.#holdOpen()
  }

  /** Forgets a process that has not run its program and never will. */
  #drop(slot: Slot, reason: string): void {
    if (slot === this.#spare) this.#spare = undefined
    slot.discard()
    for (const { reject } of [slot.ready, slot.exit]) reject(new Error(reason))
    this.#slots.delete(slot.tag)
    this.#holdOpen()
  }

  /** A command can kill the launcher. Those that were running then count as killed, since nobody saw them end. */
  #end(complaint: string): void {
    this.retire()
    for (const slot of this.#slots.values()) {
      if (slot.streams.length < 3) this.#drop(slot, complaint || 'The launcher has ended.')
      else this.#finish(slot, { exitCode: null, signal: 'SIGKILL', lost: true })
    }
  }

  #holdOpen(): void {
    this.#helper.keepAlive(this.#slots.size > (this.#spare ? 1 : 0))
  }
}

function exitOf(status: number): SandboxProcessExit {
  const number = status & 0x7f
  if (number === 0) return { exitCode: status >> 8, signal: null }
  const signal = Object.entries(constants.signals).find(([, value]) => value === number)?.[0] as NodeJS.Signals
  return signal ? { exitCode: null, signal } : { exitCode: 128 + number, signal: null }
}

/** A promise with its two functions. Nobody need be waiting when it rejects. */
function settleable<T>(): { promise: Promise<T>; resolve(value: T): void; reject(error: Error): void } {
  let functions!: { resolve(value: T): void; reject(error: Error): void }
  const promise = new Promise<T>((resolve, reject) => (functions = { resolve, reject }))
  promise.catch(() => {})
  return { promise, ...functions }
}
