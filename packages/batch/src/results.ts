// The shapes in a batch's output folder. The page uses this file too, so it needs nothing of Node.
import type { Spend } from '@dsh-keel/dsh-session-view/spend'

/**
 * `passed`: the task finished, and so did its check if it has one. `failed`: its check failed. `limit`: it reached a
 * limit of its own. `error`: it could not finish, and the next run goes on with it.
 */
export type TaskStatus = 'passed' | 'failed' | 'limit' | 'error'

export interface CheckResult {
  /** Null if it was killed. */
  exitCode: number | null
  timedOut?: true
  /** The end of what it printed. */
  output: string
}

/** One line of `results.jsonl`. */
export interface TaskResult extends Spend {
  id: string
  status: TaskStatus
  sessionId?: string
  /** The agent's answer. */
  text: string
  model?: string
  /** The time of the agent's turns and of the check. */
  durationMs: number
  /** Why the status is `error` or `limit`. */
  error?: { code: string; message: string }
  check?: CheckResult
  /** The commit that the task started from. */
  commit?: string
  /** The diff's path in the output folder, if anything changed. */
  diff?: string
  rowHash: string
}

/** The content of `batch.json`. */
export interface BatchRecord {
  id: string
  /** The file of tasks. */
  file: string
  /** What decides the meaning of the results. */
  setup: { model?: string; patches?: string[]; profile?: string; config?: string }
  /** Whether it runs on Temporal. */
  fleet: boolean
  total: number
  startedAt: number
}

export interface BatchTotals extends Record<TaskStatus, number> {
  /** Dollars, as far as they are known. */
  knownCost: number
  /** How many results have no whole cost. */
  costUnknown: number
  durationMs: number
}

export function noTotals(): BatchTotals {
  return { passed: 0, failed: 0, limit: 0, error: 0, knownCost: 0, costUnknown: 0, durationMs: 0 }
}

export function addToTotals(
  totals: BatchTotals,
  {
    status,
    knownCost = 0,
    unpriced,
    unreported,
    durationMs,
  }: Omit<Spend, 'usage'> & Pick<TaskResult, 'status' | 'durationMs'>,
): void {
  totals[status]++
  totals.knownCost += knownCost
  if (unpriced || unreported) totals.costUnknown++
  totals.durationMs += durationMs
}

export function finishedCount({ passed, failed, limit, error }: BatchTotals): number {
  return passed + failed + limit + error
}

/** The cost of many results, in the form that `describeCost` takes. */
export function costOfTotals({ knownCost, costUnknown }: BatchTotals): Pick<Spend, 'cost' | 'knownCost'> {
  return costUnknown > 0 ? { knownCost } : { cost: knownCost }
}
