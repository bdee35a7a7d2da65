import { errorCode, errorMessage } from '@dsh-keel/dsh-common'
import { Reporter } from '@dsh-keel/dsh-host'
import { BootError } from '@dsh-keel/dsh-loader'
import { StandardStream } from './standard-stream.ts'

/** The process's two streams: the answer on stdout, and everything else on stderr with control codes spelt out. */
export class Output extends Reporter {
  /** The real standard output, even after `reserveStdout`. */
  readonly stdout: { write(text: string): unknown }
  /** Whether stdout is a stream of JSON events, which a failure must end with an `error` event. */
  emitsEvents = false
  readonly #streams: readonly StandardStream[]

  /** @param onBroken Called when stdout can take no more, with the exit code that fits. */
  constructor(onBroken: (exitCode: number) => void) {
    super()
    const stdout = new StandardStream('stdout', (error) => {
      // A reader that has seen enough, such as `head`, is not worth a message.
      if (errorCode(error) === 'EPIPE') return onBroken(141)
      this.warnOnce(`Could not write the output: ${errorMessage(error)}`)
      onBroken(1)
    })
    this.stdout = { write: (text) => stdout.write(text) }
    this.#streams = [stdout, new StandardStream('stderr', () => {})]
  }

  /** Sends whatever plugins print to stderr, so that stdout holds only what goes through `this.stdout`. */
  reserveStdout(): void {
    process.stdout.write = (...args: unknown[]) => Reflect.apply(process.stderr.write, process.stderr, args)
  }

  async flush(): Promise<void> {
    await Promise.all(this.#streams.map((stream) => stream.flush()))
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
