// All that Temporal runs and stores. It holds ids and numbers only: tasks, answers and keys stay out of its history.
import {
  ActivityCancellationType,
  CancellationScope,
  executeChild,
  proxyActivities,
  workflowInfo,
} from '@temporalio/workflow'
import { OPEN_PAGES, pagesOf, type Page } from './pages.ts'

/** One submission of a batch. Its unfinished tasks are numbered from 0 in the database. */
export interface Round {
  readonly batch: string
  readonly round: number
  readonly takeoverMs: number
}

/** `stopped` means that the batch's budget has run out. */
export type Ending = 'done' | 'stopped'

export interface Activities {
  runTask(round: Round, position: number): Promise<Ending>
}

/** A task that kills every worker that takes it is given up after this many. */
const MAX_ATTEMPTS = 25

export async function dshBatch(round: Round, total: number): Promise<void> {
  const scope = CancellationScope.current()
  const pages = pagesOf(total)
  let isStopped = false
  async function runPages(): Promise<void> {
    for (let page; !isStopped && !scope.consideredCancelled && (page = pages.shift());) {
      const workflowId = `${workflowInfo().workflowId}/${round.round}/page-${page.from}`
      if ((await executeChild(dshPage, { workflowId, args: [round, page] })) === 'stopped') isStopped = true
    }
  }
  await Promise.allSettled(Array.from({ length: OPEN_PAGES }, runPages))
  if (scope.consideredCancelled) await scope.cancelRequested
}

/** A task whose workflow fails has no result, so the next round has it again. */
export async function dshPage(round: Round, { from, to }: Page): Promise<Ending> {
  const runOne = (position: number): Promise<Ending> =>
    executeChild(dshTask, { workflowId: `${workflowInfo().workflowId}/task-${position}`, args: [round, position] })
  const endings = await Promise.allSettled(Array.from({ length: to - from }, (_, at) => runOne(from + at)))
  const scope = CancellationScope.current()
  if (scope.consideredCancelled) await scope.cancelRequested
  return endings.some((ending) => ending.status === 'fulfilled' && ending.value === 'stopped') ? 'stopped' : 'done'
}

export function dshTask(round: Round, position: number): Promise<Ending> {
  const { runTask } = proxyActivities<Activities>({
    // A task's own limits end it. This one is only here because Temporal needs one.
    startToCloseTimeout: '30 days',
    heartbeatTimeout: round.takeoverMs,
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    retry: { maximumAttempts: MAX_ATTEMPTS, maximumInterval: '30 seconds' },
  })
  return runTask(round, position)
}
