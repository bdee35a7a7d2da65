import { utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Places } from '@dsh-keel/dsh-common'
import type { PublishedPort, SandboxLayout, SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import type { Backend, BackendSession, Confinement } from './backend.ts'
import { cacheEnvironment, cachesRoot, WorkspaceCache } from './caches.ts'
import { Claims } from './claims.ts'
import { clearOldTempFiles } from './temp-files.ts'
import { WatchedPaths } from './watched-paths.ts'

export interface SessionSettings {
  readonly places: Places
  readonly maxCacheBytes: number
  readonly keepTempDays: number
}

/** A layout with the workspace's caches added, and the variables that lead tools to them. */
interface LayoutWithCaches {
  readonly layout: SandboxLayout
  readonly env: Record<string, string>
}

/** What one session has under any back end: its temp folder, its workspace's caches, and the paths that are watched. */
export class SandboxSession {
  readonly #backend: Backend
  readonly #inner: BackendSession
  readonly #settings: SessionSettings
  readonly #tempDir: string
  readonly #claims: Claims
  readonly #releases: (() => void)[] = []
  readonly #caches = new Map<string, WorkspaceCache | undefined>()
  readonly #layouts = new WeakMap<SandboxLayout, LayoutWithCaches>()
  readonly #watched = new WatchedPaths()
  #running = 0

  constructor(backend: Backend, inner: BackendSession, tempDir: string, settings: SessionSettings) {
    this.#backend = backend
    this.#inner = inner
    this.#settings = settings
    this.#tempDir = tempDir
    this.#claims = new Claims(dirname(tempDir), 'folders')
    this.#releases.push(this.#claims.add(tempDir))
    utimesSync(tempDir, new Date(), new Date())
    clearOldTempFiles(dirname(tempDir), settings.keepTempDays)
  }

  /** Call `finish` when the command has ended. It returns the protected paths that have been put back. */
  enter(
    policy: SandboxPolicy,
    given: SandboxLayout,
    text: string,
    willSpawn: boolean,
  ): Confinement & { env: Record<string, string>; finish(): string[] } {
    const { layout, env } = this.#addCaches(policy, given)
    // The user may delete the caches at any time.
    this.#caches.get(policy.workspaceRoot)?.create(this.#settings.places)
    const confinement = this.#inner.enter(policy, layout, text)
    this.#watched.restore()
    this.#watched.watch(layout, this.#backend.mounts)
    this.#inner.restoreIfKilled?.(this.#watched.paths)
    if (willSpawn) confinement.warmUp?.()
    this.#running++
    let finished = false
    const finish = (): string[] => {
      if (!finished) this.#running--
      finished = true
      confinement.leave?.()
      const { standIns } = this.#inner
      if (this.#watched.isEmpty && (standIns?.isEmpty ?? true)) return []
      // Asked first: a process that ends after the check below could otherwise get in a last change.
      const isIdle = this.#running === 0 && !this.#inner.isBusy?.()
      const restored = this.#watched.restore()
      if (isIdle) {
        this.#watched.clear()
        this.#inner.restoreIfKilled?.(this.#watched.paths)
        standIns?.release()
      }
      return restored
    }
    return { ...confinement, env, finish }
  }

  hostPath(path: string, policy: SandboxPolicy, layout: SandboxLayout): string {
    const writable = [...layout.writable, cachesRoot(this.#settings.places)]
    return this.#inner.hostPath?.(path, { ...layout, writable }, policy) ?? path
  }

  async published(): Promise<PublishedPort[]> {
    return this.#inner.published?.() ?? []
  }

  stop(): void {
    this.#inner.stop?.()
    this.#watched.restore()
    for (const cache of this.#caches.values()) cache?.measure()
    for (const release of this.#releases) release()
  }

  #addCaches(policy: SandboxPolicy, given: SandboxLayout): LayoutWithCaches {
    const known = this.#layouts.get(given)
    if (known) return known
    // A read-only command must leave nothing that a later session would build from.
    const cache = policy.mode === 'read-only' ? undefined : this.#cacheOf(policy.workspaceRoot)
    const tempDir = this.#tempDir
    const env = {
      ...cacheEnvironment(cache?.path ?? join(tempDir, '.cache'), this.#settings.places, given.writable),
      // These two ignore TMPDIR, and would use a /tmp that they cannot write.
      ...(!this.#backend.enforces.includes('own-tmp') && {
        TMUX_TMPDIR: tempDir,
        JAVA_TOOL_OPTIONS: `-Djava.io.tmpdir="${tempDir}"`,
      }),
    }
    const result = { env, layout: cache ? { ...given, writable: [...given.writable, cache.path] } : given }
    this.#layouts.set(given, result)
    return result
  }

  #cacheOf(workspaceRoot: string): WorkspaceCache | undefined {
    if (this.#caches.has(workspaceRoot)) return this.#caches.get(workspaceRoot)
    const { places, maxCacheBytes } = this.#settings
    const cache = new WorkspaceCache(places, workspaceRoot)
    cache.keepWithin(maxCacheBytes, this.#claims.livePaths())
    this.#releases.push(this.#claims.add(cache.path))
    this.#caches.set(workspaceRoot, cache.create(places) ? cache : undefined)
    return this.#caches.get(workspaceRoot)
  }
}
