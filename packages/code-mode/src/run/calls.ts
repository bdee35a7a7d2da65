import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-agent'
import { HarnessError, type JsonValue } from '@dsh-keel/dsh-common'
import { CallId } from '@dsh-keel/dsh-llm'
import type { InnerCallRef } from '@dsh-keel/dsh-session'
import type { ToolExecution, ToolResult, ToolRun } from '@dsh-keel/dsh-tools'

const MAX_OVERLAP = 10

/**
 * Takes the calls of one program through the tool pipeline, as the loop does with a model's. They are admitted, logged
 * and answered in the order in which they were made, so a replay sees the same order. Only safe bodies overlap.
 */
export class InnerCalls {
  /** The calls that were logged, and the messages of those that failed. */
  started = 0
  readonly failures: string[] = []
  readonly #ctx: Context
  readonly #outer: ToolExecution
  readonly #ended = new AbortController()
  /** Aborts when the program must stop. */
  readonly signal: AbortSignal
  /** Settles when the latest call has been dispatched. */
  #lastStart: Promise<unknown> = Promise.resolve()
  /** The latest calls, which may be running. These promises never reject. */
  readonly #running: Promise<unknown>[] = []

  constructor(ctx: Context, outer: ToolExecution) {
    this.#ctx = ctx
    this.#outer = outer
    this.signal = AbortSignal.any([outer.signal, this.#ended.signal])
  }

  /** Resolves to the tool's value, or rejects with its error. */
  async call(name: string, args: unknown): Promise<JsonValue> {
    const starting = this.#lastStart.then(() => this.#start(name, args))
    this.#lastStart = starting.catch(() => {})
    const result = await (await starting).result
    if (result.isError) throw new HarnessError(result.error.message, result.error.info?.code ?? 'TOOL_ERROR')
    return result.value
  }

  /** Drops the calls that have not started, cancels the others, and waits until they are logged. */
  async close(): Promise<void> {
    this.#ended.abort()
    await this.#lastStart
    await this.#waitUntilRunning(0)
  }

  async #start(name: string, args: unknown): Promise<{ result: Promise<ToolResult> }> {
    const { tools, sessions } = this.#ctx
    const { agent, callId: parentCallId, rootCallId, token: parent } = this.#outer
    const { signal } = this
    const overlaps = tools.executionMode({ name, arguments: args, agent }).kind === 'parallel'
    await this.#waitUntilRunning(overlaps ? MAX_OVERLAP - 1 : 0)
    signal.throwIfAborted()

    const subCallId = CallId(`${parentCallId}:code:${this.started + 1}`)
    const ref = { rootCallId, parentCallId, subCallId, name }
    agent?.session.append('tool/ptc-dispatch-start', { ...ref, arguments: args as JsonValue })
    this.started++
    const run = tools.begin({ callId: subCallId, name, arguments: args, agent, signal, parent, rootCallId })
    if ((await run.admit()) && agent) {
      // The intent must be on disk before the side effect, or a crash could hide that the call ran.
      await sessions.flush(agent.session).catch((error: unknown) => run.abandon(error))
    }
    const result = Promise.all([run.dispatch(), this.#running.at(-1)]).then(() => this.#settle(ref, run))
    this.#running.push(result.catch(() => {}))
    if (!overlaps) await this.#waitUntilRunning(0)
    return { result }
  }

  async #settle(ref: InnerCallRef, run: ToolRun): Promise<ToolResult> {
    const outer = this.#outer
    const result = await run.settle()
    const { content, isError, meta } = result
    outer.agent?.session.append('tool/ptc-dispatch', {
      ...ref,
      content,
      isError,
      meta,
      ...(result.isError ? { error: result.error.info } : { value: result.value }),
      owner: this.#ctx.tools.ownerOf(ref.name, outer.agent),
      trace: run.trace as unknown as JsonValue[],
    })
    for (const message of result.additionalContexts ?? []) outer.deferContext(message)
    if (result.isError) this.failures.push(`${ref.name}: ${result.error.message}`)
    else if (result.concludesTurn) outer.concludeTurn()
    return result
  }

  async #waitUntilRunning(count: number): Promise<void> {
    while (this.#running.length > count) await this.#running.shift()
  }
}
