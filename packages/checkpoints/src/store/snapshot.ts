// Saves a folder as a commit without parents. When nothing has changed, that takes one `git status`.
import { createHash } from 'node:crypto'
import { accessSync, constants, readFileSync, writeFileSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { HarnessError, isInside, writeFileAtomicSync } from '@dsh-keel/dsh-common'
import { outerIgnoreRules, repositoryOf, ruleFor } from './excludes.ts'
import { asInput, fieldsOf, runGit } from './git.ts'
import { hashListing } from './listing.ts'
import { pathAndFolders, statsInside } from './paths.ts'
import { FILE_MODE, indexLine, type Store } from './store.ts'

export type SkipReason = 'ignored' | 'too large' | 'unreadable'

/** What a snapshot knows besides its files. It is the commit's message. */
export interface SnapshotNotes {
  /** What was there but is not in the snapshot. A path that ends in `/` stands for a whole folder. */
  readonly skipped: readonly (readonly [path: string, reason: SkipReason])[]
  /** Files that only their owner could read, which git's modes cannot say. */
  readonly private: readonly string[]
}

export interface SnapshotOptions {
  readonly maxFileBytes: number
  /** How much one snapshot may add to the store. */
  readonly maxNewBytes: number
  readonly maxNewFiles: number
  /** Keel's home, which is never saved. */
  readonly home: string
  /** Stop saving what has come to be ignored. Never in the middle of a change, whose files would then be lost. */
  readonly applyIgnoreRules: boolean
}

export interface Snapshot {
  readonly id: string
  readonly newBytes: number
}

/** What the last snapshot left for the next one. */
interface State {
  readonly commit?: string
  readonly notes: SnapshotNotes
  /** A hash of what was ignored when the ignore rules were last applied. */
  readonly rulesAppliedTo?: string
  /** What {@link hashListing} gave just before the snapshot. */
  readonly listing?: string
  /** A hash of the rules and limits under which it was taken. */
  readonly conditions?: string
}

/** Git's status, as paths. */
interface Status {
  readonly changed: string[]
  readonly ignored: string[]
  readonly repositories: string[]
  /** The index differs from the last snapshot. */
  isStaged: boolean
}

/** Call it with the store locked. @throws HarnessError `CHECKPOINT_TOO_LARGE`, or an error of git's. */
export async function takeSnapshot(store: Store, options: SnapshotOptions): Promise<Snapshot> {
  const state = readState(store)
  const ownFolder = isInside(store.folder, options.home) ? relative(store.folder, options.home) : undefined
  const rules = [...outerIgnoreRules(store.folder), ...(ownFolder ? [ruleFor(ownFolder)] : [])]
  const conditions = hashOf([...rules, `${options.maxFileBytes}`])
  const notListed = new Set([`${ownFolder}/`, ...state.notes.skipped.map(([path]) => path)])
  const listing = state.listing === 'large' ? 'large' : hashListing(store.folder, notListed)
  const isUnchanged = listing && listing !== 'large' && listing === state.listing && conditions === state.conditions
  if (isUnchanged && state.commit && state.rulesAppliedTo) return { id: state.commit, newBytes: 0 }

  writeFileSync(join(store.dir, 'info/exclude'), rules.join('\n'))
  let status = await readStatus(store)
  let { rulesAppliedTo } = state
  if (status.changed.some((path) => basename(path) === '.gitignore')) rulesAppliedTo = undefined
  if (options.applyIgnoreRules && rulesAppliedTo !== hashOf(status.ignored)) {
    if (await applyIgnoreRules(store, status.ignored)) status = await readStatus(store)
    rulesAppliedTo = hashOf(status.ignored)
  }
  const entered = new Set<string>()
  while (await enterRepositories(store, status, entered)) status = await readStatus(store)

  const { notes, added, newBytes, hasChanges } = await prepareIndex(store, status, state.notes, options)
  const ignored = status.ignored.filter((path) => path !== `${ownFolder}/`)
  const message = { ...notes, skipped: [...ignored.map((path) => [path, 'ignored'] as const), ...notes.skipped] }
  let { commit } = state
  if (!commit || hasChanges || status.isStaged || JSON.stringify(message) !== JSON.stringify(state.notes)) {
    commit = await store.commit(added, JSON.stringify(message))
    writeFileAtomicSync(join(store.dir, 'HEAD'), `${commit}\n`)
  }
  // The listing passed over the folders that were skipped last time, so it holds only if those are still the same.
  const isStale = JSON.stringify(message.skipped) !== JSON.stringify(state.notes.skipped)
  const next = JSON.stringify({
    commit,
    notes: message,
    rulesAppliedTo,
    listing: isStale ? undefined : listing,
    conditions,
  })
  if (next !== JSON.stringify(state)) writeFileAtomicSync(join(store.dir, 'state.json'), next)
  return { id: commit, newBytes }
}

export async function readNotes(store: Store, snapshots: readonly string[]): Promise<SnapshotNotes[]> {
  const notes: SnapshotNotes[] = []
  for await (const commit of store.read(snapshots))
    notes.push(JSON.parse(commit.toString('utf8', commit.indexOf('\n\n'))))
  return notes
}

function readState(store: Store): State {
  const read = (name: string): string => readFileSync(join(store.dir, name), 'utf8')
  try {
    const state: State = JSON.parse(read('state.json'))
    return state.commit === read('HEAD').trim() ? state : { notes: state.notes }
  } catch {
    // The store is new, or its last snapshot was cut short. The next commit starts the state again.
    return { notes: { skipped: [], private: [] } }
  }
}

function hashOf(paths: readonly string[]): string {
  return createHash('sha256').update(asInput(paths)).digest('hex')
}

async function readStatus(store: Store): Promise<Status> {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching']
  const status: Status = { changed: [], ignored: [], repositories: [], isStaged: false }
  for (const line of fieldsOf(await store.git(['status', ...flags]))) {
    const [inIndex, inTree, path] = [line[0]!, line[1], line.slice(3)]
    if (inIndex === '!') status.ignored.push(path)
    else if (path.endsWith('/')) status.repositories.push(path)
    else if (inTree !== ' ') status.changed.push(path)
    status.isStaged ||= !'!? '.includes(inIndex)
  }
  return status
}

/**
 * Git does not look into another repository, such as a submodule, unless the index has a path in it. So each gets an
 * entry for a file that does not exist, which the next status reports as deleted. Resolves to whether any got one.
 */
async function enterRepositories(store: Store, { repositories }: Status, entered: Set<string>): Promise<boolean> {
  const fresh = repositories.filter((path) => !entered.has(path))
  for (const path of fresh) entered.add(path)
  return addEmptyEntries(
    store,
    fresh.map((path) => `${path}.keel-no-such-file`),
  )
}

/** Makes git treat paths as tracked, so that the next status reports their real content as a change. */
async function addEmptyEntries(store: Store, paths: readonly string[]): Promise<boolean> {
  if (paths.length === 0) return false
  const empty = { mode: FILE_MODE, blob: await store.write(new Uint8Array()) }
  await setEntries(
    store,
    paths.map((path) => indexLine(path, empty)),
  )
  return true
}

async function setEntries(store: Store, lines: readonly string[]): Promise<void> {
  if (lines.length > 0) await store.git(['update-index', '-z', '--index-info'], asInput(lines))
}

/** As in the user's repository, a rule does not apply to a file that it tracks. Resolves to whether the index changed. */
async function applyIgnoreRules(store: Store, ignored: readonly string[]): Promise<boolean> {
  const [tracked, savedButIgnored] = await Promise.all([
    trackedByUser(store),
    store.git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']).then(fieldsOf),
  ])
  const unwanted = savedButIgnored.filter((path) => !tracked.has(path))
  await setEntries(
    store,
    unwanted.map((path) => indexLine(path, null)),
  )
  const left = new Set(ignored)
  const wanted = [...tracked].filter((path) => pathAndFolders(path).some((part) => left.has(part)))
  return (await addEmptyEntries(store, wanted)) || unwanted.length > 0
}

async function trackedByUser({ folder, searchPath }: Store): Promise<Set<string>> {
  if (!repositoryOf(folder)) return new Set()
  // This only reads the index. The file monitor is the one setting that could make it run a program.
  const args = ['-c', 'core.fsmonitor=false', '-c', 'safe.directory=*', 'ls-files', '-z']
  return new Set(await runGit(args, { cwd: folder, searchPath: searchPath() }).then(fieldsOf, () => []))
}

/** Takes what is gone or cannot be saved out of the index. The files in `added` are left for the commit to put in. */
async function prepareIndex(
  store: Store,
  { changed }: Status,
  previous: SnapshotNotes,
  { maxFileBytes, maxNewBytes, maxNewFiles }: SnapshotOptions,
): Promise<{ notes: SnapshotNotes; added: string[]; newBytes: number; hasChanges: boolean }> {
  if (changed.length > maxNewFiles) throw tooLarge(`${maxNewFiles} files`)
  const skippedBefore = new Map(previous.skipped)
  const ownerOnly = new Set(previous.private)
  const skipped: [string, SkipReason][] = []
  const added: string[] = []
  const removed: string[] = []
  let newBytes = 0
  for (const path of changed) {
    const file = examine(store.folder, path, maxFileBytes)
    ownerOnly.delete(path)
    if (typeof file === 'object') {
      added.push(path)
      newBytes += file.size
      if (file.isPrivate) ownerOnly.add(path)
      continue
    }
    if (file) skipped.push([path, file])
    // A file that stays too large is reported by every status, and is no change.
    if (!file || skippedBefore.get(path) !== file) removed.push(path)
  }
  if (newBytes > maxNewBytes) throw tooLarge(`${Math.round(maxNewBytes / 1024 ** 2)} MB`)

  await setEntries(
    store,
    removed.map((path) => indexLine(path, null)),
  )
  return { notes: { skipped, private: [...ownerOnly] }, added, newBytes, hasChanges: added.length + removed.length > 0 }
}

/** A file or link that can be saved, or why it cannot, or undefined if there is none at this path. */
function examine(
  folder: string,
  path: string,
  maxFileBytes: number,
): { size: number; isPrivate: boolean } | SkipReason | undefined {
  try {
    const stats = statsInside(folder, path)
    // A name that is not UTF-8 has been changed by decoding it, and cannot be found again.
    if (!stats) return path.includes('\ufffd') ? 'unreadable' : undefined
    if (!stats.isFile() && !stats.isSymbolicLink()) return undefined
    if (stats.size > maxFileBytes) return 'too large'
    if (stats.isFile()) accessSync(join(folder, path), constants.R_OK)
    return { size: stats.size, isPrivate: (stats.mode & 0o077) === 0 }
  } catch {
    return 'unreadable'
  }
}

function tooLarge(limit: string): HarnessError {
  return new HarnessError(`it has more than ${limit} that git does not ignore`, 'CHECKPOINT_TOO_LARGE')
}
