// `dsh batch --temporal`
import type { Batch, SubmitOptions } from '@dsh-keel/dsh-batch'
import { hostFlags, namesOf } from '@dsh-keel/dsh-command-line'
import { errorChain, HarnessError, sleep, usageError } from '@dsh-keel/dsh-common'
import { Client, Connection, WorkflowNotFoundError, type WorkflowHandle } from '@temporalio/client'
import { connectToTemporal, databaseOf } from './connection.ts'
import { FleetLedger } from './ledger.ts'
import { Submission } from './submission.ts'
import { migrate } from './tables.ts'
import type { dshBatch } from './workflows.ts'

const POLL_MS = 500
const CALL_TIMEOUT_MS = 15_000
/** How long Temporal may be away before the command stops following the batch. */
const OUTAGE_MS = 10 * 60_000
/** The other flags describe a machine or widen an agent's rights, which is for whoever runs the worker to do. */
const BATCH_FLAGS = new Set(['model', 'patches', 'profile', 'maxSteps', 'maxTokens', 'maxCost', 'timeoutMs', 'verbose'])

export async function runOnFleet(batch: Batch, options: SubmitOptions): Promise<string | undefined> {
  const { cli, output, progress, signal } = batch
  const { takeoverMs = 30_000 } = options
  const stray = hostFlags().find(([key]) => cli.flags[key] !== undefined && !BATCH_FLAGS.has(key))
  if (stray) throw usageError(`In a fleet, give ${namesOf(...stray)[0]} to dsh worker.`)
  if (takeoverMs < 3000) throw usageError('--takeover needs at least 3s, since a worker reports every two seconds.')

  const database = databaseOf((await cli.boot()).ctx)
  await migrate(database)
  const { connection, namespace, taskQueue } = await connectToTemporal(options, cli.places, (settings) =>
    Connection.connect(settings),
  )
  try {
    const { id } = output.record
    const client = new Client({ connection, namespace })
    const handle = client.workflow.getHandle(`dsh-batch-${id}`)
    const submission = new Submission(batch, database)
    const limitReached = async (): Promise<string | undefined> =>
      (await FleetLedger.open(database, id)).ledger.limitOnRequests()?.message
    const follow = (): Promise<string> => followWorkflow(batch, connection, handle, submission)

    await submission.saveLimits()
    // A round goes on without the command that began it, and must end before the next begins.
    if ((await statusOf(connection, handle)) === 'RUNNING') {
      progress.say('The fleet is still running this batch.')
      await follow()
    } else await submission.collect()

    const tasks = output.unfinished
    if (tasks.length > 0 && !signal.aborted && !(await limitReached())) {
      const round = { batch: id, round: await submission.saveRound(tasks), takeoverMs }
      await client.workflow.start<typeof dshBatch>('dshBatch', {
        workflowId: handle.workflowId,
        taskQueue,
        args: [round, tasks.length],
      })
      const { pollers } = await connection.workflowService
        .describeTaskQueue({ namespace, taskQueue: { name: taskQueue } })
        .catch(() => ({ pollers: undefined }))
      progress.say(
        `The batch is the workflow ${handle.workflowId}.${pollers?.length === 0 ? ` It waits for a "dsh worker" on the queue "${taskQueue}".` : ''}`,
      )
      const status = await follow()
      if (status !== 'COMPLETED' && !signal.aborted) progress.say(`The workflow has ended as ${status}.`)
    }
    if (output.unfinished.length + output.totals.error === 0) await submission.clear()
    return await limitReached()
  } finally {
    await connection.close()
  }
}

/** Collects results until the workflow ends, and resolves to its status. The batch's signal cancels it. */
async function followWorkflow(
  { signal, progress }: Batch,
  connection: Connection,
  handle: WorkflowHandle,
  submission: Submission,
): Promise<string> {
  let awaySince: number | undefined
  for (; !signal.aborted; await sleep(POLL_MS, signal).catch(() => {})) {
    const status = await statusOf(connection, handle).then(
      (answer) => ((awaySince = undefined), answer),
      (error: Error) => {
        if (awaySince === undefined) progress.say(`${error.message} Waiting for it.`)
        if (performance.now() - (awaySince ??= performance.now()) > OUTAGE_MS) throw error
        return 'RUNNING'
      },
    )
    await submission.collect()
    if (status !== 'RUNNING') return status
  }
  await connection
    .withDeadline(Date.now() + CALL_TIMEOUT_MS, () => handle.cancel())
    .then(
      () => progress.say('The workers have been told to stop.'),
      (error) =>
        error instanceof WorkflowNotFoundError ||
        progress.say(`The batch could not be cancelled: ${errorChain(error)}`),
    )
  await submission.collect()
  return 'CANCELLED'
}

async function statusOf(connection: Connection, handle: WorkflowHandle): Promise<string> {
  try {
    return (await connection.withDeadline(Date.now() + CALL_TIMEOUT_MS, () => handle.describe())).status.name
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return 'UNKNOWN'
    throw new HarnessError(`Temporal is not answering (${errorChain(error)}).`, 'TEMPORAL_UNAVAILABLE')
  }
}
