import { HarnessError, untilAborted } from '@dsh-keel/dsh-common'
import { failureOf, type UserMessage } from '@dsh-keel/dsh-llm'
import type { CancelCause, LimitReached, TurnEndReason } from '@dsh-keel/dsh-session'
import type { PromptAssembly } from '@dsh-keel/dsh-system-prompt'
import type { Agent, PreStepDecision, StepPayload } from '../types.ts'
import { asUserMessage, type LoggedInbox } from './inbox.ts'
import type { PromptLog } from './prompt-log.ts'
import type { Requester } from './request.ts'
import type { LoopServices } from './services.ts'
import { runToolCalls } from './tool-calls.ts'

export interface TurnParts {
  readonly agent: Agent
  readonly inbox: LoggedInbox
  readonly services: LoopServices
  readonly promptLog: PromptLog
  readonly requester: Requester
}

/** One turn: steps until the model has nothing more to do, a cancel, or a failure. */
export class Turn {
  readonly #parts: TurnParts
  readonly #turn: number
  readonly #controller = new AbortController()
  #step = 0
  #cancelled: { cause: CancelCause | LimitReached; keepInbox: boolean } | undefined

  constructor(parts: TurnParts) {
    this.#parts = parts
    this.#turn = (parts.agent.session.latest('turn/start')?.data.turn ?? 0) + 1
  }

  cancel(cause: CancelCause | LimitReached, keepInbox: boolean): void {
    this.#cancelled ??= { cause, keepInbox }
    this.#controller.abort(cause)
  }

  /** Always closes the turn in the log and flushes it. It never rejects. */
  async run(): Promise<void> {
    const { agent, services } = this.#parts
    const turn = this.#turn
    const report = (error: unknown): void =>
      services.events.emit(agent, 'agent/error', { agent, turn, step: this.#step, error })

    agent.session.append('turn/start', { turn })
    let reason: TurnEndReason
    try {
      reason = await this.#runSteps()
    } catch (error) {
      const cause = this.#cancelled?.cause
      if (!cause) report(error)
      reason = !cause
        ? { kind: 'error', error: failureOf(error) }
        : cause.kind === 'limit'
          ? cause
          : { kind: 'aborted', reason: cause }
    }
    agent.session.append('turn/end', { turn, reason })
    await services.sessions.flush(agent.session).catch(report)
  }

  async #runSteps(): Promise<TurnEndReason> {
    const { agent, inbox, services } = this.#parts
    const { signal } = this.#controller
    const turn = this.#turn
    for (;;) {
      signal.throwIfAborted()
      const payload = { agent, turn, step: this.#step + 1, signal }
      const entry = await this.#prepare(payload)
      if (!entry) return { kind: 'blocked' }
      if (this.#step === 0 && entry.messages.length === 0) return { kind: 'completed' }

      this.#step++
      const ending = await this.#runStep(payload, entry.assembly, entry.messages)
      signal.throwIfAborted()
      if (ending && inbox.nextStep.length === 0) {
        await untilAborted(services.events.serial(agent, 'agent/turn-stopping', { agent, turn, signal }), signal)
        if (inbox.nextStep.length === 0) return ending
      }
      // A scripted model and instant tools never wait for I/O, and would keep signals and timers from firing.
      await new Promise(setImmediate)
    }
  }

  /** Claims the step's input and lets listeners see it. Undefined means that they rejected the step. */
  async #prepare(payload: StepPayload): Promise<{ assembly: PromptAssembly; messages: UserMessage[] } | undefined> {
    const { agent, inbox, services, promptLog } = this.#parts
    const { events, systemPrompt } = services
    const { turn, signal } = payload
    const claimed = inbox.claim(this.#step === 0)
    for (const message of claimed) events.emit(agent, 'agent/inbox/claimed', { agent, message, turn })

    try {
      const assembly = await untilAborted(systemPrompt.assemble({ agent, signal }), signal)
      const offer = { ...payload, messages: [...claimed] }
      const enter = (): PreStepDecision => {
        const context = promptLog.contextMessage(assembly)
        return { kind: 'enter', messages: context ? [...offer.messages, context] : offer.messages }
      }
      const decision = await untilAborted(events.waterfall(agent, 'agent/pre-step', [offer], enter), signal)
      signal.throwIfAborted()
      if (decision?.kind === 'reject') return undefined
      if (decision?.kind === 'enter' && Array.isArray(decision.messages)) {
        return { assembly, messages: decision.messages.map(asUserMessage) }
      }
      const message =
        "An agent/pre-step listener must return next(), { kind: 'enter', messages } or { kind: 'reject' }."
      throw new HarnessError(message, 'INVALID_DECISION')
    } catch (error) {
      if (this.#cancelled?.keepInbox) inbox.restore(claimed)
      throw error
    }
  }

  /** Returns how the turn would end, or undefined if the model has results to read. */
  async #runStep(
    payload: StepPayload,
    assembly: PromptAssembly,
    messages: UserMessage[],
  ): Promise<TurnEndReason | undefined> {
    const { agent, services, promptLog, requester } = this.#parts
    const at = { turn: payload.turn, step: payload.step }
    agent.session.append('step/start', at)
    try {
      promptLog.logSystem(at, assembly)
      for (const message of messages) agent.session.append('user/message', message, { surfaceOp: 'append' })

      const { calls, truncated } = await requester.request(payload, assembly)
      if (calls.length === 0) return { kind: truncated ? 'max-tokens' : 'completed' }

      const results = await runToolCalls(services, payload, calls)
      for (const message of results.flatMap((result) => result.additionalContexts ?? [])) agent.inject(message)
      return results.some((result) => !result.isError && result.concludesTurn) ? { kind: 'completed' } : undefined
    } finally {
      agent.session.append('step/end', at)
    }
  }
}
