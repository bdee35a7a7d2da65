import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import {
  clip,
  Dispatcher,
  errorMessage,
  onAbort,
  randomUUID,
  startTimer,
  untilAborted,
  type Awaitable,
  type ListenerReport,
} from '@dsh-keel/dsh-common'
import type { Session } from '@dsh-keel/dsh-session'
import { coversCall, offersFor, type Offer } from './grants/offers.ts'
import type { GrantStore, LastingScope } from './grants/store.ts'
import { describeGrants } from './grants/wording.ts'
import { isSubagent, loggedCall, rootOf } from './sessions.ts'
import type { ApprovalChoice, ApprovalOutcome, ApprovalPolicy, ApprovalRequest, PendingApproval } from './types.ts'

export interface ApprovalConfig {
  /** For sessions whose log names none. By default, `ask`. */
  policy?: ApprovalPolicy
  /** How long a request waits for its answer. 0 is for ever. */
  timeoutMs: number
}

type ApprovalEvent = `approval/${'screen' | 'request' | 'prompt'}`
type Answer = ApprovalOutcome | undefined

export interface Decision {
  outcome: ApprovalOutcome
  by?: string | undefined
  note?: string | undefined
  /** For an answer that lasts: how long, and what it covers. */
  scope?: LastingScope
  covers?: string
}

/** The reasons that were given with the refusals of one step, by call id. */
interface StepNotes {
  stepSeq: number | undefined
  byCall: Map<string | undefined, string>
}

const ONCE: ApprovalChoice = Object.freeze({ id: 'once', label: 'Allow once' })
const OUTCOMES: readonly unknown[] = ['allowed-once', 'rejected', 'cancelled', 'unavailable']
const MAX_TEXT_CHARS = 10_000

/** Takes each request to whoever may decide it, and logs the question and the answer. */
export class ApprovalDecider {
  readonly #ctx: Context
  readonly #config: ApprovalConfig
  readonly #events: Dispatcher
  readonly #store: GrantStore
  readonly #notes = new WeakMap<Agent, StepNotes>()
  readonly #closed = new AbortController()

