import type { Socket } from 'node:net'
import { startChild, type ChildProcess } from '@dsh-keel/dsh-subprocess/process'

const MAX_COMPLAINT_CHARS = 2000

export interface HelperEvents {
  /** A message, with the socket or server that it carried. */
  onMessage(message: never, handle: never): void
  /** The process has gone, or could not start. */
  onEnd(complaint: string): void
  onStdout?(): void
}

/** A running launcher script. It reads lines from us, and answers on Node's channel, which can carry descriptors. */
export class HelperProcess {
  readonly #child: ChildProcess
  #messagesRead = 0

  constructor(argv: readonly string[], events: HelperEvents) {
    const child = startChild(argv, { cwd: '/', env: {}, detached: true, stdio: ['pipe', 'pipe', 'pipe', 'ipc'] })
    this.#child = child
    let complaint = ''
    child.stderr?.on('data', (chunk) => (complaint = `${complaint}${chunk}`.slice(0, MAX_COMPLAINT_CHARS)))
    child.stdout?.on('data', () => events.onStdout?.())
    for (const stream of child.stdio.slice(0, 3)) (stream as Socket | null)?.on('error', () => {}).unref()
    child.on('message', (message, handle) => {
      this.#messagesRead++
      events.onMessage(message as never, handle as never)
    })
    child.on('error', (error) => events.onEnd(error.message))
    // Messages that came just before the end are still on their way to us.
    child.on('disconnect', () => setImmediate(() => events.onEnd(complaint.trim())))
    child.unref()
    this.keepAlive(false)
  }

  send(line: string): void {
    this.#child.stdin?.write(`${line}\n`)
  }

  /** Resolves once no message is waiting. Node reads only one with a descriptor in each turn of its event loop. */
  async catchUp(): Promise<void> {
    let before: number
    do {
      before = this.#messagesRead
      await new Promise(setImmediate)
    } while (this.#messagesRead !== before)
  }

  /** Whether this process must go on running for the sake of an answer. */
  keepAlive(isWaiting: boolean): void {
    this.#child.channel?.[isWaiting ? 'ref' : 'unref']()
  }

  /** Ends its input. It exits once its work is done. */
  close(): void {
    this.#child.stdin?.end()
  }
}
