// The terminal device: it is put in raw mode, and put back however the process ends.
import { StringDecoder } from 'node:string_decoder'
import { stripVTControlCharacters } from 'node:util'
import type { Output } from './screen.ts'

export interface DeviceListener {
  input(data: string): void
  /** Text that other code wrote to stdout or stderr. */
  foreignOutput(text: string): void
  /** The size changed, or the process came back to the foreground. */
  redraw(): void
  /** The last chance to write before the terminal is handed back. */
  leaving(): void
  hangUp(): void
}

export interface Device extends Output {
  open(listener: DeviceListener): void
  close(): void
  /** Stops the process as Ctrl-Z does in a shell. */
  suspend(): void
}

/** Bracketed paste, and reports of the window's focus. */
const ENTER_MODES = '\x1b[?1004h\x1b[?2004h'
const LEAVE_MODES = '\x1b[?1004l\x1b[?2004l\x1b[?25h'
/** Signals that end a process without an `exit` event. The host handles SIGINT, SIGTERM and SIGHUP. */
const FATAL_SIGNALS = ['SIGQUIT', 'SIGABRT', 'SIGALRM', 'SIGUSR2', 'SIGXCPU'] as const
/** Below this, nothing can be laid out. */
const MIN_COLUMNS = 16

/** The terminal of this process. */
export class ProcessTerminal implements Device {
  readonly colour: boolean
  readonly #write = process.stdout.write.bind(process.stdout)
  readonly #undo: (() => void)[] = []
  #listener: DeviceListener | undefined

  constructor(env: Readonly<Record<string, string | undefined>>) {
    this.colour = !env.NO_COLOR && env.FORCE_COLOR !== '0'
    // These listeners are never removed. If the terminal has gone, the writes that restore it fail after `close` returns.
    for (const stream of [process.stdin, process.stdout]) stream.on('error', () => this.#listener?.hangUp())
  }

  get columns(): number {
    return Math.max(MIN_COLUMNS, process.stdout.columns || 80)
  }

  get rows(): number {
    return process.stdout.rows || 24
  }

  write(bytes: string): void {
    this.#write(bytes)
  }

  open(listener: DeviceListener): void {
    const { stdin, stdout, stderr } = process
    const decoder = new StringDecoder()
    this.#listener = listener
    this.#on(stdin, 'data', (data: Buffer) => listener.input(decoder.write(data)))
    this.#on(stdin, 'end', listener.hangUp)
    this.#on(stdout, 'resize', listener.redraw)
    this.#on(process, 'exit', () => this.close())
    this.#on(process, 'SIGCONT', () => this.#resume())
    for (const signal of [...FATAL_SIGNALS, 'SIGTSTP'] as const) this.#on(process, signal, () => this.#raise(signal))
    for (const stream of [stdout, stderr]) if (stream.isTTY) this.#undo.push(divert(stream, listener.foreignOutput))
    stdin.setRawMode(true).resume()
    this.write(ENTER_MODES)
  }

  close(): void {
    const listener = this.#listener
    if (!listener) return
    this.#listener = undefined
    try {
      listener.leaving()
    } finally {
      for (const undo of this.#undo.splice(0)) undo()
      this.write(LEAVE_MODES)
      process.stdin.setRawMode(false).pause()
    }
  }

  suspend(): void {
    // As the terminal itself would, stop the whole job: under `npx`, the shell is waiting for our parent.
    this.#raise('SIGTSTP', 0)
  }

  /** Lets a signal take its default course on a restored terminal. Only a stop returns from it. */
  #raise(signal: NodeJS.Signals, pid: number = process.pid): void {
    const listener = this.#listener
    // A plugin that listens for the signal has given it another meaning.
    if (!listener || process.listenerCount(signal) > 1) return
    this.close()
    process.kill(pid, signal)
    this.open(listener)
    listener.redraw()
  }

  /** After SIGSTOP, which cannot be caught, the shell has reset the modes. */
  #resume(): void {
    process.stdin.setRawMode(false).setRawMode(true)
    this.write(ENTER_MODES)
  }

  #on<Args extends unknown[]>(emitter: NodeJS.EventEmitter, event: string, listener: (...args: Args) => void): void {
    const untyped = listener as (...args: unknown[]) => void
    emitter.on(event, untyped)
    this.#undo.push(() => emitter.off(event, untyped))
  }
}

/** Sends what is written to a stream to `receive` instead, until the returned function is called. */
function divert(stream: NodeJS.WriteStream, receive: (text: string) => void): () => void {
  const original = stream.write
  const decoder = new StringDecoder()
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    receive(stripVTControlCharacters(typeof chunk === 'string' ? chunk : decoder.write(Buffer.from(chunk))))
    const callback = rest.at(-1)
    if (typeof callback === 'function') process.nextTick(callback)
    return true
  }
  return () => void (stream.write = original)
}
