import { Service, type Context } from '@deepseek-ai/cordis'
import type { SandboxMode, SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import type {
  FsDirEntry,
  FsEditIntent,
  FsEditOutcome,
  FsEditRequest,
  FsInfo,
  FsPathInfo,
  FsTarget,
  FsWriteIntent,
  FsWriteOutcome,
} from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    fs: FileSystem
  }
}

export interface FsResolveOptions {
  /** Where a relative path starts. */
  cwd?: string
  signal?: AbortSignal
}

/**
 * `ctx.fs`: the files that tools work on. Every failure is an {@link FsError}.
 * A method that is given no `policy` obeys the deployment's.
 */
export abstract class FileSystem extends Service {
  constructor(ctx: Context) {
    super(ctx, 'fs')
  }

  /** The deployment's mode, or undefined if this provider confines nothing. */
  get sandboxMode(): SandboxMode | undefined {
    return undefined
  }

  /** Follows links, dangling ones too. The target need not exist. */
  abstract resolve(path: string, options?: FsResolveOptions): Promise<FsTarget>

  /** The path by which a command reaches the target. */
  abstract processPath(target: FsTarget): string

  abstract fileUrl(target: FsTarget): string

  /** Whether `child` is `parent` or lies below it. */
  abstract contains(parent: FsTarget, child: FsTarget): boolean

  /** Undefined if nothing is there. */
  abstract stat(target: FsTarget, signal?: AbortSignal, policy?: SandboxPolicy): Promise<FsInfo | undefined>

  /** Like `stat`, but a link at the end of the path is described and not followed. */
  abstract lstat(
    path: string,
    options?: Pick<FsResolveOptions, 'cwd'>,
    signal?: AbortSignal,
    policy?: SandboxPolicy,
  ): Promise<FsPathInfo | undefined>

  /** The file as UTF-8, without a byte order mark. */
  abstract readText(target: FsTarget, signal?: AbortSignal, policy?: SandboxPolicy): Promise<string>

  /** The same text in pieces, for a file of any size. */
  abstract streamText(target: FsTarget, signal?: AbortSignal, policy?: SandboxPolicy): Promise<AsyncIterable<string>>

  /** Fails with `FS_TOO_LARGE` rather than return part of a file. */
  abstract readBytes(
    target: FsTarget,
    signal: AbortSignal | undefined,
    maxBytes: number,
    policy?: SandboxPolicy,
  ): Promise<Uint8Array>

  /** The entries, sorted by name. */
  abstract listDir(target: FsTarget, signal?: AbortSignal, policy?: SandboxPolicy): Promise<FsDirEntry[]>

  /** Replaces the whole file atomically, and makes any missing folders. */
  abstract writeText(
    target: FsTarget,
    content: string,
    intent?: FsWriteIntent,
    signal?: AbortSignal,
    policy?: SandboxPolicy,
  ): Promise<FsWriteOutcome>

  /** Replaces literal text atomically, and leaves the rest of the file as it is. */
  abstract editText(
    target: FsTarget,
    request: FsEditRequest,
    intent?: FsEditIntent,
    signal?: AbortSignal,
    policy?: SandboxPolicy,
  ): Promise<FsEditOutcome>
}
