import type { Context } from '@deepseek-ai/cordis'
import { BatchLedger, type Payment } from '@dsh-keel/dsh-batch'
import { totalTokens } from '@dsh-keel/dsh-llm'
import type { Database } from '@dsh-keel/dsh-session-persistence-postgres'
import { accountOf, type Account } from './tables.ts'

/** One task's view of its batch's budget, which the database holds. */
export class FleetLedger {
  readonly ledger: BatchLedger
  readonly #database: Database
  readonly #batch: string
  #payments: Promise<unknown> = Promise.resolve()

  static async open(database: Database, batch: string): Promise<FleetLedger> {
    return new FleetLedger(database, batch, await accountOf(database, batch))
  }

  private constructor(database: Database, batch: string, account: Account) {
    this.#database = database
    this.#batch = batch
    this.ledger = new BatchLedger({ maxTokens: account.maxTokens, maxCost: account.maxCost }, (payment) =>
      this.#pay(payment),
    )
    this.#catchUp(account)
  }

  /** Under a limit, each of the host's requests first learns what the other tasks have spent. */
  attach(ctx: Context): void {
    const { maxCost, maxTokens } = this.ledger.limits
    if (!maxCost && !maxTokens) return
    const refresh = async (): Promise<void> =>
      this.#catchUp(await this.saved().then(() => accountOf(this.#database, this.#batch)))
    ctx.on(
      'llm/stream',
      async function* (_request, next) {
        await refresh()
        yield* next()
      },
      { prepend: true },
    )
  }

  /** Resolves once every payment so far is in the database. */
  async saved(): Promise<void> {
    await this.#payments
  }

  #catchUp({ tokens, cost }: Account): void {
    const { ledger } = this
    const inputTokens = Math.max(0, tokens - totalTokens(ledger.usage))
    ledger.restore({ usage: { inputTokens, outputTokens: 0 }, cost: Math.max(0, cost - (ledger.cost ?? 0)) })
  }

  #pay({ usage, cost }: Payment): void {
    const statement = 'UPDATE dsh.batches SET tokens = tokens + $2, cost = cost + $3 WHERE id = $1'
    // A transaction is committed exactly once, which adding needs.
    const pay = (): Promise<unknown> =>
      this.#database.transaction((query) => query(statement, [this.#batch, totalTokens(usage), cost]))
    this.#payments = this.#payments.then(pay)
    this.#payments.catch(() => {})
  }
}
