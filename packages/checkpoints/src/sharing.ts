// Lets other machines show and undo a turn. Only the files that changed are shared, as they were before and after.
// The snapshots of whole folders stay on the machine that took them.
import { fingerprint } from '@dsh-keel/dsh-common'
import { storeOf, withStoresLocked, type Settings } from './settings.ts'
import { compare, isTurnsOwn, spansOf } from './turn-changes.ts'
import { blobsOf, type Entry, type Turn, type TurnRecord } from './turn-record.ts'

/** One addition to a turn's record. */
export interface SharedCheckpoint {
  /** The name of the turn's record. */
  readonly turn: string
  /** Unique within the turn. */
  readonly id: string
  /** JSON text. */
  readonly entries: string
}

/** Provide the service `keelSharedCheckpoints` to keep a copy of each turn's changes where other machines find it. */
export interface SharedCheckpoints {
  /** The checkpoints of these turns, oldest first. */
  list(turns: readonly string[]): Promise<SharedCheckpoint[]>
  /** Stores a checkpoint with its files, or nothing. `files` may be called more than once. */
  add(
    sessionId: string,
    checkpoint: SharedCheckpoint,
    files: () => AsyncIterable<{ blob: string; content: Uint8Array }>,
  ): Promise<void>
  readFile(checkpoint: SharedCheckpoint, blob: string): Promise<Uint8Array | undefined>
  forgetOlderThan(days: number): Promise<void>
}

/** A part of a record that is complete, and so can be shared. */
interface Part {
  readonly id: string
  entries(): Promise<Entry[]>
}

export async function shareTurn(
  settings: Settings,
  shared: SharedCheckpoints,
  sessionId: string,
  record: TurnRecord,
): Promise<void> {
  const parts = partsOf(settings, record)
  if (parts.length === 0) return
  const known = new Set((await shared.list([record.name])).map(({ id }) => id))
  for (const { id, entries: entriesOf } of parts.filter((part) => !known.has(part.id))) {
    const entries = await entriesOf()
    await shared.add(sessionId, { turn: record.name, id, entries: JSON.stringify(entries) }, async function* () {
      for (const [folder, blobs] of blobsByFolder(entries)) {
        let next = 0
        for await (const content of storeOf(settings, folder).read(blobs)) yield { blob: blobs[next++]!, content }
      }
    })
  }
  if (known.size === 0) await shared.forgetOlderThan(settings.keepDays)
}

/** Adds to this machine's records what other machines have shared of these turns. */
export async function fetchTurns(settings: Settings, shared: SharedCheckpoints, turns: readonly Turn[]): Promise<void> {
  const checkpoints = await shared.list(turns.map(({ record }) => record.name))
  for (const { record } of turns) {
    const idsHere = (): Set<string> => new Set(partsOf(settings, record).map(({ id }) => id))
    const own = checkpoints.filter(({ turn }) => turn === record.name)
    const here = own.length > 0 ? idsHere() : new Set()
    for (const checkpoint of own.filter(({ id }) => !here.has(id))) {
      const entries: Entry[] = JSON.parse(checkpoint.entries)
      const folders = blobsByFolder(entries)
      const copy = async (): Promise<void> => {
        for (const [folder, blobs] of folders) {
          const store = storeOf(settings, folder)
          for (const blob of blobs) {
            const content = await shared.readFile(checkpoint, blob)
            // It has been forgotten since it was listed.
            if (!content) return
            await store.write(content)
          }
        }
        // Another process of this machine may have fetched it meanwhile.
        if (!idsHere().has(checkpoint.id)) for (const entry of entries) record.append(entry)
      }
      await withStoresLocked(settings, folders.keys(), copy)
    }
  }
}

function partsOf(settings: Settings, record: TurnRecord): Part[] {
  const all = record.entries()
  const ends = new Map(spansOf(all).map(({ begin, end }) => [begin, end]))
  const part = (identity: unknown[], entries: Part['entries']): Part => ({
    id: fingerprint(JSON.stringify(identity), 32),
    entries,
  })
  return all.flatMap((entry, index): Part | [] => {
    if (entry.type === 'not-saved') return part([entry.folder, entry.reason], async () => [entry])
    if (entry.type === 'changed') return part([entry.folder, entry.marker], async () => [entry])
    if (entry.type === 'restore') {
      const outcome = all[index + 1]
      return outcome?.type === 'restored' ? part([entry.time, entry.direction], async () => [entry, outcome]) : []
    }
    if (entry.type !== 'begin') return []
    const { folder, time, marker } = entry
    const end = ends.get(entry)
    const { snapshot, changedLater = [] } = end ?? {}
    if (!snapshot || snapshot === entry.snapshot || !isTurnsOwn(all, entry, end!)) return []
    return part([folder, marker], async () => {
      const { edits } = await compare(settings, entry, snapshot)
      return [
        { type: 'changed', folder, time, marker, edits: edits.filter(({ path }) => !changedLater.includes(path)) },
      ]
    })
  })
}

function blobsByFolder(entries: readonly Entry[]): Map<string, string[]> {
  const blobs = entries.flatMap(blobsOf)
  const folders = new Set(blobs.map(({ folder }) => folder))
  return new Map(
    [...folders]
      .sort()
      .map((folder) => [folder, [...new Set(blobs.flatMap((each) => (each.folder === folder ? each.id : [])))]]),
  )
}
