import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-budget'
import { peek } from '@dsh-keel/dsh-common'
import type { Session } from '@dsh-keel/dsh-session'
import type { SessionView } from '@dsh-keel/dsh-session-view'
import type { CostOf } from '@dsh-keel/dsh-session-view/spend'

/** Prices requests as the budget row does. Without that row, no cost is known. */
export function costOf(ctx: Context): CostOf {
  return (...request) => peek(ctx, 'keelBudget')?.costOf(...request)
}

/** The session as it is now. The projection is loaded here, since a plain headless run never needs it. */
export async function viewOf(ctx: Context, session: Session): Promise<SessionView> {
  const { SessionView } = await import('@dsh-keel/dsh-session-view')
  return new SessionView(session.events, { costOf: costOf(ctx) })
}
