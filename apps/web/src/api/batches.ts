import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { listBatches, readDiff, readResults, RESULTS_FILE, type StoredBatch } from '@dsh-keel/dsh-batch/records'
import { addToTotals, noTotals, type BatchTotals } from '@dsh-keel/dsh-batch/results'
import { HarnessError, placesOf } from '@dsh-keel/dsh-common'
import type { BatchSummary, TaskDetail } from '../batches/protocol.ts'
import { tableOf } from '../batches/table.ts'
import { createApi, numberIn, type Api } from '../http/api.ts'

const DEFAULT_LIMIT = 200
const MAX_DIFF_BYTES = 1024 ** 2

/** The batches that were run with this home, read from their output folders. */
export function batchRoutes(ctx: Context): Api {
  const all = (): StoredBatch[] => listBatches(placesOf(ctx).home)
  const dirOf = (id: string): string => {
    const batch = all().find((each) => each.id === id)
    if (batch) return batch.dir
    throw new HarnessError(`There is no batch ${id}. Its output folder may have been moved or deleted.`, 'NOT_FOUND')
  }
  // The page asks for the list every few seconds, so results are counted again only when their file has changed.
  const counted = new Map<string, { stamp: string; totals: Promise<BatchTotals> }>()
  const summaryOf = async (batch: StoredBatch): Promise<BatchSummary> => {
    const stats = statSync(join(batch.dir, RESULTS_FILE), { throwIfNoEntry: false })
    const stamp = `${stats?.size} ${stats?.mtimeMs}`
    if (counted.get(batch.id)?.stamp !== stamp) counted.set(batch.id, { stamp, totals: totalsOf(batch.dir) })
    return { ...batch, totals: await counted.get(batch.id)!.totals }
  }

  return createApi()
    .get('/batches', async (c) => c.json(await Promise.all(all().map(summaryOf))))
    .get('/batches/count', (c) => c.json(all().length))
    .get('/batches/:id/tasks', async (c) => {
      const against = c.req.query('against')
      const batches = [c.req.param('id'), ...(against ? [against] : [])].map((id) => readResults(dirOf(id)))
      return c.json(await tableOf(batches, c.req.query('q')?.trim() ?? '', numberIn(c, 'limit') ?? DEFAULT_LIMIT))
    })
    .get('/batches/:id/task', async (c) => c.json(await detailOf(dirOf(c.req.param('id')), c.req.query('id') ?? '')))
}

async function totalsOf(dir: string): Promise<BatchTotals> {
  const totals = noTotals()
  for await (const result of readResults(dir)) addToTotals(totals, result)
  return totals
}

async function detailOf(dir: string, id: string): Promise<TaskDetail> {
  for await (const result of readResults(dir)) {
    if (result.id === id) return { result, changes: await readDiff(dir, result, MAX_DIFF_BYTES) }
  }
  throw new HarnessError(`The batch has no result of the task "${id}".`, 'NOT_FOUND')
}
