import type { ContentBlock } from '@dsh-keel/dsh-llm'

export interface FileLocation {
  path: string
  line?: number
}

export interface FileDiff {
  path: string
  /** Null for a new file, or when the old text is not known. */
  oldText: string | null
  newText: string
}

/** How a front end should show a call. */
export type ToolCallView =
  | {
      card: 'generic'
      title: string
      kind?: 'read' | 'edit' | 'delete' | 'move' | 'search' | 'execute' | 'fetch' | 'other'
      rawInput?: unknown
      content?: ContentBlock[]
      locations?: FileLocation[]
    }
  | { card: 'terminal'; title: string; description?: string; cwd?: string }
  | { card: 'diff'; title: string; diffs: FileDiff[]; locations?: FileLocation[] }

/** How a front end should show a result. */
export type ToolResultView =
  | { card: 'generic'; title?: string; content?: ContentBlock[] }
  | { card: 'terminal'; title?: string; output?: string; exitCode?: number; signal?: string }
  | { card: 'diff'; title?: string; diffs: FileDiff[] }
  | { card: 'read' | 'search' | 'web'; title?: string; [key: string]: unknown }
