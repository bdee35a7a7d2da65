// Keeps the checkpoints within their age and size, by forgetting the oldest turns.
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { withFileLock, writeFileAtomic } from '@dsh-keel/dsh-common'
import { storeOf, type Settings } from './settings.ts'
import { isRunning } from './turn-changes.ts'
import { blobsOf, TurnRecord } from './turn-record.ts'

const DAY_MS = 24 * 3_600_000

export function prune(settings: Settings): Promise<void> {
  const { root, keepDays, maxBytes } = settings
  // The lock of restores, so that none loses its record halfway.
  return withFileLock(join(root, 'restore'), async () => {
    const oldest = Date.now() - keepDays * DAY_MS
    const records = recordsByAge(root)
    await forget(
      settings,
      records.filter(({ file }) => statSync(file).mtimeMs < oldest),
    )
    for (const marker of filesIn(join(root, 'running')))
      if (modifiedAt(marker) < oldest) rmSync(marker, { force: true })
    // A replay deletes its own store, unless it is killed. None of them counts against the user's turns.
    for (const replay of filesIn(join(root, 'replays')))
      if (modifiedAt(replay) < Date.now() - DAY_MS) rmSync(replay, { recursive: true, force: true })

    while ((await sizeOf(root, 'replays')) > maxBytes) {
      // The latest turn always stays: it is the one that a person is about to undo.
      const older = recordsByAge(root)
        .slice(0, -1)
        .filter((record) => !isRunning(settings, record))
      if (older.length === 0) return
      await forget(settings, older.slice(0, Math.ceil(older.length / 3)))
    }
  })
}

async function forget(settings: Settings, records: readonly TurnRecord[]): Promise<void> {
  const folders = new Set(records.flatMap((record) => objectsOf(record).map(({ folder }) => folder)))
  for (const { file } of records) rmSync(file, { force: true })
  for (const folder of folders) {
    const store = storeOf(settings, folder)
    await store.locked(async () => {
      const objects = recordsByAge(settings.root).flatMap(objectsOf)
      const wanted = new Set(objects.filter((object) => object.folder === folder).map(({ id }) => id))
      if (wanted.size === 0) return rmSync(store.dir, { recursive: true })
      await writeFileAtomic(join(store.dir, 'packed-refs'), [...wanted].map((id) => `${id} refs/keep/${id}\n`).join(''))
      await store.git(['repack', '-a', '-d', '-q', '-n', '--window=0'])
      await store.git(['prune'])
    })
  }
}

/** The snapshots and file contents that a record needs. */
function objectsOf(record: TurnRecord): { folder: string; id: string }[] {
  return record.entries().flatMap((entry) => {
    if (entry.type === 'begin' || entry.type === 'end') return entry.snapshot ? { ...entry, id: entry.snapshot } : []
    return blobsOf(entry)
  })
}

function recordsByAge(root: string): TurnRecord[] {
  return filesIn(join(root, 'turns'))
    .map((file) => ({ file, time: modifiedAt(file) }))
    .sort((a, b) => a.time - b.time)
    .map(({ file }) => new TurnRecord(file))
}

function filesIn(dir: string): string[] {
  return existsSync(dir) ? readdirSync(dir).map((name) => join(dir, name)) : []
}

function modifiedAt(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0
}

/** Another process may be adding and removing files meanwhile, so one that has gone counts as empty. */
async function sizeOf(path: string, exceptName?: string): Promise<number> {
  const stats = await stat(path).catch(() => undefined)
  if (!stats?.isDirectory()) return stats?.size ?? 0
  const names = (await readdir(path).catch(() => [])).filter((name) => name !== exceptName)
  return (await Promise.all(names.map((name) => sizeOf(join(path, name))))).reduce((sum, size) => sum + size, 0)
}
