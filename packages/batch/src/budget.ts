import { Ledger } from '@dsh-keel/dsh-budget/shared'
import type { TokenUsage } from '@dsh-keel/dsh-llm'

/** What a whole batch may spend, over all its runs. Zero means no limit. */
export interface BatchLimits {
  readonly maxTokens: number
  readonly maxCost: number
}

export interface Payment {
  readonly usage: TokenUsage
  /** Zero if the model has no price. */
  readonly cost: number
}

/** The ledger that the tasks of a batch share. */
export class BatchLedger extends Ledger {
  readonly limits: BatchLimits
  readonly #save: (payment: Payment) => void

  /** @param save Keeps each payment for later runs. */
  constructor(limits: BatchLimits, save: (payment: Payment) => void) {
    super({ ...limits, maxSteps: 0, maxCalls: 0, timeoutMs: 0 })
    this.limits = limits
    this.#save = save
  }

  /** Counts what was paid, and saved, elsewhere. */
  restore({ usage, cost }: Payment): void {
    super.add(usage, cost)
  }

  override add(usage: TokenUsage, cost = 0): void {
    super.add(usage, cost)
    this.#save({ usage, cost })
  }
}
