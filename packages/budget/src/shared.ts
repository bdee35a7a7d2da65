// One limit over several hosts, such as those of a batch. It holds beside the limits of each host's own budget.
import type { Context } from '@deepseek-ai/cordis'
import type { LimitReached } from '@dsh-keel/dsh-session'
import type {} from './index.ts'
import type { Ledger, Limits } from './ledger.ts'
import { limitRequests } from './requests.ts'

export { Ledger } from './ledger.ts'

/**
 * Makes every model request of this host spend from `ledger` too. `ctx` must inject `agents` and `keelBudget`.
 * @param onLimit Is called when the ledger's limit stops this host's agents.
 */
export function spendFrom(
  ctx: Context,
  ledger: Ledger,
  limits: Pick<Limits, 'maxCost' | 'maxTokens'>,
  onLimit: (limit: LimitReached) => void,
): void {
  function halt(_ledger: Ledger, limit: LimitReached): void {
    onLimit(limit)
    for (const agent of ctx.agents.list().reverse()) agent.cancel(limit, { keepInbox: true })
  }
  limitRequests(ctx, { ledgerOf: () => ledger, halt }, limits, ctx.keelBudget.priceOf)
}
