import type { Agent } from '@dsh-keel/dsh-agent'

export type LspOperation = 'goToDefinition' | 'findReferences' | 'goToImplementation' | 'hover'

/** As in the protocol: both count from 0, and `character` counts UTF-16 code units. */
export type Position = { line: number; character: number }
export type Range = { start: Position; end: Position }
export type Location = { uri: string; range: Range }

export interface LspQuery {
  operation: LspOperation
  /** A relative path starts at the workspace. */
  filePath: string
  position: Position
  /** By default, the agent's folder or else the host's. */
  workspaceRoot?: string | undefined
  /** The server runs in this agent's sandbox, and ends with it. */
  agent?: Agent | undefined
}

export type LspResult =
  | { kind: 'locations'; locations: Location[]; resolvedWorkspaceUri: string }
  | { kind: 'hover'; hover: { contents: string; range?: Range } | null }

export interface LspProvider {
  readonly id: string
  /** Such as `{ '.zig': 'zig' }`. */
  readonly extensionToLanguage: Readonly<Record<string, string>>
  query(request: LspQuery & { workspaceRoot: string; languageId: string }, signal?: AbortSignal): Promise<LspResult>
}

/** How to start a language server that speaks over its stdin and stdout. */
export interface ServerSpec {
  /** A program's name or absolute path. */
  command: string
  args?: readonly string[]
  extensionToLanguage: Readonly<Record<string, string>>
  env?: Readonly<Record<string, string>>
  initializationOptions?: unknown
  /** The answers to the server's `workspace/configuration` requests. */
  configuration?: unknown
  /** A pattern for what the server logs once it has listed the project's files. Until then, it misses references. */
  listedMessage?: string
}

/** A server whose program has been found. `command` is its absolute path. */
export interface FoundServer extends ServerSpec {
  id: string
}

export interface FileChange {
  /** Absolute. */
  path: string
  /** Null for a new file. */
  before: string | null
  after: string
}

/** An error in a file. `line` and `character` count from 1. */
export interface Problem {
  path: string
  line: number
  character: number
  message: string
}
