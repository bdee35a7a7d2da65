import { format, inspect } from 'node:util'
import type { Message } from '@deepseek-ai/cordis'
import { clip, errorMessage, printable } from '@dsh-keel/dsh-common'
import { describeProblem, type Problem } from '@dsh-keel/dsh-loader'

const MAX_LOG_CHARS = 10_000

/** Puts warnings, errors and plugins' log messages into words, with control codes spelt out. */
export class Reporter {
  /** Whether to show stack traces, and plugins' `info` and `debug` messages. */
  verbose = false
  /** The latest error that a plugin logged. */
  lastError: string | undefined
  readonly #write: (text: string) => void
  readonly #warned = new Set<string>()

  /** @param write Gets each message. By default they go to stderr. */
  constructor(write: (text: string) => void = (text) => process.stderr.write(`dsh: ${text}\n`)) {
    this.#write = write
  }

  say(text: string, cause?: unknown): void {
    this.#write(printable(this.verbose && cause instanceof Error ? `${text}\n${inspect(cause)}` : text))
  }

  warnOnce(text: string): void {
    if (this.#warned.has(text)) return
    this.#warned.add(text)
    this.say(text)
  }

  problem(problem: Problem): void {
    if (problem.severity === 'warning') this.warnOnce(`warning: ${describeProblem(problem)}`)
    else this.say(describeProblem(problem), problem.cause)
  }

  /** Shows a `ctx.logger` message. Warnings and errors always show, and the rest only if `verbose` is set. */
  log({ type, args }: Message, plugin: string): void {
    if (!this.verbose && type !== 'warn' && type !== 'error') return
    const text = format(...args.map((arg) => (arg instanceof Error && !this.verbose ? errorMessage(arg) : arg)))
    if (type === 'error') this.lastError = text
    this.say(`${type === 'warn' ? 'warning' : type}: ${plugin ? `[${plugin}] ` : ''}${clip(text, MAX_LOG_CHARS)}`)
  }
}
