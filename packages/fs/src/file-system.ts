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
  FsTextStream,
  FsWriteIntent,
  FsWriteOptions,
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
  /** With a session's policy, `/tmp` means what it does to that session's commands. */
  policy?: SandboxPolicy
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

  /**
   * The path as the disk spells it. A missing name is replaced by the one that differs from it only in ways that a
   * person cannot see, such as a decomposed accent. A path that needs no such change is returned as it was given.
   */
  async spellingOf(path: string, _options?: FsResolveOptions): Promise<string> {
    return path
  }

  /** Deletes what a write to the target left beside it when its process was killed. */
  async cleanUpAfterCrash(_target: FsTarget, _policy?: SandboxPolicy): Promise<void> {}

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

  /** The file's text, whatever its encoding, without a byte order mark. */
  abstract readText(target: FsTarget, signal?: AbortSignal, policy?: SandboxPolicy): Promise<string>

  /** The same text in pieces, for a UTF-8 file of any size. */
  abstract streamText(target: FsTarget, signal?: AbortSignal, policy?: SandboxPolicy): Promise<FsTextStream>

  /** Fails with `FS_TOO_LARGE` rather than return part of a file. */
  abstract readBytes(
    target: FsTarget,
    signal: AbortSignal | undefined,
    maxBytes: number,
    policy?: SandboxPolicy,
  ): Promise<Uint8Array>

  /** The entries, sorted by name. */
  abstract listDir(target: FsTarget, signal?: AbortSignal, policy?: SandboxPolicy): Promise<FsDirEntry[]>

  /** Replaces the whole file atomically, keeping its encoding and byte order mark. Missing folders are made. */
  abstract writeText(
    target: FsTarget,
    content: string,
    intent?: FsWriteIntent,
    signal?: AbortSignal,
    policy?: SandboxPolicy,
    options?: FsWriteOptions,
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
