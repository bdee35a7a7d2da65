// A pseudo-terminal is opened by a small relay program, so that it can be inside a sandbox which we are outside of.
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { PassThrough, type Readable, type Writable } from 'node:stream'
import { fileURLToPath } from 'node:url'
import { HarnessError, startTimer, tailOf } from '@dsh-keel/dsh-common'
import type { Foreground, SubprocessOutcome, TerminalHandle, TerminalSpec } from './types.ts'

/** The running relay. */
export interface Relay {
  readonly stdin: Writable
  readonly stdout: Readable
  readonly stderr: Readable
  readonly done: Promise<SubprocessOutcome>
  kill(): void
}

/** Starts the relay, wherever the terminal is to be. The terminal's program inherits its folder and environment. */
export type RelayStarter = (argv: string[], env: Record<string, string>) => Relay

/** One line of the relay's stdout. */
interface Message {
  readonly data?: string
  readonly exit?: SubprocessOutcome
  readonly id?: number
  readonly reply?: unknown
}

const MAX_COMPLAINT_CHARS = 1000
const MAX_MESSAGE_CHARS = 4 * 1024 * 1024
/** A relay that takes longer has been stopped or has hung, and is ended. */
const REPLY_TIMEOUT_MS = 30_000

/** @throws HarnessError `TERMINAL_START_FAILED` */
export async function openTerminal(
  { argv, rows, cols, env }: Pick<TerminalSpec, 'argv' | 'rows' | 'cols' | 'env'>,
  start: RelayStarter,
): Promise<TerminalHandle> {
  // The path is not on the command line, since the sandbox would take a named file under /tmp away from its library.
  const script = fileURLToPath(new URL('../assets/pty-relay.cjs', import.meta.url))
  const relay = start([process.execPath, '-e', 'require(process.env.DSH_PTY_RELAY)'], { DSH_PTY_RELAY: script })
  const output = new PassThrough()
  const waiting = new Map<number, (reply?: unknown) => void>()
  let [complaint, lastId, hasEnded] = ['', 0, false]
  let exit: SubprocessOutcome | undefined
  relay.stderr.setEncoding('utf8').on('data', (text) => (complaint = tailOf(complaint + text, MAX_COMPLAINT_CHARS)))

  const receive = async (): Promise<void> => {
    for await (const message of messagesOf(relay.stdout)) {
      if (message.id !== undefined) waiting.get(message.id)?.(message.reply)
      // What the program left in the background ends with it.
      if (message.exit) return void (exit = message.exit)
      if (message.data && !output.write(message.data)) await Promise.race([once(output, 'drain'), relay.done])
    }
  }
  const done = receive()
    .catch(() => {})
    .then(async () => {
      relay.kill()
      const outcome = await relay.done
      return exit ?? { exitCode: outcome.exitCode, signal: outcome.signal }
    })
    .finally(() => {
      hasEnded = true
      output.end()
      for (const answer of waiting.values()) answer()
    })
  const ended = done.catch(() => {})

  /** Resolves to nothing if the relay ends first. */
  const request = <Reply>(body: object): Promise<Reply | undefined> =>
    new Promise((resolve) => {
      if (hasEnded) return resolve(undefined)
      const id = ++lastId
      const cancelTimer = startTimer(REPLY_TIMEOUT_MS, () => relay.kill())
      waiting.set(id, (reply) => (cancelTimer(), waiting.delete(id), resolve(reply as Reply)))
      relay.stdin.write(`${JSON.stringify({ id, ...body })}\n`)
    })

  const library = createRequire(import.meta.url).resolve('@lydell/node-pty')
  const removed = Object.keys(env ?? {}).filter((name) => env?.[name] === undefined)
  const pid = await request<number>({ open: { library, argv, rows, cols, env, removed } })
  if (pid === undefined) {
    await done
    throw new HarnessError(`The terminal could not be opened. ${complaint.trim()}`, 'TERMINAL_START_FAILED')
  }
  return {
    pid,
    output,
    done,
    write: async (data) => void (await request({ write: data })),
    inspectForeground: () => request<Foreground>({ inspect: true }),
    async signalForeground(signal) {
      const group = await request<number>({ signal })
      if (group !== undefined) return group
      throw new HarnessError(`No program in the terminal could be sent ${signal}.`, 'NO_FOREGROUND')
    },
    async terminate() {
      // The relay hangs the terminal up when its input ends. An interactive shell ignores SIGTERM.
      relay.stdin.end()
      relay.kill()
      await ended
    },
  }
}

async function* messagesOf(stream: Readable): AsyncGenerator<Message> {
  let rest = ''
  for await (const chunk of stream.setEncoding('utf8')) {
    const lines = `${rest}${chunk}`.split('\n')
    rest = lines.pop()!
    for (const line of lines) yield JSON.parse(line) as Message
    if (rest.length > MAX_MESSAGE_CHARS) return
  }
}
