import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { count, HarnessError, onUnwrapped } from '@dsh-keel/dsh-common'
import { RUN_CODE_NAME } from '@dsh-keel/dsh-tools'

const AUTO_REVIEW_DENIED = 'AUTO_REVIEW_DENIED'

/** It tells the model nothing of the reviewer's reasons, which it could argue with or work around. */
export class AutoReviewDeniedError extends HarnessError {
  override name = 'AutoReviewDeniedError'

  constructor(toolName: string) {
    super(`Auto review rejected this call of tool "${toolName}", and it did not run.`, AUTO_REVIEW_DENIED)
  }
}

export interface DenialLimits {
  /** 0 is no limit. */
  maxDenialsInARow: number
  maxDenialsPerTurn: number
}

/** Ends a turn in which the reviewer keeps saying no. It acts on results, so the last denial is logged as one. */
export function limitDenials(ctx: Context, { maxDenialsInARow, maxDenialsPerTurn }: DenialLimits): void {
  const tallies = new WeakMap<Agent, { turn: number; inARow: number; total: number }>()
  onUnwrapped(ctx, 'tools/result', ({ agent, name }, result) => {
    const turn = agent?.session.openTurn
    // `run_code` itself is not reviewed, so its success does not reset the count of denials in a row.
    if (!agent || turn === undefined || name === RUN_CODE_NAME) return
    const last = tallies.get(agent)
    const tally = last?.turn === turn ? last : { turn, inARow: 0, total: 0 }
    tallies.set(agent, tally)
    if (!result.isError || result.error.info?.code !== AUTO_REVIEW_DENIED) return void (tally.inARow = 0)

    const isStreak = ++tally.inARow === maxDenialsInARow
    if (++tally.total !== maxDenialsPerTurn && !isStreak) return
    const denied = isStreak ? `${count(tally.inARow, 'call')} in a row` : `${count(tally.total, 'call')} in this turn`
    const reason = agent.session.latest('auto-review/verdict')?.data.reason
    const message = `Auto review denied ${denied}.${reason ? ` The last reason: ${reason}` : ''}`
    agent.cancel({ kind: 'limit', limit: 'denials', message }, { keepInbox: true })
  })
}
