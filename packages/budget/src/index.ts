import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { direct } from '@dsh-keel/dsh-common'
import { LlmError, type TokenUsage } from '@dsh-keel/dsh-llm'
import type { LimitReached } from '@dsh-keel/dsh-session'
import { Accounts } from './accounts.ts'
import type { Limits, Spending } from './ledger.ts'
import { meter } from './meter.ts'
import { costAt, priceOf, type Prices } from './prices.ts'
import { remindOfRepeats } from './repeats.ts'

export type { Spending } from './ledger.ts'
export type { Price } from './prices.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    budget: Budget
  }
}

export interface BudgetConfig extends Limits {
  prices: Prices
  repeatThreshold: number
}

const dollars = (): Schema<number> => Schema.number().min(0)

/** `ctx.budget`: counts what a task spends, with its subagents and side requests, and stops it at a limit. */
export class Budget extends Service {
  static inject: string[] = ['agents']

  static Config: Schema<Partial<BudgetConfig>, BudgetConfig> = Schema.object({
    maxSteps: Schema.natural().default(500),
    maxTokens: Schema.natural().default(0),
    maxCost: dollars().default(0),
    timeoutMs: Schema.number().min(0).default(0),
    prices: Schema.dict(
      Schema.object({
        input: dollars().required(),
        output: dollars().required(),
        cacheRead: dollars(),
        cacheWrite: dollars(),
      }),
    ),
    repeatThreshold: Schema.natural().default(3),
  })

  private readonly accounts: Accounts
  private readonly prices: Prices

  constructor(ctx: Context, config: BudgetConfig) {
    super(ctx, 'budget')
    this.prices = config.prices
    this.accounts = new Accounts(direct(ctx.agents), config)
    ctx.effect(() => () => this.accounts.dispose(), 'budget clocks')
    ctx.on('agent/status', ({ agent }) => this.accounts.noteStatus(agent))
    limitSteps(ctx, this.accounts)
    limitRequests(ctx, this.accounts, config)
    if (config.repeatThreshold > 0) remindOfRepeats(ctx, config.repeatThreshold)
  }

  /**
   * Puts all work in the process under one budget from now on, and returns its live totals.
   * Without this call, the count starts afresh each time a root agent wakes up.
   */
  beginRun(onTimeout: (limit: LimitReached) => void = () => {}): Spending {
    return this.accounts.beginRun(onTimeout)
  }

  /** What the agent's current or last task has spent. */
  spent(agent: Agent): Spending | undefined {
    return this.accounts.ledgerOf(agent)
  }

  /** In dollars, or undefined if the model has no price. */
  costOf(provider: string, model: string, usage: TokenUsage): number | undefined {
    const price = priceOf(this.prices, provider, model)
    return price && costAt(price, usage)
  }
}

export default Budget

function limitSteps(ctx: Context, accounts: Accounts): void {
  ctx.on(
    'agent/pre-step',
    ({ agent }, next) => {
      const ledger = accounts.ledgerOf(agent)
      const limit = ledger?.limitOnSteps()
      if (ledger && limit) {
        accounts.halt(ledger, limit)
        return { kind: 'reject' }
      }
      // Counted before the other listeners run, so that agents side by side cannot share the last step.
      if (ledger) ledger.steps++
      return next()
    },
    { prepend: true },
  )
}

function limitRequests(ctx: Context, accounts: Accounts, { prices, maxCost, maxTokens }: BudgetConfig): void {
  const agents = direct(ctx.agents)
  ctx.on('llm/stream', (request, next) => {
    const { provider, model, sessionId } = request
    const ledger = accounts.ledgerOf(sessionId === undefined ? undefined : agents.get(sessionId))
    if (!ledger) return next()

    const price = priceOf(prices, provider, model)
    if (maxCost > 0 && !price) {
      const message = `A cost limit is set, but ${provider}/${model} has no price. Add one under "prices" in the budget row's config.`
      throw new LlmError(message, 'NO_PRICE')
    }
    const limit = ledger.limitOnRequests()
    if (limit) {
      accounts.halt(ledger, limit)
      throw new LlmError(limit.message, 'LIMIT_REACHED')
    }
    return meter(request, next(), maxTokens > 0 || maxCost > 0, (usage) =>
      ledger.add(usage, price && costAt(price, usage)),
    )
  })
}
