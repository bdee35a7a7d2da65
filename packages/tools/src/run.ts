import { deepFreeze, errorMessage, HarnessError, isRecord, snapshotJson, type Dispatcher } from '@dsh-keel/dsh-common'
import type { UserMessage } from '@dsh-keel/dsh-llm'
import { findRefusal, runGuards, type Approver } from './admission.ts'
import { boundResult } from './bound.ts'
import { coerceArguments } from './coerce.ts'
import { withDeadline, withGrace } from './deadline.ts'
import { ToolAbortedError, ToolArgsError, ToolNotFoundError, ToolTimeoutError } from './errors.ts'
import { describeValue } from './json-schema.ts'
import type { ToolRegistry } from './registry.ts'
import { blockedResult, checkedContent, checkedResult, errorResult, successResult } from './results.ts'
import { Trace } from './trace.ts'
import type {
  PostToolDecision,
  ToolDefinition,
  ToolExecution,
  ToolExecutionInput,
  ToolResult,
  TraceEntry,
} from './types.ts'

export interface Pipeline {
  readonly registry: ToolRegistry
  readonly events: Dispatcher
  readonly defaultTimeoutMs: number
  readonly maxResultChars: number
  approver(): Approver | undefined
}

/**
 * One call, in three phases that must run in order. They are apart so that a scheduler can save its
 * intent between the first two, and overlap only the second. None of them rejects.
 */
export interface ToolRun {
  /** `tools/pre-execute`, approval and guards. Resolves to whether the call may run. */
  admit(): Promise<boolean>
  /**
   * In place of the three phases: the checks of `admit`, for work that another tool does and that amounts to this call.
   * Nothing is run. Without `mayAsk`, a call that needs approval is refused.
   * @throws HarnessError with the message and code of the refusal.
   */
  requireAllowed(options?: { mayAsk?: boolean }): Promise<void>
  /** `tools/execute` and the body. It does nothing unless the call was admitted. */
  dispatch(): Promise<void>
  /** `tools/post-execute`, `finalizeContent`, the size limit and `tools/result`. */
  settle(): Promise<ToolResult>
  /** Fails the call before it is dispatched. */
  abandon(error: unknown): void
  readonly trace: readonly TraceEntry[]
}

const accept = (): PostToolDecision => ({ kind: 'accept' })

export class CallRun implements ToolRun {
  readonly #pipeline: Pipeline
  readonly #exec: ToolExecution
  readonly #callerSignal: AbortSignal
  readonly #trace = new Trace()
  readonly #contexts: UserMessage[] = []
  /** The arguments that the guards last passed. */
  #judged: unknown
  #result: ToolResult | undefined
  #admitted = false
  #bodyStarted = false
  #concludesTurn = false
  /** The pipeline itself failed, so there is nothing for `tools/post-execute` to judge. */
  #broken = false

