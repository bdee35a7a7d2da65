import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, untilAborted } from '@dsh-keel/dsh-common'
import type { Grant, GrantDecision, GrantKind, GrantRequest, Grants, GrantSubject } from '@dsh-keel/dsh-sandbox'
import type { ApprovalDecider, Decision } from '../decider.ts'
import type { GrantStore, LastingScope } from './store.ts'
import { describeGrants, remedyFor } from './wording.ts'

/** The questions of one session, which are asked one at a time. */
interface Queue {
  last: Promise<unknown>
  /** The time that answered questions took. */
  waitedMs: number
  /** When the open question was asked. */
  askedAt?: number | undefined
}

/** `ctx.keelGrants` */
export class GrantService implements Grants {
  readonly #ctx: Context
  readonly #store: GrantStore
  readonly #decider: ApprovalDecider
  readonly #queues = new Map<string | undefined, Queue>()

  constructor(ctx: Context, store: GrantStore, decider: ApprovalDecider) {
    this.#ctx = ctx
    this.#store = store
    this.#decider = decider
    ctx.on('session/disposed', ({ id }) => void this.#queues.delete(id))
  }

  values(subject: GrantSubject, kind: GrantKind): string[] {
    const held = this.#store.list(subject).filter(({ grant, active }) => active && grant.kind === kind && !grant.access)
    return [...new Set(held.map(({ grant }) => grant.value))]
  }

  async add(subject: GrantSubject, grant: Grant, scope: LastingScope): Promise<void> {
    await this.#store.add(subject, grant, scope)
  }

  waitedMs({ sessionId }: GrantSubject): number {
    const { waitedMs = 0, askedAt } = this.#queues.get(sessionId) ?? {}
    return waitedMs + (askedAt === undefined ? 0 : performance.now() - askedAt)
  }

  async ask(request: GrantRequest): Promise<GrantDecision> {
    const { subject, grants, signal } = request
    try {
      if (this.#missing(request).length === 0) return { allowed: true, scope: 'session' }
      const queue = this.#queues.get(subject.sessionId) ?? { last: Promise.resolve(), waitedMs: 0 }
      this.#queues.set(subject.sessionId, queue)
      const decision = queue.last.then(() => this.#askNow(request, queue))
      queue.last = decision.catch(() => {})
      return await untilAborted(decision, signal)
    } catch (error) {
      return refusal(grants, { outcome: 'cancelled', note: signal?.aborted ? undefined : errorMessage(error) })
    }
  }

  async #askNow(request: GrantRequest, queue: Queue): Promise<GrantDecision> {
    const { subject, call, reason, signal } = request
    signal?.throwIfAborted()
    // The answer to an earlier question may have settled this one.
    const grants = this.#missing(request)
    if (grants.length === 0) return { allowed: true, scope: 'session' }
    const agent = subject.sessionId === undefined ? undefined : this.#ctx.get('agents')?.get(subject.sessionId)
    if (!agent) return refusal(grants, { outcome: 'unavailable' })

    const askedAt = (queue.askedAt = performance.now())
    try {
      const escalation = escalationOf(grants)
      const decision = await this.#decider.decide({
        toolName: 'bash',
        ...call,
        agent,
        reason,
        escalation,
        grants,
        signal,
      })
      return decision.outcome === 'allowed-once'
        ? { allowed: true, scope: decision.scope ?? 'once' }
        : refusal(grants, decision)
    } finally {
      queue.waitedMs += performance.now() - askedAt
      queue.askedAt = undefined
    }
  }

  #missing({ subject, grants }: GrantRequest): Grant[] {
    return grants.filter(({ kind, value }) => !this.values(subject, kind).includes(value))
  }
}

/** The name by which a rule's `escalate` grants the request. A rule that opens the whole network also opens one host. */
function escalationOf(grants: readonly Grant[]): string {
  const names = grants.map(({ kind }) => (kind === 'host' || kind === 'registry' || kind === 'port' ? 'network' : kind))
  return [...new Set(names)].join(' and ')
}

function refusal(grants: readonly Grant[], { outcome, by, note }: Decision): GrantDecision {
  const what = describeGrants(grants)
  const unattended = outcome === 'unavailable' || by === 'policy'
  const why = note ? `: ${note.replace(/\.$/, '')}.` : '.'
  const message = unattended
    ? `Nobody could be asked to allow ${what}${why} ${remedyFor(grants)}`.trim()
    : `The request to allow ${what} was ${outcome}${why}`
  return { allowed: false, message, unattended }
}
