import { HarnessError } from '@dsh-keel/dsh-common'
import type { SessionEvent, SessionHeader } from '@dsh-keel/dsh-session'
import type { SearchHit } from '@dsh-keel/dsh-session/persistence'

export class SessionQueryError extends HarnessError {
  override name = 'SessionQueryError'
}

export interface SessionRecord {
  header: SessionHeader
  /** It is open in this process. */
  live: boolean
  persisted: boolean
}

export interface SessionLog {
  session: SessionHeader
  events: readonly SessionEvent[]
}

export interface EventRecord {
  sessionId: string
  seq: number
  type: string
  time: number
  /** Whether the model still sees it, once saw it, or never did. */
  surface: 'current' | 'shadowed' | 'log-only'
}

/** Both ends count. */
export interface Range {
  from?: number
  to?: number
}

/** A session must pass every filter, and passes a list if it has one of the values. */
export type SessionResultFilter =
  | { kind: 'id' | 'cwd' | 'parent'; values: readonly (string | null)[] }
  | { kind: 'availability'; values: readonly ('live' | 'persisted')[] }
  | ({ kind: 'created-at' } & Range)

export type EventResultFilter =
  | { kind: 'type' | 'surface'; values: readonly string[] }
  | ({ kind: 'seq' | 'time' } & Range)
  | { kind: 'text'; text: string }

export interface SearchRequest {
  query: string
  limit?: number
  /** The `nextCursor` of the page before. */
  cursor?: string
}

export interface Page<Item> {
  items: Item[]
  nextCursor?: string
}

export type EventHit = EventRecord & { snippet: string }

export interface SessionHit extends SessionRecord {
  /** Absent if only the title or the id matched. */
  bestMatch?: Omit<EventHit, 'time' | 'surface'>
  /** What the store found. Another engine need not give it. */
  stored?: SearchHit
}

export interface LineageNode {
  session: SessionRecord
  descendants: LineageNode[]
}
