import { addToTotals, noTotals, type TaskResult } from '@dsh-keel/dsh-batch/results'
import type { TaskLine, TaskTable } from './protocol.ts'

/** Joins the results of one batch or two by id, and keeps the first `limit` of the tasks whose id holds `search`. */
export async function tableOf(
  batches: readonly AsyncIterable<TaskResult>[],
  search: string,
  limit: number,
): Promise<TaskTable> {
  const byId = new Map<string, TaskLine>()
  for (const [at, results] of batches.entries()) {
    for await (const { id, status, cost, knownCost, unpriced, unreported, durationMs } of results) {
      if (!byId.has(id)) byId.set(id, { id, results: batches.map(() => null) })
      byId.get(id)!.results[at] = { status, cost, knownCost, unpriced, unreported, durationMs }
    }
  }
  const all = [...byId.values()]
  const { compare } = new Intl.Collator('en', { numeric: true })
  const lines = all
    .filter(({ id }) => id.toLowerCase().includes(search.toLowerCase()))
    .sort((a, b) => rankOf(a) - rankOf(b) || compare(a.id, b.id))
  return { lines: lines.slice(0, limit), count: lines.length, shared: batches.length > 1 ? sharedOf(all) : undefined }
}

/** What the second batch broke comes first, then what it fixed, then what passed nowhere. */
function rankOf({ results }: TaskLine): number {
  const passes = results.flatMap((result) => (result ? [result.status === 'passed'] : []))
  if (passes.length < results.length) return 4
  if (passes[0] !== passes.at(-1)) return passes[0] ? 0 : 1
  return passes[0] ? 3 : 2
}

function sharedOf(lines: readonly TaskLine[]): TaskTable['shared'] {
  const shared = { count: 0, totals: [noTotals(), noTotals()], fixed: 0, broken: 0 }
  for (const { results } of lines) {
    const [first, second] = results
    if (!first || !second) continue
    shared.count++
    addToTotals(shared.totals[0]!, first)
    addToTotals(shared.totals[1]!, second)
    if (first.status !== 'passed' && second.status === 'passed') shared.fixed++
    if (first.status === 'passed' && second.status !== 'passed') shared.broken++
  }
  return shared
}
