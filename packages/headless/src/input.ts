import { fstatSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { decodeText, errorMessage, startTimer, untilAborted, usageError, type Places } from '@dsh-keel/dsh-common'
import { hasProducer } from './producer.ts'

const MAX_STDIN_BYTES = 64 * 1024 * 1024
const MAX_TASK_CHARS = 4_000_000
const DEFAULT_WAIT_SECONDS = 3

export interface TaskInput {
  /** Empty if there is none. */
  task: string
  /** Piped text that came with a task on the command line. */
  data?: string
  /** Set if the task starts while stdin is open and silent. It gives whatever has come since. */
  lateData?(): Promise<string | undefined>
}

/** `asked` means that the command line has a lone `-`. */
export async function readInput(
  task: string,
  asked: boolean,
  env: Places['env'],
  signal: AbortSignal,
): Promise<TaskInput> {
  const stdin = fstatSync(0)
  const waitMs = waitSeconds(env.DSH_STDIN_WAIT) * 1000
  if (task.trim() && asked) return { task, data: await new StdinReader(signal).text() }
  if (task.trim()) {
    // A terminal or /dev/null holds no input for the task.
    return stdin.isCharacterDevice() || stdin.isDirectory() || waitMs === 0
      ? { task }
      : { task, ...(await readUnasked(signal, waitMs)) }
  }
  const piped = asked || !process.stdin.isTTY ? await new StdinReader(signal).text() : ''
  if (piped.length > MAX_TASK_CHARS) {
    throw usageError(`The task is over ${MAX_TASK_CHARS} characters. Attach it as data: dsh "what to do" < file`)
  }
  return { task: piped.trim() }
}

export async function readSchema(path: string, cwd: string): Promise<object> {
  try {
    return JSON.parse(decodeText(await readFile(resolve(cwd, path)), path)) as object
  } catch (error) {
    throw usageError(`Cannot use --output-schema ${path}: ${errorMessage(error).split('\n')[0]}`)
  }
}

function waitSeconds(setting: string | undefined): number {
  const seconds = setting ? Number(setting) : DEFAULT_WAIT_SECONDS
  if (seconds >= 0) return seconds
  throw usageError(`DSH_STDIN_WAIT must be a number of seconds, not "${setting}".`)
}

/** Stdin is read from the moment that this is made, until it ends or `close` is called. */
class StdinReader {
  readonly #chunks: Buffer[] = []
  readonly #ended: Promise<void>
  readonly #signal: AbortSignal
  #bytes = 0

  constructor(signal: AbortSignal) {
    this.#signal = signal
    this.#ended = new Promise((done, fail) => {
      process.stdin.on('error', fail).on('end', done)
      process.stdin.on('data', (chunk: Buffer) => {
        this.#chunks.push(chunk)
        this.#bytes += chunk.length
        if (this.#bytes <= MAX_STDIN_BYTES) return
        fail(usageError('Stdin holds more than 64 MiB. Save it to a file and name that in the task.'))
        this.close()
      })
    })
    // `text` reports a failure, which may come before it is called.
    this.#ended.catch(() => {})
  }

  get hasData(): boolean {
    return this.#bytes > 0
  }

  endsWithin(waitMs: number): Promise<boolean> {
    return new Promise((answer) => {
      // On a busy machine the timer can come due before input that is already there has been read.
      const stop = startTimer(waitMs, () => void setImmediate(answer, false))
      const end = (): void => (stop(), answer(true))
      untilAborted(this.#ended, this.#signal).then(end, end)
    })
  }

  async text(): Promise<string> {
    await untilAborted(this.#ended, this.#signal).finally(() => this.close())
    return decodeText(Buffer.concat(this.#chunks), 'Stdin', (message) => process.stderr.write(`warning: ${message}\n`))
  }

  close(): void {
    process.stdin.destroy()
  }
}

/** The task starts without stdin if, after `waitMs`, nothing has come and no command is piping into it. */
async function readUnasked(signal: AbortSignal, waitMs: number): Promise<Omit<TaskInput, 'task'>> {
  const stdin = new StdinReader(signal)
  const awaitEnd = (): Promise<string> => {
    if (!process.stdin.readableEnded)
      process.stderr.write('dsh: Waiting for stdin to end. To leave it out, add < /dev/null.\n')
    return stdin.text()
  }
  if (await stdin.endsWithin(waitMs)) return { data: await stdin.text() }
  if (stdin.hasData || hasProducer()) return { data: await awaitEnd() }
  const fix = 'Add - to wait for it, or < /dev/null to skip this wait.'
  process.stderr.write(`dsh: Nothing came on stdin in ${waitMs / 1000} s, so the task starts without it. ${fix}\n`)
  return { lateData: async () => (stdin.hasData ? awaitEnd() : void stdin.close()) }
}
