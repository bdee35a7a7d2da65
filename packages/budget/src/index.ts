import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { direct, onUnwrapped, peek } from '@dsh-keel/dsh-common'
import { costAt, type Price, type TokenUsage } from '@dsh-keel/dsh-llm'
import type { LimitReached } from '@dsh-keel/dsh-session'
import { Accounts } from './accounts.ts'
import type { Limits, Spending } from './ledger.ts'
import { remindOfRepeats } from './repeats.ts'
import { limitRequests } from './requests.ts'

export type { Spending } from './ledger.ts'
export type { Price }

declare module '@deepseek-ai/cordis' {
  interface Context {
    keelBudget: Budget
  }
}

export interface BudgetConfig extends Limits {
  /** By `provider/model`, or by model alone. They beat the prices that adapters know. */
  prices: Record<string, Price>
  /** The model gets a reminder when it has made the same call this often in a row. 0 is never. */
  repeatThreshold: number
}

const dollars = (): Schema<number> => Schema.number().min(0)

/** `ctx.keelBudget`: counts what a task spends, with its subagents and side requests, and stops it at a limit. */
export class Budget extends Service {
  static inject: string[] = ['agents']

  static Config: Schema<Partial<BudgetConfig>, BudgetConfig> = Schema.object({
    /** A task stops after this many steps. 0 is no limit. */
    maxSteps: Schema.natural().default(500),
    /** A task stops after this many tool calls. 0 is no limit. */
    maxCalls: Schema.natural().default(0),
    /** A task stops after this many tokens. 0 is no limit. */
    maxTokens: Schema.natural().default(0),
    /** A task stops at this cost, in dollars. 0 is no limit. */
    maxCost: dollars().default(0),
    /** A task stops after this long. 0 is no limit. */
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
  /** The price in the config, or else the one that the model's adapter knows. */
  readonly priceOf: (provider: string, model: string) => Price | undefined

  constructor(ctx: Context, config: BudgetConfig) {
    super(ctx, 'keelBudget')
    this.priceOf = (provider, model) => {
      const key = [`${provider}/${model}`, model].find((name) => Object.hasOwn(config.prices, name))
      return key === undefined ? peek(ctx, 'llm')?.modelPrice(provider, model) : config.prices[key]
    }
    this.accounts = new Accounts(direct(ctx.agents), config)
    ctx.effect(() => () => this.accounts.dispose(), 'budget clocks')
    ctx.on('agent/status', ({ agent }) => this.accounts.noteStatus(agent))
    limitSteps(ctx, this.accounts)
    limitCalls(ctx, this.accounts)
    limitRequests(ctx, this.accounts, config, this.priceOf)
    if (config.repeatThreshold > 0) remindOfRepeats(ctx, config.repeatThreshold)
  }

  /**
   * Puts all work of this host under one budget from now on, and returns its live totals.
   * Without this call, the count starts afresh each time a root agent wakes up.
   */
  beginRun(onTimeout: (limit: LimitReached) => void = () => {}): Spending {
    return this.accounts.beginRun(onTimeout)
  }

  /** What the agent's current or last task has spent. */
  spent(agent: Agent): Spending | undefined {
    return this.accounts.ledgerOf(agent)
  }

  /** What one request costs in dollars, or undefined if the model has no price. */
  costOf(provider: string, model: string, usage: TokenUsage): number | undefined {
    const price = this.priceOf(provider, model)
    return price && costAt(price, usage)
  }
}

export default Budget

function limitSteps(ctx: Context, accounts: Accounts): void {
  onUnwrapped(
    ctx,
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

/** A call is logged before it is admitted, so halting here keeps it from running. */
function limitCalls(ctx: Context, accounts: Accounts): void {
  const agents = direct(ctx.agents)
  onUnwrapped(ctx, 'session/event', (session, { type }) => {
    const isInner = type === 'tool/ptc-dispatch-start'
    const ledger = (isInner || type === 'tool/call') && accounts.ledgerOf(agents.get(session.id))
    if (!ledger) return
    // A program can go on for long without a step, while its subagents and reviews spend tokens.
    const limit = ledger.limitOnCalls() ?? (isInner ? ledger.limitOnRequests() : undefined)
    if (limit) accounts.halt(ledger, limit)
    else ledger.calls++
  })
}
