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
import { covers, grantFor, type Grant } from './grants.ts'
import { isSubagent, loggedCall, rootOf } from './sessions.ts'
import type { ApprovalOutcome, ApprovalPolicy, ApprovalRequest, PendingApproval } from './types.ts'

export interface ApprovalConfig {
  /** For sessions whose log names none. By default, `ask`. */
  policy?: ApprovalPolicy
  /** How long a request waits for its answer. 0 is for ever. */
  timeoutMs: number
}

type ApprovalEvent = `approval/${'screen' | 'request' | 'prompt'}`
type Answer = ApprovalOutcome | undefined

interface Decision {
  outcome: ApprovalOutcome
  by?: string
  note?: string
  sessionScope?: string
}

interface AgentState {
  readonly grants: Grant[]
  /** What was said with the refusals of one step, by call id. */
  notes: { stepSeq: number | undefined; byCall: Map<string | undefined, string> }
}

const OUTCOMES: readonly unknown[] = ['allowed-once', 'rejected', 'cancelled', 'unavailable']
const MAX_TEXT_CHARS = 10_000

/** Takes each request to whoever may decide it, and logs the question and the answer. */
export class ApprovalDesk {
  readonly #ctx: Context
  readonly #config: ApprovalConfig
  readonly #events: Dispatcher
  readonly #states = new WeakMap<Agent, AgentState>()
  readonly #closed = new AbortController()

  constructor(ctx: Context, config: ApprovalConfig) {
    this.#ctx = ctx
    this.#config = config
    this.#events = new Dispatcher(ctx)
    ctx.effect(() => () => this.#closed.abort(), 'pending approvals')
  }

  effectivePolicy(session: Session): ApprovalPolicy {
    if (isSubagent(session)) return 'never'
    return session.latest('approval/policy')?.data.policy ?? this.#config.policy ?? 'ask'
  }

  async request(request: ApprovalRequest): Promise<ApprovalOutcome> {
    const { agent, toolName, callId } = request
    const { session } = agent
    const id = randomUUID()
    session.append('approval/asked', { id, toolName, callId, reason: bounded(request.reason) })

    const { outcome, by, note, sessionScope } = await this.#decide(id, withArguments(request))
    const notes = this.#stateOf(agent).notes.byCall
    if (note && outcome !== 'allowed-once') notes.set(callId, note)
    else notes.delete(callId)
    if (by) session.append('approval/answered', { id, by, note, sessionScope })
    session.append('approval/decided', { id, outcome })
    return outcome
  }

  refusalNote(agent: Agent, callId: string): string | undefined {
    return this.#stateOf(agent).notes.byCall.get(callId)
  }

  async #decide(id: string, request: ApprovalRequest): Promise<Decision> {
    const { session } = request.agent
    if (request.signal?.aborted) return { outcome: 'cancelled' }
    // A subagent's own policy keeps it from people. Its root's says whether anything else may answer.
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
    const { agent } = request
    const { grants } = this.#stateOf(agent)
    const grant = grantFor(request)
    const said: { by?: string; note?: string; remember?: boolean } = {}
    const pending: PendingApproval = Object.freeze({
      ...request,
      id,
      signal,
      sessionScope: grant?.scope,
      allowForSession: () => {
        said.remember = true
        return 'allowed-once' as const
      },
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
      if (grant && covers(grants, grant)) return { outcome: 'allowed-once', by: 'session-grant' }
      said.by = undefined
      answer = (await ask('approval/request', prompt)) ?? 'unavailable'
    }
    if (!OUTCOMES.includes(answer)) throw new TypeError(`plugin "${said.by}" must answer ${OUTCOMES.join(', ')}.`)
    if (answer !== 'allowed-once') return { outcome: answer as ApprovalOutcome, by: said.by, note: said.note }

    const kept = said.remember ? grant : undefined
    if (kept) grants.push(kept)
    return { outcome: answer, by: said.by, sessionScope: kept?.scope }
  }

  #stateOf(agent: Agent): AgentState {
    const stepSeq = agent.session.latest('step/start')?.seq
    const state: AgentState = this.#states.get(agent) ?? { grants: [], notes: { stepSeq, byCall: new Map() } }
    // Call ids are unique only within a step.
    if (state.notes.stepSeq !== stepSeq) state.notes = { stepSeq, byCall: new Map() }
    this.#states.set(agent, state)
    return state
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
