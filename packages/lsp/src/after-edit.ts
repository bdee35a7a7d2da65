import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { clip, count, errorMessage, HarnessError, onAbort, startTimer } from '@dsh-keel/dsh-common'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import type { PostToolDecision, ToolExecution, ToolResult } from '@dsh-keel/dsh-tools'
import { serviceOf, shownPath } from './shown.ts'
import type { FileChange } from './types.ts'

const MAX_PROBLEMS = 10
const MAX_MESSAGE_CHARS = 400

/** Tells the model of the errors that its edits introduce: with the result if they come in time, and otherwise later. */
export class EditChecker {
  readonly #ctx: Context
  readonly #waitMs: number
  readonly #warned = new Set<string>()
  /** How many checks have missed their deadline and are still running. Later edits would only wait behind them. */
  readonly #overdue = new WeakMap<object, number>()

  constructor(ctx: Context, waitMs: number) {
    this.#ctx = ctx
    this.#waitMs = waitMs
  }

  /** It never rejects, since the edit has been made whatever the server does. */
  async addErrors(
    exec: ToolExecution,
    change: FileChange,
    result: ToolResult,
    decision: PostToolDecision,
  ): Promise<PostToolDecision> {
    if (decision?.kind !== 'accept' || decision.value !== undefined) return decision
    const owner = exec.agent ?? this
    const report = this.#check(exec, change).catch((error: unknown) => this.#warn(error))
    const text = await within(this.#overdue.get(owner) ? 0 : this.#waitMs, exec.signal, report)
    if (text)
      return { ...decision, content: [...(decision.content ?? result.content), { type: 'text', text: `\n${text}` }] }
    if (text === '') return decision

    const addOverdue = (amount: number): void => void this.#overdue.set(owner, (this.#overdue.get(owner) ?? 0) + amount)
    addOverdue(1)
    report
      .finally(() => addOverdue(-1))
      .then((late) => late && tell(exec.agent as Agent | undefined, late))
      // The agent is on its way out, and has no next step to tell.
      .catch((error: unknown) => this.#ctx.logger.debug('%s', errorMessage(error)))
    return decision
  }

  /** Resolves to empty text if there is nothing to say. */
  async #check(exec: ToolExecution, change: FileChange): Promise<string> {
    const ctx = this.#ctx
    const problems = (await (await serviceOf(ctx))?.introduced(exec.agent as Agent | undefined, change)) ?? []
    if (problems.length === 0) return ''
    const lines = problems.slice(0, MAX_PROBLEMS).map(({ path, line, character, message }) => {
      return `${shownPath(ctx, exec, path)}:${line}:${character}: ${clip(message.replace(/\s+/g, ' '), MAX_MESSAGE_CHARS)}`
    })
    const more = problems.length > MAX_PROBLEMS ? [`[and ${problems.length - MAX_PROBLEMS} more]`] : []
    const heading = `[diagnostics: the change to ${shownPath(ctx, exec, change.path)} introduced ${count(problems.length, 'error')}]`
    return [heading, ...lines, ...more].join('\n')
  }

  /** The user hears once of a server that does not work. The model has no use for that. */
  #warn(error: unknown): '' {
    const code = error instanceof HarnessError ? error.code : ''
    const isNews = /^LSP_(?:SERVER_FAILED|TIMEOUT)$/.test(code) && !this.#warned.has(code)
    this.#warned.add(code)
    this.#ctx.logger[isNews ? 'warn' : 'debug']('An edit was not checked for errors. %s', errorMessage(error))
    return ''
  }
}

/** Resolves to nothing if the time runs out or the signal aborts first. */
async function within(waitMs: number, signal: AbortSignal, work: Promise<string>): Promise<string | undefined> {
  let stops: (() => void)[] = []
  const gaveUp = new Promise<undefined>((resolve) => {
    const giveUp = (): void => resolve(undefined)
    stops = [startTimer(waitMs, giveUp), onAbort(signal, giveUp)]
  })
  return Promise.race([work, gaveUp]).finally(() => stops.forEach((stop) => stop()))
}

function tell(agent: Agent | undefined, text: string): void {
  const summary = text.slice(1, text.indexOf(']\n'))
  agent?.inject(createTextMessage(text, { kind: 'plugin', plugin: 'tool-lsp', form: 'notice', summary }))
}
