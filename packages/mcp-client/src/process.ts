import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { randomUUID, startTimer, tailOf, type Places } from '@dsh-keel/dsh-common'
import { spawnProcess, Watchdog, type SubprocessHandle } from '@dsh-keel/dsh-subprocess/process'
import { deserializeMessage, serializeMessage, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client'
import type { Config } from './config.ts'

/** All that a server gets of the host's environment, which holds keys. */
const INHERITED_VARIABLES = ['HOME', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'USER']
const MAX_MESSAGE_CHARS = 64 * 1024 * 1024
const STDERR_TAIL_CHARS = 400
// Counted from when the server's stdin is closed.
const TERMINATE_AFTER_MS = 200
// Counted from SIGTERM.
const KILL_AFTER_MS = 800

/**
 * The stdio transport, with the server in a process group of its own. The SDK's signals only the
 * process that it started, which leaves the real server behind `npx`, `uvx` or a shell running.
 */
export class ServerProcess implements Transport {
  onmessage?: Transport['onmessage']
  onclose?: () => void
  /** What may explain a failure: the end of the server's stderr, or why it was stopped. */
  lastOutput = ''
  readonly #config: Config
  readonly #places: Places
  #child: SubprocessHandle | undefined
  #ended: Promise<void> | undefined
  #stopping = false
  #partialLine = ''

  constructor(config: Config, places: Places) {
    this.#config = config
    this.#places = places
  }

  async start(): Promise<void> {
    const { command = '', args, env } = this.#config
    const cwd = resolve(this.#places.cwd, this.#config.cwd ?? '')
    const inherited = Object.fromEntries(INHERITED_VARIABLES.map((name) => [name, this.#places.env[name]]))
    // `spawn` would blame the command.
    if (!existsSync(cwd)) throw new Error(`its cwd ${cwd} does not exist`)
    const mark = `${randomUUID()}/`
    const child = spawnProcess(
      {
        argv: [command, ...(args ?? [])],
        cwd,
        env: { ...inherited, ...env },
        stdio: { stdin: 'pipe', stdout: 'pipe', stderr: 'pipe' },
        graceMs: KILL_AFTER_MS,
      },
      mark,
    )
    // Not every server ends with its input, and a host that is killed cannot stop it.
    const watchdog = new Watchdog(mark)
    if (child.pid > 0) watchdog.watch([child.pid])
    this.#child = child
    child.stdout?.setEncoding('utf8').on('data', (text: string) => this.#read(text))
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.lastOutput = tailOf(this.lastOutput + text, STDERR_TAIL_CHARS)
    })
    const cleanUp = async (): Promise<void> => {
      child.terminate()
      await child.waitForExit()
      watchdog.stop()
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy()
      this.onclose?.()
    }
    this.#ended = child.done.then(cleanUp, cleanUp)
    if (child.pid < 0) await child.done
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin?.write(serializeMessage(message))
  }

  /** Closes stdin, then signals the server's whole tree, and resolves once that has ended. */
  async close(): Promise<void> {
    const child = this.#child
    if (!child || this.#stopping) return this.#ended
    this.#stopping = true
    child.stdin?.end()
    const cancelTimer = startTimer(TERMINATE_AFTER_MS, child.terminate)
    await this.#ended
    cancelTimer()
  }

  #read(text: string): void {
    const lines = text.split('\n')
    lines[0] = this.#partialLine + lines[0]
    this.#partialLine = lines.pop()!
    for (const message of lines.flatMap(messageIn)) this.onmessage?.(message)
    if (this.#partialLine.length <= MAX_MESSAGE_CHARS) return
    this.#partialLine = ''
    this.lastOutput = `a message of more than ${MAX_MESSAGE_CHARS} characters`
    void this.close()
  }
}

/** Many servers also print banners and logs on stdout. */
function messageIn(line: string): JSONRPCMessage[] {
  try {
    return [deserializeMessage(line)]
  } catch {
    return []
  }
}
