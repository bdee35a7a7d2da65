import { fstatSync, readdirSync, readlinkSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { decodeText, errorMessage, onAbort, startTimer, usageError, type Places } from '@dsh-keel/dsh-common'

const MAX_STDIN_BYTES = 64 * 1024 * 1024
const MAX_TASK_CHARS = 4_000_000
const DEFAULT_WAIT_SECONDS = 3

export interface TaskInput {
  /** Empty if there is none. */
  task: string
  /** Piped text that came with a task on the command line. */
  data?: string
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
  if (task.trim() && asked) return { task, data: await readStdin(signal) }
  if (task.trim()) {
    // A terminal or /dev/null holds no input for the task.
    return stdin.isCharacterDevice() || stdin.isDirectory() || waitMs === 0
      ? { task }
      : { task, data: await readStdin(signal, waitMs) }
  }
  const piped = asked || !process.stdin.isTTY ? await readStdin(signal) : ''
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

/** Reads stdin to its end. With `waitMs`, it gives up if by then nothing has come and no command is piping into it. */
function readStdin(signal: AbortSignal, waitMs?: number): Promise<string> {
  const { stdin } = process
  const chunks: Buffer[] = []
  const stops: (() => void)[] = []
  let bytes = 0
  return new Promise<void>((done, fail) => {
    const checkOnWriter = (): void => {
      if (bytes > 0 || hasProducer())
        return void process.stderr.write('dsh: Waiting for stdin to end. To leave it out, add < /dev/null.\n')
      const fix = 'Add - to wait for it, or < /dev/null to skip this wait.'
      process.stderr.write(`dsh: Nothing came on stdin in ${waitMs! / 1000} s, so the task runs without it. ${fix}\n`)
      done()
    }
    stops.push(onAbort(signal, () => fail(signal.reason)))
    // On a busy machine the timer can come due before input that is already there has been read.
    if (waitMs) stops.push(startTimer(waitMs, () => void setImmediate(() => stdin.destroyed || checkOnWriter())))
    stdin.on('error', fail).on('end', done)
    stdin.on('data', (chunk: Buffer) => {
      chunks.push(chunk)
      bytes += chunk.length
      if (bytes > MAX_STDIN_BYTES)
        fail(usageError('Stdin holds more than 64 MiB. Save it to a file and name that in the task.'))
    })
  })
    .finally(() => {
      for (const stop of stops) stop()
      stdin.destroy()
    })
    .then(() => decodeText(Buffer.concat(chunks), 'Stdin', (message) => process.stderr.write(`warning: ${message}\n`)))
}

/**
 * Whether our stdin is some command's output, as in `make | tail | dsh`, which may be silent for minutes. A program
 * that started us and only forgot to close the pipe holds it under another number. Only Linux can tell the two apart.
 */
function hasProducer(): boolean {
  const fileOf = (pid: string, fd: number): string | undefined => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`)
    } catch {
      return undefined
    }
  }
  const pipe = fileOf('self', 0)
  return (
    pipe?.startsWith('pipe:') === true &&
    readdirSync('/proc').some((pid) => /^\d+$/.test(pid) && fileOf(pid, 1) === pipe)
  )
}
