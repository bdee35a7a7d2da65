// Works out from a turn's record what the turn changed.
import { readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { liveOwnerOf } from '@dsh-keel/dsh-common'
import { entryAt } from '@dsh-keel/dsh-sandbox/paths'
import { HEARTBEAT_MS } from './recorder.ts'
import { snapshotFolder, storeOf, type Settings } from './settings.ts'
import { repositoryOf } from './store/excludes.ts'
import { pathAndFolders } from './store/paths.ts'
import { readNotes, type SnapshotNotes } from './store/snapshot.ts'
import type { Edit } from './store/store.ts'
import type { Begin, Changed, End, Entry, TurnRecord } from './turn-record.ts'

/** A path that was not restored, or could not be, and why. */
export interface LeftAlone {
  /** Absolute. */
  readonly file: string
  readonly reason: string
}

/** Everything that was done to one file, oldest first. */
export interface FileEdits {
  readonly folder: string
  readonly path: string
  readonly edits: Edit[]
  /** Only its owner could read it. */
  isPrivate: boolean
}

export interface TurnChanges {
  /** By absolute path. */
  readonly files: Map<string, FileEdits>
  /** When the first snapshot was taken. */
  readonly startedAt: number
  /** The changes that were not saved. It searches ignored folders, so it takes a moment. */
  unsaved(): LeftAlone[]
}

/** Whether tools of this turn are at work now, in this process or another. */
export function isRunning({ root }: Settings, record: TurnRecord): boolean {
  return spansOf(record.entries()).some(({ begin, end }) => !end && isAlive(join(root, 'running', begin.marker)))
}

/** Takes the closing snapshots that a killed process could not. */
async function closeAbandonedSpans(settings: Settings, record: TurnRecord): Promise<void> {
  const abandoned = spansOf(record.entries())
    .map(({ begin, end }) => ({ begin, end, marker: join(settings.root, 'running', begin.marker) }))
    .filter(({ end, marker }) => !end && !isAlive(marker))
  for (const { begin, marker } of abandoned) {
    const { folder } = begin
    const time = (statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? begin.time) + 1.5 * HEARTBEAT_MS
    await snapshotFolder(settings, folder, 'end', async ({ id }, store) => {
      const paths = (await store.editsBetween(begin.snapshot, id)).map(({ path }) => path)
      const changedLater = paths.filter((path) => (entryAt(join(folder, path))?.ctimeMs ?? 0) > time)
      record.append({ type: 'end', folder, snapshot: id, time, changedLater })
    })
  }
  for (const { marker } of abandoned) rmSync(marker, { force: true })
}

export async function changesOf(settings: Settings, record: TurnRecord): Promise<TurnChanges> {
  await closeAbandonedSpans(settings, record)
  const entries = record.entries()
  const files = new Map<string, FileEdits>()
  const known = new Map<string, string>()
  /** Unsaved paths that were there before and after a span, with the times at which a change would be the turn's. */
  const suspects = new Map<string, { reason: string; spans: [number, number][] }>()
  for (const entry of entries) if (entry.type === 'not-saved') known.set(entry.folder, entry.reason)

  const add = (folder: string, { isPrivate, ...edit }: Changed['edits'][number]): void => {
    const file = join(folder, edit.path)
    const edits = files.get(file) ?? { folder, path: edit.path, edits: [], isPrivate: false }
    edits.edits.push(edit)
    edits.isPrivate ||= isPrivate
    files.set(file, edits)
  }
  // A turn runs on one machine, so its record has either these or snapshots.
  const copied = entries.filter((entry) => entry.type === 'changed').sort((a, b) => a.time - b.time)
  for (const { folder, edits } of copied) for (const edit of edits) add(folder, edit)

  const spans = spansOf(entries)
  for (const { begin, end } of spans) {
    if (!end?.snapshot) continue
    const { folder } = begin
    const { before, after, edits } = await compare(settings, begin, end.snapshot)
    const skipped = new Map([...before.skipped, ...after.skipped])
    const changedLater = new Set(end.changedLater)
    const isOwn = isTurnsOwn(entries, begin, end)
    for (const edit of edits) {
      const file = join(folder, edit.path)
      if (changedLater.has(edit.path)) known.set(file, 'it changed after the run was killed')
      else if (!isOwn) known.set(file, 'by a background job, or else by you')
      else add(folder, edit)
    }

    const suspect = (file: string, reason: string): void => {
      if (!suspects.has(file)) suspects.set(file, { reason, spans: [] })
      suspects.get(file)!.spans.push([begin.time, end.time])
    }
    for (const [path, reason] of skipped) {
      const file = join(folder, path)
      if (isSkipped(before, path) && !isSkipped(after, path) && !entryAt(file))
        known.set(file, `${reason}, and deleted`)
      else suspect(file, reason)
    }
    const top = repositoryOf(folder)
    if (top) suspect(join(top, '.git/logs/HEAD'), 'commits and branches stay as they are')
  }

  const unsaved = (): LeftAlone[] => {
    const changed = [...suspects].filter(([file, { spans }]) => !known.has(file) && changedDuring(file, spans))
    return [
      ...[...known].map(([file, reason]) => ({ file, reason })),
      ...changed.map(([file, { reason }]) => ({ file: file.replace(/(?<=\.git)\/logs\/HEAD$/, ''), reason })),
    ]
  }
  return { files, startedAt: (spans[0]?.begin ?? copied[0])?.time ?? 0, unsaved }
}

/** A job that runs to its end is like any other command. A server or a watcher runs on while people do their own work. */
export function isTurnsOwn(entries: readonly Entry[], begin: Begin, end: End): boolean {
  const overlaps = (job: Entry): boolean =>
    job.type === 'job' && job.startedAt < end.time && job.finishedAt > begin.time
  return !begin.isBetweenCalls || entries.some(overlaps)
}

/** The notes of a pair of snapshots, and what changed between them. */
export async function compare(
  settings: Settings,
  begin: Begin,
  endSnapshot: string,
): Promise<{ before: SnapshotNotes; after: SnapshotNotes; edits: Changed['edits'] }> {
  const store = storeOf(settings, begin.folder)
  const [before, after] = (await readNotes(store, [begin.snapshot, endSnapshot])) as [SnapshotNotes, SnapshotNotes]
  const ownerOnly = new Set([...before.private, ...after.private])
  const edits = (await store.editsBetween(begin.snapshot, endSnapshot))
    // A file that one snapshot left out only seems to have been created or deleted.
    .filter(({ path, from, to }) => (from || !isSkipped(before, path)) && (to || !isSkipped(after, path)))
    .map((edit) => ({ ...edit, isPrivate: ownerOnly.has(edit.path) }))
  return { before, after, edits }
}

export function spansOf(entries: readonly Entry[]): { begin: Begin; end?: End }[] {
  const spans: { begin: Begin; end?: End }[] = []
  for (const entry of entries) {
    if (entry.type === 'begin') spans.push({ begin: entry })
    if (entry.type !== 'end') continue
    const span = spans.findLast(({ begin }) => begin.folder === entry.folder)
    if (span) span.end ??= entry
  }
  return spans
}

function isAlive(marker: string): boolean {
  return Boolean(entryAt(marker) && liveOwnerOf(marker))
}

const skippedPaths = new WeakMap<SnapshotNotes, Set<string>>()

function isSkipped(notes: SnapshotNotes, path: string): boolean {
  if (!skippedPaths.has(notes)) skippedPaths.set(notes, new Set(notes.skipped.map(([each]) => each)))
  return pathAndFolders(path).some((part) => skippedPaths.get(notes)!.has(part))
}

/** Whether the file, or anything in the folder, last changed at one of these times. */
function changedDuring(file: string, spans: readonly (readonly [number, number])[]): boolean {
  const stats = entryAt(file)
  if (!stats) return false
  if (spans.some(([from, to]) => stats.ctimeMs >= from && stats.ctimeMs <= to)) return true
  try {
    return stats.isDirectory() && readdirSync(file).some((name) => changedDuring(join(file, name), spans))
  } catch {
    return false
  }
}