  constructor(pipeline: Pipeline, input: ToolExecutionInput) {
    this.#pipeline = pipeline
    this.#callerSignal = input.signal ?? new AbortController().signal
    let args: unknown
    try {
      const sent = snapshotJson(input.arguments === undefined ? {} : input.arguments)
      args = snapshotJson(
        coerceArguments(pipeline.registry.get(input.name, input.agent)?.value.schema.parameters, sent),
      )
    } catch (error) {
      this.abandon(new ToolArgsError([errorMessage(error)]))
    }
    const fixed = Object.freeze({
      callId: input.callId,
      name: input.name,
      agent: input.agent,
      parent: input.parent,
      rootCallId: input.rootCallId ?? input.callId,
      token: Symbol(input.name),
      deferContext: (message: UserMessage) => void this.#contexts.push(snapshotJson(message)),
      concludeTurn: () => void (this.#concludesTurn = true),
    })
    const open = { signal: this.#callerSignal, arguments: args }
    const exec = Object.defineProperties(open, Object.getOwnPropertyDescriptors(fixed))
    this.#exec = exec as ToolExecution
  }

  get trace(): readonly TraceEntry[] {
    return this.#trace.entries
  }

  abandon(error: unknown): void {
    this.#result = errorResult(error)
    this.#admitted = false
    this.#broken = true
  }

  admit(): Promise<boolean> {
    return this.#admit(this.#pipeline)
  }

  async requireAllowed({ mayAsk = true }: { mayAsk?: boolean } = {}): Promise<void> {
    Object.defineProperty(this.#exec, 'isCheck', { value: true })
    await this.#admit(mayAsk ? this.#pipeline : { ...this.#pipeline, approver: () => undefined })
    this.#admitted = false
    if (!this.#result?.isError) return
    const { message, info } = this.#result.error
    throw new HarnessError(message, info?.code ?? 'TOOL_DENIED')
  }

  async #admit(pipeline: Pipeline): Promise<boolean> {
    if (this.#result) return false
    await this.#phase(async () => {
      this.#callerSignal.throwIfAborted()
      const exec = this.#exec
      const prepared = this.#tool()?.definition.prepareArguments?.(exec.arguments, exec)
      if (prepared) exec.arguments = snapshotJson(await withGrace(Promise.resolve(prepared), this.#callerSignal))
      const refusal = await withGrace(findRefusal(pipeline, exec, this.#trace), this.#callerSignal)
      this.#callerSignal.throwIfAborted()
      this.#result = refusal
      this.#admitted = !refusal
      this.#judged = exec.arguments
    })
    return this.#admitted
  }

  async dispatch(): Promise<void> {
    if (!this.#admitted) return
    this.#admitted = false
    await this.#phase(async () => {
      const exec = this.#exec
      let fromBody: ToolResult | undefined
      const body = async (): Promise<ToolResult> => (fromBody = await this.#runBody().catch(errorResult))
      const report = this.#trace.listeners('execute')
      const wrapped = this.#pipeline.events.waterfall(exec.agent, 'tools/execute', [exec], body, { report })
      const result = await withGrace(wrapped, this.#callerSignal)
      this.#result = fromBody && result === fromBody ? result : this.#adopt(result, fromBody)
    })
  }

  /** Takes over a result that a listener made. Where it gave a new value and no new content, the tool renders it. */
  #adopt(result: ToolResult, fromBody: ToolResult | undefined): ToolResult {
    const tool = this.#tool()
    if (!tool || result?.isError !== false || result.value === undefined) return checkedResult(result)
    const isStale =
      fromBody?.isError === false && result.content === fromBody.content && result.value !== fromBody.value
    const isBare = !result.content?.length && result.value !== null
    if (!isStale && !isBare) return checkedResult(result)
    return checkedResult({ ...result, ...successResult(tool.definition, this.#exec.arguments, result.value) })
  }

  async settle(): Promise<ToolResult> {
    const exec = this.#exec
    if (!this.#result) this.abandon(new ToolAbortedError(false))
    if (!this.#broken) await this.#phase(() => this.#review(this.#result!))
    await this.#phase(async () => this.#finalize(this.#result!))

    const sessionId = (exec.agent as { id?: string } | undefined)?.id ?? 'no-session'
    const bounded = await boundResult(this.#result!, this.#pipeline.maxResultChars, sessionId)
    const result: ToolResult = deepFreeze({
      ...bounded,
      ...(this.#contexts.length > 0 && { additionalContexts: [...this.#contexts] }),
      ...(this.#concludesTurn && !bounded.isError && { concludesTurn: true as const }),
    })
    this.#pipeline.events.emit(exec.agent, 'tools/result', exec, result)
    return result
  }

  async #phase(work: () => Promise<void>): Promise<void> {
    try {
      await work()
    } catch (error) {
      this.abandon(this.#callerSignal.aborted ? new ToolAbortedError(this.#bodyStarted) : error)
    }
  }

  #tool(): { definition: ToolDefinition; plugin: string } | undefined {
    const tool = this.#pipeline.registry.get(this.#exec.name, this.#exec.agent)
    return tool && { definition: tool.value.definition, plugin: tool.plugin }
  }

  async #runBody(): Promise<ToolResult> {
    const exec = this.#exec
    const signals = [...new Set([this.#callerSignal, exec.signal])]
    if (signals.some((signal) => signal.aborted)) throw new ToolAbortedError(this.#bodyStarted)
    const tool = this.#tool()
    if (!tool) {
      const known = this.#pipeline.registry.schemas(exec.agent).map(({ name }) => name)
      throw new ToolNotFoundError(exec.name, known)
    }
    if (exec.arguments !== this.#judged) {
      // A wrapper replaced them, and what the guards saw must be what runs.
      exec.arguments = snapshotJson(exec.arguments)
      const refusal = runGuards(this.#pipeline, exec, this.#trace)
      if (refusal) return refusal
      this.#judged = exec.arguments
    }
    if (!isRecord(exec.arguments)) throw new ToolArgsError([whyNotAnObject(exec.arguments)])

    const { definition } = tool
    const timeoutMs = definition.timeoutMs ?? this.#pipeline.defaultTimeoutMs
    const deadline = {
      timeoutMs,
      timeoutError: () => new ToolTimeoutError(exec.name, timeoutMs),
      cancelError: () => new ToolAbortedError(true),
    }
    const outerSignal = exec.signal
    const done = this.#trace.start('body', tool.plugin)
    try {
      const value = await withDeadline(signals, deadline, (signal) => {
        this.#bodyStarted = true
        exec.signal = signal
        return definition.execute(exec.arguments, exec)
      })
      const result = successResult(definition, exec.arguments, value)
      done('ran')
      return result
    } catch (error) {
      done('threw', errorMessage(error))
      throw error
    } finally {
      // A body that outlives its deadline must go on seeing an aborted signal.
      if (!exec.signal.aborted) exec.signal = outerSignal
    }
  }

  async #review(result: ToolResult): Promise<void> {
    const exec = this.#exec
    const report = this.#trace.listeners('post-execute')
    const pending = this.#pipeline.events.waterfall(exec.agent, 'tools/post-execute', [exec, result], accept, {
      report,
    })
    const decision = await withGrace(pending, this.#callerSignal)
    this.#result = this.#apply(decision, result)
    if (decision.kind === 'block') this.#contexts.length = 0
    else this.#contexts.unshift(...(result.additionalContexts ?? []))
    this.#contexts.push(...snapshotJson(decision.additionalContexts ?? []))
  }

  #apply(decision: PostToolDecision, result: ToolResult): ToolResult {
    if (decision?.kind === 'block') return blockedResult(decision.feedback)
    // Upstream takes any other kind for `accept`. Only `allow`, the word of `tools/pre-execute`, is as clear a yes.
    if (!['accept', 'allow'].includes(decision?.kind)) {
      const message = `A tools/post-execute listener returned ${describeValue(decision)} whose kind is not accept or block.`
      throw new HarnessError(message, 'INVALID_DECISION')
    }
    if (decision.value !== undefined) {
      const tool = this.#tool()
      if (!tool || result.isError || decision.content) {
        const message =
          'A tools/post-execute listener can replace the value only of a success, and not with its content.'
        throw new HarnessError(message, 'INVALID_DECISION')
      }
      return successResult(tool.definition, this.#exec.arguments, decision.value)
    }
    if (decision.content === undefined) return result
    return { ...result, content: checkedContent(decision.content, 'The content from a tools/post-execute listener') }
  }

  #finalize(result: ToolResult): void {
    const tool = this.#tool()
    if (!tool?.definition.finalizeContent) return
    const done = this.#trace.start('finalize', tool.plugin)
    const content = tool.definition.finalizeContent(this.#exec, deepFreeze(result))
    done(content === undefined ? 'passed' : 'changed')
    if (content !== undefined)
      this.#result = { ...result, content: checkedContent(content, 'The result of finalizeContent') }
  }
}

/** The loop passes arguments that do not parse on as their text. */
function whyNotAnObject(args: unknown): string {
  try {
    if (typeof args === 'string') JSON.parse(args)
  } catch (error) {
    return `the arguments are not valid JSON (${errorMessage(error)}); send one complete JSON object`
  }
  return `the arguments must be a JSON object, not ${describeValue(args)}`
}
