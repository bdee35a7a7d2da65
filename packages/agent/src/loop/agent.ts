import type { Context, Fiber } from '@deepseek-ai/cordis'
import { HarnessError, snapshotJson, untilAborted, withScope } from '@dsh-keel/dsh-common'
import type { UserMessage } from '@dsh-keel/dsh-llm'
import type { CancelCause, InboxTarget, LimitReached, Session, SessionId } from '@dsh-keel/dsh-session'
import type { Agent, AgentOptions, AgentStatus, ModelSelection } from '../types.ts'
import { asUserMessage, LoggedInbox } from './inbox.ts'
import { PromptLog } from './prompt-log.ts'
import { Requester } from './request.ts'
import type { LoopServices } from './services.ts'
import { Turn, type TurnParts } from './turn.ts'

/** A plugin that does nothing. Its fiber owns whatever is registered through `agent.ctx`. */
const SCOPE_PLUGIN = { name: 'agent', apply(): void {} }

/** The stock agent: it takes turns, one at a time, for as long as its inbox asks for them. */
export class LoopAgent implements Agent {
  readonly id: SessionId
  readonly session: Session
  readonly inbox: LoggedInbox
  readonly ctx: Context
  readonly fiber: Fiber
  options: Readonly<AgentOptions>
  status: AgentStatus = 'idle'

  readonly #parts: TurnParts
  #turn: Turn | undefined
  #maintenance: AbortController | undefined
  /** Set while turns or maintenance run. */
  #driving: Promise<void> | undefined
  /** Messages may wait in the inbox without asking for a turn: injected ones, and those kept by a cancel. */
  #woken = false
  readonly #steering = new WeakSet<UserMessage>()
  #stopped = false

  constructor(loopCtx: Context, services: LoopServices, session: Session, options: AgentOptions) {
    this.id = session.id
    this.session = session
    this.options = snapshotJson(options)
    this.inbox = new LoggedInbox(session, (what, message) =>
      services.events.emit(this, `agent/inbox/${what}`, { agent: this, message }),
    )
    this.fiber = withScope(loopCtx, this).plugin(SCOPE_PLUGIN)
    this.ctx = this.fiber.ctx
    const promptLog = new PromptLog(this, services)
    this.#parts = { agent: this, inbox: this.inbox, services, promptLog, requester: new Requester(services, promptLog) }
  }

  send(given: UserMessage, target: InboxTarget, wake: boolean): void {
    if (this.#stopped && !this.#turn) {
      throw new HarnessError(`Agent ${this.id} has been disposed. Resume its session first.`, 'AGENT_DISPOSED')
    }
    const message = snapshotJson(asUserMessage(given))
    if (wake) this.#steering.add(message)
    this.inbox.append(target, message)
    if (wake) this.#wake()
  }

  followup(message: UserMessage): void {
    this.send(message, 'next-turn', true)
  }

  steer(message: UserMessage): void {
    this.send(message, 'next-step', true)
  }

  inject(message: UserMessage): void {
    this.send(message, 'next-step', false)
  }

  cancel(
    cause: CancelCause | LimitReached = { kind: 'user' },
    { keepInbox = false }: { keepInbox?: boolean } = {},
  ): void {
    this.#woken = false
    this.#maintenance?.abort(cause)
    this.#turn?.cancel(loggableCause(cause), keepInbox)
    if (!keepInbox) this.inbox.clear()
  }

  async whenIdle(): Promise<void> {
    while (this.#driving) await this.#driving
  }

  runMaintenance<T>(work: (signal: AbortSignal) => T | Promise<T>): Promise<T> {
    if (this.#driving || this.#stopped) {
      throw new HarnessError(`Agent ${this.id} is not idle. Await agent.whenIdle() first.`, 'AGENT_BUSY')
    }
    const { signal } = (this.#maintenance = new AbortController())
    const result = Promise.resolve().then(() => work(signal))
    const resume = (): void => {
      this.#maintenance = this.#driving = undefined
      if (this.#wantsTurn()) this.#wake()
    }
    // After a cancel the agent takes turns again at once, even if the maintenance work ignores its signal.
    this.#driving = untilAborted(result, signal).then(resume, resume)
    return this.#driving.then(() => result)
  }

  selectModel({ provider, model, reasoningEffort }: ModelSelection): void {
    this.options = snapshotJson({ ...this.options, provider, model, reasoningEffort })
  }

  /** Cancels the turn and takes no more. Queued messages stay in the log, so a resumed session still has them. */
  async stop(): Promise<void> {
    this.cancel({ kind: 'disposed' }, { keepInbox: true })
    this.#stopped = true
    await this.whenIdle()
  }

  #wake(): void {
    this.#woken = true
    if (this.#driving) return
    // Starting in a microtask lets messages that are sent together enter the same step.
    this.#driving = Promise.resolve().then(() => this.#parts.services.agents.withInitiator(this, () => this.#drive()))
    this.#setStatus('running')
  }

  async #drive(): Promise<void> {
    try {
      while (this.#wantsTurn()) {
        this.#turn = new Turn(this.#parts)
        await this.#turn.run()
      }
    } finally {
      this.#turn = this.#driving = undefined
      this.#woken = false
      this.#setStatus('idle')
    }
  }

  #wantsTurn(): boolean {
    if (this.#stopped || !this.#woken) return false
    return this.inbox.nextTurn.length > 0 || this.inbox.nextStep.some((message) => this.#steering.has(message))
  }

  #setStatus(status: AgentStatus): void {
    this.status = status
    this.#parts.services.events.emit(this, 'agent/status', { agent: this, status })
  }
}

/** Closing the turn must not fail because a plugin cancelled it with an error or a string. */
function loggableCause(cause: CancelCause | LimitReached): CancelCause | LimitReached {
  try {
    if (typeof cause.kind === 'string') return snapshotJson(cause)
  } catch {
    // A cause that is not plain JSON is logged as text instead.
  }
  return { kind: 'hook', reason: String(cause) }
}
