import { Store } from './store/store.ts'
import { takeSnapshot, type Snapshot } from './store/snapshot.ts'

export interface Config {
  /** The most that all checkpoints together take on disk. */
  maxBytes: number
  /** A larger file is not saved. */
  maxFileBytes: number
  /** A folder with more files is not saved. */
  maxFiles: number
  /** Turns older than this can no longer be undone. */
  keepDays: number
}

/** Where checkpoints are kept, and within what limits. */
export interface Settings extends Config {
  /** The folder that holds all checkpoints. */
  readonly root: string
  readonly home: string
  /** Where to look for git. Finding that out follows every link on the PATH, and many turns run no git. */
  searchPath(): string
}

export function storeOf(settings: Settings, folder: string): Store {
  return new Store(settings.root, folder, settings.searchPath)
}

/** Runs `work` with the stores of these folders locked. They are locked in one order, so that no two callers deadlock. */
export function withStoresLocked<T>(settings: Settings, folders: Iterable<string>, work: () => Promise<T>): Promise<T> {
  const [first, ...rest] = [...new Set(folders)].sort()
  return first === undefined ? work() : storeOf(settings, first).locked(() => withStoresLocked(settings, rest, work))
}

/** Takes a snapshot and hands it to `record` while the store is still locked, so that no clean-up can come between. */
export function snapshotFolder<T>(
  settings: Settings,
  folder: string,
  moment: 'begin' | 'end',
  record: (snapshot: Snapshot, store: Store) => T | Promise<T>,
): Promise<T> {
  const { home, maxBytes, maxFileBytes, maxFiles } = settings
  const limits = { maxFileBytes, maxNewBytes: maxBytes / 2, maxNewFiles: maxFiles }
  const store = storeOf(settings, folder)
  const take = (): Promise<Snapshot> => takeSnapshot(store, { ...limits, home, applyIgnoreRules: moment === 'begin' })
  // Git gives up on a file that changes while it reads it, which a second try usually gets past.
  const takeAgain = (error: { code?: string }) => (error.code === 'GIT_FAILED' ? take() : Promise.reject(error))
  return store.locked(async () => record(await take().catch(takeAgain), store))
}
