// What the server says about batches. The page imports this file for its types.
import type { BatchRecord, BatchTotals, TaskResult } from '@dsh-keel/dsh-batch/results'

export interface BatchSummary extends BatchRecord {
  /** Its output folder. */
  dir: string
  totals: BatchTotals
}

export type Figures = Pick<TaskResult, 'status' | 'cost' | 'knownCost' | 'unpriced' | 'unreported' | 'durationMs'>

export interface TaskLine {
  id: string
  /** One for each batch that was asked for. It is null where that batch has no result of the task. */
  results: (Figures | null)[]
}

export interface TaskTable {
  /** The first of the tasks, with those that need a look at the top. */
  lines: TaskLine[]
  /** How many there are in all. */
  count: number
  /** Only for two batches. It counts the tasks that both have, so that the totals can be compared. */
  shared?: { count: number; totals: BatchTotals[]; fixed: number; broken: number }
}

export interface TaskDetail {
  result: TaskResult
  changes?: { text: string; isCut: boolean }
}
