// The one account of what a session spent. It is an entry of its own, so that a headless run loads nothing else here.
import type { TokenUsage } from '@dsh-keel/dsh-llm'
import { paidRequestOf } from '@dsh-keel/dsh-session/usage'

export interface Spend {
  /** The tokens that providers reported. If `unreported` is set, more were used. */
  usage: Required<TokenUsage>
  /** Dollars. It is absent unless the price and the size of every request are known. */
  cost?: number
  /** Dollars for the requests whose price and size are known. Unless `cost` is set, more was spent. */
  knownCost?: number
  /** How many requests had no price. */
  unpriced?: number
  /** How many requests came with no token counts, such as one that was cancelled. */
  unreported?: number
}

/** One row of the account: the agent's own replies, compaction, reviews, one subagent, or another plugin's requests. */
export interface SpendPart extends Spend {
  kind: 'agent' | 'compaction' | 'review' | 'subagent' | 'plugin'
  /** A subagent's task, or the type of a plugin's event. */
  name?: string
  /** The session of a subagent. */
  sessionId?: string
}

export interface TotalSpend extends Spend {
  parts: SpendPart[]
}

type Reported<Each extends Spend> = Omit<Each, 'usage' | 'parts'> & {
  /** Like `cost`, it is absent unless it is complete, so that a program cannot take a partial sum for the total. */
  usage?: Spend['usage']
  /** In place of `usage`, the tokens that providers did report. */
  knownUsage?: Spend['usage']
}

/** An account as other programs get it. */
export type SpendReport = Reported<TotalSpend> & { parts: Reported<SpendPart>[] }

/** Dollars for one request, as from `ctx.keelBudget.costOf`, or undefined if its model has no price. */
export type CostOf = (provider: string, model: string, usage: TokenUsage) => number | undefined

interface AccountedEvent {
  type: string
  data?: unknown
  surfaceOp?: unknown
}

/** The fields that are read from events, each from the types that have it. */
interface EventFields {
  inherited?: true
  provider?: string
  model?: string
  sessionId?: string
  task?: string
  name?: string
  callId?: string
  error?: unknown
  message?: { source?: { callId?: string } }
}

const KINDS: Record<string, SpendPart['kind']> = {
  assistant: 'agent',
  compaction: 'compaction',
  'auto-review': 'review',
  subagent: 'subagent',
}

/** Adds up the requests of a log. A fork starts from nothing, since its parent paid for what it inherited. */
export class SpendAccount {
  readonly total: TotalSpend
  readonly #costOf: CostOf | undefined
  readonly #parts = new Map<string, SpendPart>()
  #lastModel: EventFields = {}
  /** The calls of this turn that start a subagent, and whether the log says what any subagent spent in it. */
  #turn = { delegations: new Set<unknown>(), hasDelegated: false, hasReport: false }

  /** @param total The object to keep up to date. */
  constructor(costOf?: CostOf, total: TotalSpend = { usage: noUsage(), parts: [] }) {
    this.#costOf = costOf
    this.total = total
  }

  /** Counts the event's request, if it has one, in the total and in each of `others`. */
  apply(event: AccountedEvent, ...others: (Spend | undefined)[]): void {
    const { type } = event
    const fields = (event.data ?? {}) as EventFields
    if (type === 'session/end-seed' && fields.inherited) return this.#reset()
    if (type === 'request/context') this.#lastModel = fields
    this.#checkSubagents(type, fields)
    const request = paidRequestOf(event)
    if (!request) return

    const { provider = '', model = '' } = request.model === undefined ? this.#lastModel : request
    const cost = request.usage && this.#costOf?.(provider, model, request.usage)
    for (const spend of [this.total, this.#partOf(type, fields), ...others]) if (spend) add(spend, request.usage, cost)
  }

  /** Older logs do not say what their subagents spent, which makes the total unknown rather than smaller. */
  #checkSubagents(type: string, { name, callId, message, error }: EventFields): void {
    const turn = this.#turn
    if (type === 'tool/call' && (name === 'subagent' || name === 'subagent_fork')) turn.delegations.add(callId)
    if (type === 'tool/result' && turn.delegations.delete(message?.source?.callId) && !error) turn.hasDelegated = true
    if (type === 'subagent/spent') turn.hasReport = true
    if (type !== 'turn/end') return
    if (turn.hasDelegated && !turn.hasReport) {
      for (const spend of [this.total, this.#partOf('subagent/spent', {})]) add(spend, undefined, undefined)
    }
    turn.hasDelegated = turn.hasReport = false
  }

  #partOf(type: string, { sessionId, task }: EventFields): SpendPart {
    const area = type.split('/')[0]!
    const kind = Object.hasOwn(KINDS, area) ? KINDS[area]! : 'plugin'
    const identity = kind === 'subagent' ? { name: task, sessionId } : kind === 'plugin' ? { name: type } : {}
    const key = `${kind} ${identity.sessionId ?? identity.name}`
    if (!this.#parts.has(key)) {
      this.#parts.set(key, { kind, ...identity, usage: noUsage() })
      this.total.parts.push(this.#parts.get(key)!)
    }
    return this.#parts.get(key)!
  }

  #reset(): void {
    this.#turn.hasDelegated = false
    this.#parts.clear()
    Object.assign(this.total, {
      usage: noUsage(),
      parts: [],
      cost: undefined,
      knownCost: undefined,
      unpriced: undefined,
      unreported: undefined,
    })
  }
}

function add(spend: Spend, usage: TokenUsage | undefined, cost: number | undefined): void {
  if (!usage) spend.unreported = (spend.unreported ?? 0) + 1
  else if (cost === undefined) spend.unpriced = (spend.unpriced ?? 0) + 1
  for (const key of Object.keys(spend.usage) as (keyof TokenUsage)[]) spend.usage[key] += Number(usage?.[key]) || 0
  if (cost !== undefined) spend.knownCost = (spend.knownCost ?? 0) + cost
  spend.cost = spend.unreported || spend.unpriced ? undefined : spend.knownCost
}

export function reportSpend({ parts, ...total }: TotalSpend): SpendReport {
  return { ...labelUsage(total), parts: parts.map(labelUsage) }
}

/** Calls `usage` `knownUsage` if a request reported none. */
export function labelUsage<Each extends Spend>({ usage, ...rest }: Each): Reported<Each> {
  return { [rest.unreported ? 'knownUsage' : 'usage']: usage, ...rest } as unknown as Reported<Each>
}

export function noUsage(): Required<TokenUsage> {
  return { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, reasoningTokens: 0 }
}

/** All the tokens that were sent, cached or not. */
export function promptTokens({ inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 }: TokenUsage): number {
  return inputTokens + cacheReadTokens + cacheWriteTokens
}

/** The share of the sent tokens that the provider's cache served, from 0 to 1. */
export function cacheHitRate(usage: TokenUsage): number {
  return (usage.cacheReadTokens ?? 0) / (promptTokens(usage) || 1)
}
