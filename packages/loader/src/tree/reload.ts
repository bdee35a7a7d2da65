import { untilAborted } from '@dsh-keel/dsh-common'
import type { Composition } from '../config/compose.ts'
import { labelOf, type Row } from '../config/rows.ts'
import { BootError, fail } from '../problems.ts'
import type { Entry } from './entry.ts'
import { entriesOf, type Tree } from './tree.ts'
import { dependantsOf, unloadEntries } from './unload.ts'

const UNLOAD_MS = 10_000

export interface ReloadOptions {
  /** Source files that have changed since their rows were imported. */
  readonly changedFiles: ReadonlySet<string>
  /** Picks the rows that can only change when the whole process restarts. */
  needsRestart(row: Row): boolean
  /** Ends the wait for the new rows. */
  readonly signal: AbortSignal
}

let revisions = 0

/**
 * Brings a running tree to a new composition, remounting only the rows whose settings or files changed.
 * @returns the names of those rows.
 * @throws BootError if the new rows do not all start. The old ones are then still, or again, running.
 */
export async function reload(tree: Tree, composition: Composition, options: ReloadOptions): Promise<string[]> {
  const { changedFiles, signal } = options
  const previous = new Map(tree.entries.map((entry) => [entry.key, entry]))
  const isEdited = (entry: Entry): boolean => !!entry.module?.files().some((file) => changedFiles.has(file))
  const next = entriesOf(composition.rows)
  const kept = new Map<Entry, Entry>()
  for (const entry of next) {
    const old = previous.get(entry.key)
    if (!old || isEdited(old) || old.row.name !== entry.row.name) continue
    if (old.fingerprint === entry.fingerprint) kept.set(entry, old)
  }
  const added = next.filter((entry) => !kept.has(entry))
  const removed = tree.entries.filter((entry) => ![...kept.values()].includes(entry))
  refuseRestart(tree, added, removed, options)

  tree.importer.forget(removed.filter(isEdited).flatMap(ownFiles))
  await untilAborted(tree.import(added, ++revisions), signal).catch(() => {})
  const unimported = added.filter((entry) => entry.failure || (entry.state === 'loading' && !entry.module))
  if (unimported.length > 0) throw new BootError(tree.problems(unimported))

  const swap = async (outgoing: Entry[], incoming: Entry[], entries: Entry[]): Promise<void> => {
    await unloadEntries(tree.ctx, outgoing, signal.aborted ? 0 : UNLOAD_MS)
    tree.entries = entries
    tree.mount(incoming)
    await untilAborted(tree.settled(), signal).catch(() => {})
  }
  const before = tree.entries
  await swap(
    removed,
    added,
    next.map((entry) => kept.get(entry) ?? entry),
  )
  const problems = tree.problems(tree.entries)
  if (problems.length > 0) {
    await swap(added, removed, before)
    throw new BootError(problems)
  }

  for (const [{ row, groups }, old] of kept) Object.assign(old, { row, groups })
  tree.composition = composition
  return [...new Set([...added, ...removed].map(({ row }) => labelOf(row)))]
}

/** A plugin's file and the files that it imports, without its installed dependencies. */
function ownFiles(entry: Entry): string[] {
  return (entry.module?.files() ?? []).filter((file, index) => index === 0 || !file.includes('/node_modules/'))
}

/** Remounting a row restarts every row that injects its services, and so on down. */
function refuseRestart(tree: Tree, added: Entry[], removed: Entry[], { needsRestart }: ReloadOptions): void {
  const dependants = dependantsOf(tree.ctx)
  for (const changed of [...removed, ...added]) {
    const restarted = new Set([changed])
    for (const entry of restarted) for (const dependant of dependants.get(entry) ?? []) restarted.add(dependant)
    if (![...restarted].some(({ row }) => needsRestart(row))) continue
    fail(
      undefined,
      `Row "${labelOf(changed.row)}" cannot change under a live session. Restart dsh to apply the change.`,
    )
  }
}