  constructor(ctx: Context, config: ApprovalConfig, store: GrantStore) {
    this.#store = store
    this.#ctx = ctx
    this.#config = config
    this.#events = new Dispatcher(ctx)
    ctx.effect(() => () => this.#closed.abort(), 'pending approvals')
  }

  effectivePolicy(session: Session): ApprovalPolicy {
    if (isSubagent(session)) return 'never'
    return session.latest('approval/policy')?.data.policy ?? this.#config.policy ?? 'ask'
  }

  async decide(request: ApprovalRequest): Promise<Decision> {
    const { agent, toolName, callId, grants } = request
    const { session } = agent
    const id = randomUUID()
    const reason = grants ? `allow ${describeGrants(grants)}` : request.reason
    session.append('approval/asked', { id, toolName, callId, reason: bounded(reason) })

    const decision = await this.#awaitAnswer(id, withArguments(request))
    const { outcome, by, note, scope, covers } = decision
    const notes = this.#notesOf(agent)
    if (note && outcome !== 'allowed-once') notes.set(callId, note)
    else notes.delete(callId)
    const lasting = scope === 'project' ? { projectScope: covers } : { sessionScope: covers }
    if (by) session.append('approval/answered', { id, by, note, ...lasting })
    session.append('approval/decided', { id, outcome })
    return decision
  }

  refusalNote(agent: Agent, callId: string): string | undefined {
    return this.#notesOf(agent).get(callId)
  }

  async #awaitAnswer(id: string, request: ApprovalRequest): Promise<Decision> {
    const { session } = request.agent
    if (request.signal?.aborted) return { outcome: 'cancelled' }
    // A subagent never asks a person. Rules and the reviewer may still approve its call,
    // unless the top-level session's approval policy is "never".
    if (this.effectivePolicy(rootOf(this.#ctx, session) ?? session) === 'never') {
      return { outcome: 'rejected', by: 'policy', note: 'the approval policy of this session is "never"' }
    }
    if (session.openTurn === undefined) return { outcome: 'unavailable' }

    const { timeoutMs } = this.#config
    const waiting = new AbortController()
    const stops = [request.signal, this.#closed.signal].map((signal) => onAbort(signal, () => waiting.abort()))
    const expired: Decision = { outcome: 'unavailable', by: 'timeout', note: `no answer came in ${timeoutMs} ms` }
    if (timeoutMs > 0) stops.push(startTimer(timeoutMs, () => waiting.abort(expired)))
    try {
      return await this.#consult(id, request, waiting.signal)
    } catch (error) {
      if (waiting.signal.aborted) return waiting.signal.reason === expired ? expired : { outcome: 'cancelled' }
      this.#ctx.logger.warn('Approval for %s could not be asked: %s', request.toolName, errorMessage(error))
      return { outcome: 'unavailable' }
    } finally {
      for (const stop of stops) stop()
      // A listener that lost a race with another may still be showing its prompt.
      waiting.abort()
    }
  }

  async #consult(id: string, request: ApprovalRequest, signal: AbortSignal): Promise<Decision> {
    const { agent, toolName, grants } = request
    const subject = this.#store.subjectOf(agent.session)
    const modeWhenAsked = agent.session.latest('sandbox/mode')
    const offers = offersFor(request, subject.workspaceRoot)
    const said: { by?: string; note?: string; offer?: Offer } = {}
    const allow = (choice: string): 'allowed-once' => {
      said.offer = offers.find((offer) => offer.id === choice)
      return 'allowed-once'
    }
    const pending: PendingApproval = Object.freeze({
      ...request,
      id,
      signal,
      title: `Allow ${grants ? describeGrants(grants) : toolName}?`,
      choices: [ONCE, ...offers.map((offer) => ({ id: offer.id, label: offer.label }))],
      sessionScope: offers.find((offer) => offer.id === 'session')?.covers,
      allow,
      allowForSession: () => allow('session'),
      refuse: (reason?: string) => {
        said.note = bounded(reason)?.trim() || undefined
        return 'rejected' as const
      },
    })
    const report = ({ plugin, action }: ListenerReport<unknown>): void => {
      if (action !== 'passed') said.by = plugin
    }
    const ask = (event: ApprovalEvent, otherwise: () => Awaitable<Answer>): Promise<Answer> =>
      untilAborted(this.#events.waterfall(agent, event, [pending], otherwise, { optional: true, report }), signal)
    const prompt = async (): Promise<Answer> => {
      // A listener may pass the request on after it has expired.
      signal.throwIfAborted()
      return (await ask('approval/prompt', () => 'unavailable')) ?? 'unavailable'
    }

    let answer = await ask('approval/screen', () => undefined)
    if (answer === undefined) {
      if (isSubagent(agent.session)) {
        return { outcome: 'rejected', by: 'policy', note: 'a subagent cannot ask a person, so report what you need' }
      }
      const earlier = this.#store
        .list(subject)
        .find(({ grant, active }) => active && !grants && coversCall(grant, request, subject.workspaceRoot))
      if (earlier) return { outcome: 'allowed-once', by: `${earlier.scope}-grant` }
      said.by = undefined
      answer = (await ask('approval/request', prompt)) ?? 'unavailable'
    }
    if (!OUTCOMES.includes(answer)) throw new TypeError(`plugin "${said.by}" must answer ${OUTCOMES.join(', ')}.`)
    if (answer !== 'allowed-once') return { outcome: answer as ApprovalOutcome, by: said.by, note: said.note }

    const { by, offer } = said
    // If the mode changed while the question was open, the answer was meant for the old mode and is not kept.
    if (!offer || agent.session.latest('sandbox/mode') !== modeWhenAsked) return { outcome: answer, by }
    let { scope } = offer
    for (const grant of offer.grants) scope = await this.#store.add(subject, grant, scope)
    return { outcome: answer, by, scope, covers: offer.covers }
  }

  #notesOf(agent: Agent): Map<string | undefined, string> {
    const stepSeq = agent.session.latest('step/start')?.seq
    const known = this.#notes.get(agent)
    // Call ids are unique only within a step.
    const notes = known && known.stepSeq === stepSeq ? known : { stepSeq, byCall: new Map() }
    this.#notes.set(agent, notes)
    return notes.byCall
  }
}

function withArguments(request: ApprovalRequest): ApprovalRequest {
  if (request.arguments !== undefined || request.callId === undefined) return request
  const call = loggedCall(request.agent.session, request.callId)
  return call?.name === request.toolName ? { ...request, arguments: call.args } : request
}

function bounded(text: unknown): string | undefined {
  return text === undefined || text === null ? undefined : clip(String(text), MAX_TEXT_CHARS)
}
