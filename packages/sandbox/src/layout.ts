import { canonicalPath } from './paths.ts'
import type { SandboxPolicy } from './policy.ts'

/** A path that must not change, and how a back end can stop it from being created while it is missing. */
export interface ProtectedPath {
  readonly path: string
  /** An empty `folder` or `file` may stand in for it. With `remove`, even an empty one would do harm. */
  readonly whenMissing?: 'folder' | 'file' | 'remove'
}

/** A folder of the host that commands see at `path`. The folders above `path` must not be renamed. */
export interface BoundFolder {
  readonly path: string
  readonly source: string
  readonly writable: boolean
}

/**
 * A policy as real paths, at one moment: the single definition that back ends and file tools both obey.
 * A path is readable and read-only unless a list covers it. The deepest entry wins, and the stricter on a tie.
 */
export interface SandboxLayout {
  readonly tempDir: string
  readonly writable: readonly string[]
  /** Only those inside a writable root. They need not exist. */
  readonly readOnly: readonly ProtectedPath[]
  /** Those that exist. One of them holds every session's temp folder. */
  readonly hidden: readonly string[]
  /** Links inside a writable root that lead to a read-only path, and where each points. */
  readonly links: ReadonlyMap<string, string>
  /**
   * Files that mix settings with secrets, each with a copy that leaves the secrets out. A back end shows the copy,
   * read-only, in the file's place. One that cannot do that hides the file.
   */
  readonly substitutes: ReadonlyMap<string, string>
  /** Parents come first. Only the layout for a back end that can mount has any. */
  readonly binds: readonly BoundFolder[]
}

/** Something that a command changed and that was not kept, because it would have run outside the sandbox. */
export interface RefusedChange {
  readonly path: string
  /** Whole sentences, for the model or the user. */
  readonly message: string
  /** The sandbox stopped the command, and Keel has since made the change for it. */
  readonly completed?: boolean
}

/** The folders that the policy names as writable. None under `read-only`. */
export function writableRoots(policy: SandboxPolicy): string[] {
  if (policy.mode === 'read-only') return []
  return [...new Set([policy.workspaceRoot, ...(policy.writableRoots ?? [])].map(canonicalPath))]
}
