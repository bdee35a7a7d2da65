import { closeSync, constants, mkdirSync, openSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fingerprint, type Places } from '@dsh-keel/dsh-common'
import { covers, entriesOf, exists, isFolder, readSmallFile, realPath } from '@dsh-keel/dsh-sandbox/paths'
import { ageMs, discardTrees, runInBackground } from './temp-files.ts'

/** The variable by which each tool is told where to keep its cache, and its folder in ours. */
const CACHE_VARIABLES = {
  XDG_CACHE_HOME: '',
  npm_config_cache: 'npm',
  // On Linux, node-gyp follows XDG_CACHE_HOME, and npm warns of this variable at every run.
  ...(process.platform === 'darwin' && { npm_config_devdir: 'node-gyp' }),
  pnpm_config_store_dir: 'pnpm-store',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-berry',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  GOCACHE: 'go-build',
  GOMODCACHE: 'go-mod',
  CCACHE_DIR: 'ccache',
  CARGO_HOME: 'cargo',
  GRADLE_USER_HOME: 'gradle',
}

/** Where these tools keep their caches when no variable is set, from the user's home. */
const DEFAULT_FOLDERS: Partial<Record<string, string>> = { CARGO_HOME: '.cargo', GRADLE_USER_HOME: '.gradle' }

/** Programs that the user has installed among their caches. Commands go on finding them there, read-only. */
const INSTALLED_IN_CACHE = {
  PLAYWRIGHT_BROWSERS_PATH: 'ms-playwright',
  CYPRESS_CACHE_FOLDER: 'Cypress',
}

/**
 * Variables that point tools at the caches in `folder`. A cache of the user's own is used only if they have made it writable.
 * @param writable The writable folders that the user has named.
 */
export function cacheEnvironment(folder: string, places: Places, writable: readonly string[]): Record<string, string> {
  const env: Record<string, string> = {}
  for (const [name, subfolder] of Object.entries(CACHE_VARIABLES)) {
    const own = places.env[name] || (DEFAULT_FOLDERS[name] && join(places.userHome, DEFAULT_FOLDERS[name]))
    env[name] = own && writable.some((root) => covers(root, realPath(own))) ? own : join(folder, subfolder)
  }
  for (const [name, subfolder] of Object.entries(INSTALLED_IN_CACHE)) {
    const own = places.env[name] || join(places.env.XDG_CACHE_HOME || join(places.userHome, '.cache'), subfolder)
    if (exists(own)) env[name] = own
  }
  const [repository, usersOwn] = [join(folder, 'maven'), join(places.userHome, '.m2/repository')]
  // Maven splits its options at spaces. From 3.9 on it also reads the tail, and never writes there.
  if (!/\s/.test(repository + usersOwn) && !writable.some((root) => covers(root, realPath(usersOwn))))
    env.MAVEN_OPTS = `-Dmaven.repo.local=${repository} -Dmaven.repo.local.tail=${usersOwn}`
  // npm would try the network after every script.
  return { ...env, npm_config_update_notifier: 'false' }
}

/** The folder that holds the caches of every workspace. */
export function cachesRoot(places: Places): string {
  return join(realPath(places.home), 'sandbox-cache')
}

/**
 * The caches of one workspace. Beside the folder, out of commands' reach, `NAME.size` holds its size in kilobytes,
 * and its time says when the workspace was last used.
 */
export class WorkspaceCache {
  readonly path: string

  constructor(places: Places, workspaceRoot: string) {
    this.path = join(cachesRoot(places), fingerprint(workspaceRoot, 16))
  }

  /** Creates the folder if need be. Returns false if it cannot, as when the home folder is read-only. */
  create(places: Places): boolean {
    try {
      if (isFolder(this.path) || mkdirSync(this.path, { recursive: true, mode: 0o700 }) === undefined) return true
      // Cargo keeps its settings beside its cache.
      const settings = join(places.env.CARGO_HOME || join(places.userHome, '.cargo'), 'config.toml')
      if (!exists(settings)) return true
      mkdirSync(join(this.path, 'cargo'))
      symlinkSync(settings, join(this.path, 'cargo/config.toml'))
      return true
    } catch {
      return false
    }
  }

  /** Discards the caches that were used longest ago, and are not in use, until all together are within the limit. */
  keepWithin(maxBytes: number, inUse: ReadonlySet<string>): void {
    const root = dirname(this.path)
    const caches = entriesOf(root)
      .filter(({ name }) => name.endsWith('.size'))
      .map(({ name }) => join(root, name))
      .map((note) => ({ note, age: ageMs(note), bytes: 1024 * (Number.parseInt(readSmallFile(note) ?? '') || 0) }))
      .sort((a, b) => b.age - a.age)
    let total = caches.reduce((sum, { bytes }) => sum + bytes, 0)
    for (const { note, bytes } of caches) {
      const folder = note.slice(0, -'.size'.length)
      if (total <= maxBytes || inUse.has(folder)) continue
      discardTrees([folder])
      rmSync(note, { force: true })
      total -= bytes
    }
  }

  /** Measures the folder in the background, for the next session's `keepWithin`. */
  measure(): void {
    if (entriesOf(this.path).length === 0) return
    // The old figure stands until the new one is written over it.
    const note = openSync(`${this.path}.size`, constants.O_WRONLY | constants.O_CREAT)
    runInBackground('exec du -sk "$1"', [this.path], note)
    closeSync(note)
  }
}
