import { errorCode, errorMessage } from '@dsh-keel/dsh-common'
import { Reporter } from '@dsh-keel/dsh-host'
import { BootError } from '@dsh-keel/dsh-loader'

/** The process's two streams: the answer on stdout, and everything else on stderr with control codes spelt out. */
export class Output extends Reporter {
  /** The real standard output, even after `reserveStdout`. */
  readonly stdout: { write(data: string | Uint8Array): unknown }
  /** Whether stdout is a stream of JSON events, which a failure must end with an `error` event. */
  emitsEvents = false
  /** Each stream's own `write`, whatever is later put in its place. */
  readonly #writers = [process.stdout, process.stderr].map((stream) => stream.write.bind(stream))

  /** @param onBroken Called when stdout can take no more, with the exit code that fits. */
  constructor(onBroken: (exitCode: number) => void) {
    super()
    process.stderr.on('error', () => {})
    process.stdout.on('error', (error) => {
      // A reader that has seen enough, such as `head`, is not worth a message.
      if (errorCode(error) === 'EPIPE') return onBroken(141)
      this.warnOnce(`Could not write the output: ${errorMessage(error)}`)
      onBroken(1)
    })
    this.stdout = { write: (data) => this.#writers[0]!(data) }
  }

  /** Sends whatever plugins print to stderr, so that stdout holds only what goes through `this.stdout`. */
  reserveStdout(): void {
    process.stdout.write = (...args: unknown[]) => Reflect.apply(process.stderr.write, process.stderr, args)
  }

  /** A write's callback runs after all earlier writes are out, and a failed write's event a tick later. */
  async flush(): Promise<void> {
    await Promise.all(this.#writers.map((write) => new Promise((done) => write('', () => setImmediate(done)))))
  }

  /** Reports what ended a command. */
  failure(error: unknown): void {
    if (this.emitsEvents)
      this.stdout.write(`${JSON.stringify({ type: 'error', code: errorCode(error), message: errorMessage(error) })}\n`)
    if (!(error instanceof BootError)) return this.say(errorMessage(error), error)
    for (const problem of error.problems) this.problem(problem)
    if (error.problems.some((problem) => problem.avoidable)) {
      this.say('To start without the third-party plugins of the profile and the home, add --safe.')
    }
  }
}
