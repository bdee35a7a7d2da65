import type { Context } from '@deepseek-ai/cordis'
import { settlesWithin } from '@dsh-keel/dsh-common'
import { entryOf, type Entry } from './entry.ts'
import { allFibers } from './fibers.ts'

/** How long each remaining row may take to unload, after a slow one has used up the time limit. */
const GRACE_MS = 500

/** The rows that inject a service of each row, through any of their nested plugins. */
export function dependantsOf(root: Context): Map<Entry, Set<Entry>> {
  const dependants = new Map<Entry, Set<Entry>>()
  for (const fiber of allFibers(root)) {
    const user = entryOf(fiber.ctx)
    for (const { fiber: owner } of Object.values(fiber.store ?? {})) {
      const provider = entryOf(owner.ctx)
      if (user && provider && user !== provider)
        dependants.set(provider, (dependants.get(provider) ?? new Set<Entry>()).add(user))
    }
  }
  return dependants
}

/**
 * Unloads rows one by one, each before the rows that it depends on, so that its clean-up can still use them.
 * @returns the row that was still unloading when the time ran out.
 */
export async function unloadEntries(
  root: Context,
  entries: readonly Entry[],
  timeoutMs: number,
): Promise<Entry | undefined> {
  const dependants = dependantsOf(root)
  const seen = new Set<Entry>()
  const order: Entry[] = []
  const visit = (entry: Entry): void => {
    if (seen.has(entry) || !entries.includes(entry)) return
    seen.add(entry)
    for (const dependant of [...(dependants.get(entry) ?? [])].reverse()) visit(dependant)
    order.push(entry)
  }
  entries.toReversed().forEach(visit)

  const inTurn = async (): Promise<void> => {
    for (; order[0]; order.shift()) await order[0].fiber?.dispose()
  }
  if (await settlesWithin(inTurn(), timeoutMs)) return undefined
  const [stuck, ...rest] = order.splice(0)
  await settlesWithin(Promise.all(rest.map((entry) => entry.fiber?.dispose())), GRACE_MS)
  return stuck
}
