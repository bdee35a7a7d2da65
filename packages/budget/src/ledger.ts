import { addUsage, totalTokens, type TokenUsage } from '@dsh-keel/dsh-llm'
import type { LimitReached } from '@dsh-keel/dsh-session'
import { Reservations, type Amount } from './reservations.ts'

/** Zero means no limit. */
export interface Limits {
  maxSteps: number
  /** Tool calls, with those that programs make. */
  maxCalls: number
  maxTokens: number
  maxCost: number
  timeoutMs: number
}

export interface Spending {
  readonly steps: number
  readonly calls: number
  readonly usage: Readonly<Required<TokenUsage>>
  /** In the unit of the prices. Undefined once a model with no price has been used. */
  readonly cost: number | undefined
}

/** What one task has spent, with every agent and side request that worked on it. */
export class Ledger implements Spending {
  steps = 0
  calls = 0
  cost: number | undefined = 0
  timedOut = false
  readonly usage: Required<TokenUsage> = {
    inputTokens: 0,
    outputTokens: 0,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    reasoningTokens: 0,
  }
  /** Decides when each request may start, so that those under way cannot together pass a limit. */
  readonly reservations: Reservations = new Reservations(() => this.#remaining())
  readonly #limits: Limits

  constructor(limits: Limits) {
    this.#limits = limits
  }

  add(usage: TokenUsage, cost: number | undefined): void {
    addUsage(this.usage, usage)
    this.cost = this.cost === undefined || cost === undefined ? undefined : this.cost + cost
  }

  /** The limit that forbids another request, if one does. */
  limitOnRequests(): LimitReached | undefined {
    const { maxTokens, maxCost, timeoutMs } = this.#limits
    const tokens = totalTokens(this.usage)
    if (this.timedOut) return reached('time', `${timeoutMs / 1000} s`, '--timeout')
    if (maxTokens > 0 && tokens >= maxTokens)
      return reached('tokens', `${maxTokens}, with ${tokens} used`, '--max-tokens')
    if (maxCost > 0 && (this.cost ?? 0) >= maxCost) return reached('cost', `$${maxCost}`, '--max-cost')
    return undefined
  }

  /** The limit that forbids another step, if one does. */
  limitOnSteps(): LimitReached | undefined {
    const { maxSteps } = this.#limits
    return maxSteps > 0 && this.steps >= maxSteps
      ? reached('steps', `${maxSteps}`, '--max-steps')
      : this.limitOnRequests()
  }

  /** The limit that forbids another tool call, if one does. */
  limitOnCalls(): LimitReached | undefined {
    const { maxCalls } = this.#limits
    return maxCalls > 0 && this.calls >= maxCalls
      ? reached('calls', `${maxCalls}`, 'maxCalls of the "budget" row')
      : undefined
  }

  #remaining(): Partial<Amount> {
    const { maxTokens, maxCost } = this.#limits
    return {
      ...(maxTokens > 0 && { tokens: maxTokens - totalTokens(this.usage) }),
      ...(maxCost > 0 && { cost: maxCost - (this.cost ?? 0) }),
    }
  }
}

function reached(limit: string, amount: string, flag: string): LimitReached {
  return { kind: 'limit', limit, message: `Reached the limit on ${limit} (${amount}). ${flag} changes it.` }
}
