import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { isInside, placesOf, removeAbandonedDrafts } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { realPath, type SandboxMode, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { FsError } from './error.ts'
import { FileSystem, type FsResolveOptions } from './file-system.ts'
import { attempt } from './local/failures.ts'
import { Gate } from './local/gate.ts'
import { withLookAlikes } from './local/look-alike.ts'
import { withFolder } from './local/paths.ts'
import { infoOf, loadBytes, statsAt, tooLargeError } from './local/read.ts'
import { loadText, maskedStream, streamText } from './local/text.ts'
import { editInPlace, writeWhole } from './local/write.ts'
import {
  FsTargetKey,
  type FsDirEntry,
  type FsEditIntent,
  type FsEditOutcome,
  type FsEditRequest,
  type FsInfo,
  type FsPathInfo,
  type FsTarget,
  type FsTextStream,
  type FsWriteIntent,
  type FsWriteOptions,
  type FsWriteOutcome,
} from './types.ts'

export interface LocalFileSystemConfig {
  /** Where a relative path starts when the caller names no folder. */
  cwd?: string
}

/** `ctx.fs` on this machine's disk, under `ctx.sandboxPolicy` if one is mounted. */
export class LocalFileSystem extends FileSystem {
  static Config: Schema<LocalFileSystemConfig> = Schema.object({ cwd: Schema.string() })

  private readonly cwd: string
  private readonly userHome: string
  private readonly gate: Gate
  /** The last change that is queued for each file. */
  private readonly changes = new Map<string, Promise<unknown>>()

  constructor(ctx: Context, config: LocalFileSystemConfig = {}) {
    super(ctx)
    const { cwd, userHome } = placesOf(ctx)
    this.userHome = userHome
    this.cwd = resolve(cwd, expandTilde(config.cwd ?? '.', userHome))
    this.gate = new Gate(ctx)
  }

  override get sandboxMode(): SandboxMode | undefined {
    return this.gate.defaultMode
  }

  async resolve(path: string, { cwd, signal, policy }: FsResolveOptions = {}): Promise<FsTarget> {
    return attempt('find', path, signal, async () => this.targetAt(this.absolute(path, cwd), policy))
  }

  override async spellingOf(path: string, { cwd, policy }: FsResolveOptions = {}): Promise<string> {
    const absolute = this.absolute(path, cwd)
    if (existsSync(absolute)) return path
    const denialOf = this.gate.rules(policy)
    const found = withLookAlikes(absolute, (place) => {
      const target = this.targetAt(place, policy)
      return denialOf('read', target) ? undefined : target.targetKey
    })
    if (found === absolute) return path
    return isAbsolute(path) ? found : relative(this.absolute('.', cwd), found)
  }

  override cleanUpAfterCrash(target: FsTarget, policy?: SandboxPolicy): Promise<void> {
    // The write may have been approved under a wider policy, and only Keel's own temporary files are deleted.
    return this.reading(target, undefined, policy, () =>
      withFolder(dirname(target.targetKey), async (folder) => removeAbandonedDrafts(folder)),
    )
  }

  processPath(target: FsTarget): string {
    return target.targetKey
  }

  fileUrl(target: FsTarget): string {
    return pathToFileURL(target.targetKey).href
  }

  contains(parent: FsTarget, child: FsTarget): boolean {
    return isInside(parent.targetKey, child.targetKey)
  }

  stat(target: FsTarget, signal?: AbortSignal, policy?: SandboxPolicy): Promise<FsInfo | undefined> {
    return this.reading(target, signal, policy, async () => {
      const stats = await statsAt(target.targetKey)
      if (!stats) return undefined
      const info = infoOf(stats)
      if (info.type !== 'symlink') return info as FsInfo
      throw new FsError(`"${target.displayPath}" is a loop of links, or has just become a link.`, 'FS_IO_ERROR')
    })
  }

  async lstat(
    path: string,
    { cwd }: FsResolveOptions = {},
    signal?: AbortSignal,
    policy?: SandboxPolicy,
  ): Promise<FsPathInfo | undefined> {
    const absolute = this.absolute(path, cwd)
    const folder = this.targetAt(dirname(absolute), policy)
    return attempt('read', absolute, signal, async () => {
      const stats = await statsAt(join(folder.targetKey, basename(absolute)))
      // A link tells nothing of its target, so only the folder that holds it must be readable.
      this.gate.check('read', stats?.isSymbolicLink() ? folder : this.targetAt(absolute, policy), policy)
      return stats && infoOf(stats)
    })
  }

  readText(target: FsTarget, signal?: AbortSignal, policy?: SandboxPolicy): Promise<string> {
    return this.reading(target, signal, policy, async (masked) => masked ?? (await loadText(target, signal)).text)
  }

  streamText(target: FsTarget, signal?: AbortSignal, policy?: SandboxPolicy): Promise<FsTextStream> {
    return this.reading(target, signal, policy, async (masked) =>
      masked === undefined ? streamText(target, signal) : maskedStream(masked),
    )
  }

  readBytes(
    target: FsTarget,
    signal: AbortSignal | undefined,
    maxBytes: number,
    policy?: SandboxPolicy,
  ): Promise<Uint8Array> {
    return this.reading(target, signal, policy, async (masked) => {
      if (masked === undefined) return loadBytes(target, signal, maxBytes)
      if (Buffer.byteLength(masked) > maxBytes) throw tooLargeError(target, maxBytes)
      return Buffer.from(masked)
    })
  }

  listDir(target: FsTarget, signal?: AbortSignal, policy?: SandboxPolicy): Promise<FsDirEntry[]> {
    return this.reading(target, signal, policy, async () => {
      const names = await withFolder(target.targetKey, (folder) => readdir(folder))
      const denialOf = this.gate.rules(policy)
      const entries: FsDirEntry[] = []
      for (const name of names.sort()) {
        signal?.throwIfAborted()
        const entry = this.targetAt(join(target.displayPath, name), policy)
        // As in a shell, an entry that cannot be examined still shows its name.
        const stats = denialOf('read', entry) ? undefined : await statsAt(entry.targetKey).catch(() => undefined)
        const info = stats && !stats.isSymbolicLink() ? (infoOf(stats) as FsInfo) : undefined
        entries.push({ name, type: 'other', target: entry, ...info })
      }
      return entries
    })
  }

  writeText(
    target: FsTarget,
    content: string,
    intent?: FsWriteIntent,
    signal?: AbortSignal,
    policy?: SandboxPolicy,
    options?: FsWriteOptions,
  ): Promise<FsWriteOutcome> {
    return this.changing(target, signal, policy, () => writeWhole(target, content, intent, signal, options))
  }

  editText(
    target: FsTarget,
    request: FsEditRequest,
    intent?: FsEditIntent,
    signal?: AbortSignal,
    policy?: SandboxPolicy,
  ): Promise<FsEditOutcome> {
    return this.changing(target, signal, policy, () => editInPlace(target, request, intent, signal))
  }

  private absolute(path: string, cwd = '.'): string {
    return resolve(this.cwd, cwd, expandTilde(path, this.userHome))
  }

  private targetAt(displayPath: string, policy: SandboxPolicy | undefined): FsTarget {
    const onHost = (policy && this.ctx.get('sandbox')?.hostPath?.(displayPath, policy)) ?? displayPath
    return { targetKey: FsTargetKey(realPath(onHost)), displayPath }
  }

  /** `work` must use `masked`, if it is given, and not the content of the file. */
  private reading<T>(
    target: FsTarget,
    signal: AbortSignal | undefined,
    policy: SandboxPolicy | undefined,
    work: (masked: string | undefined) => Promise<T>,
  ): Promise<T> {
    return attempt('read', target.displayPath, signal, () => work(this.gate.checkRead(target, policy)))
  }

  /** Changes to one file take turns, so that of two agents that read the same version only one succeeds. */
  private async changing<T>(
    target: FsTarget,
    signal: AbortSignal | undefined,
    policy: SandboxPolicy | undefined,
    work: () => Promise<T>,
  ): Promise<T> {
    const { changes, gate } = this
    const run = (): Promise<T> =>
      attempt('write', target.displayPath, signal, () => {
        gate.check('write', target, policy)
        return work()
      })
    const change = changes.get(target.targetKey)?.then(run, run) ?? run()
    changes.set(target.targetKey, change)
    try {
      return await change
    } finally {
      if (changes.get(target.targetKey) === change) changes.delete(target.targetKey)
    }
  }
}

export default LocalFileSystem
