import { sleep } from '@dsh-keel/dsh-common'
import { crashRepairEvents, type SessionEvent } from '@dsh-keel/dsh-session'
import { LogPersistence } from '@dsh-keel/dsh-session/log'
import {
  sessionNotFound,
  type SearchCandidate,
  type SessionFilter,
  type SessionSummary,
  type StoredSession,
} from '@dsh-keel/dsh-session/persistence'
import { idsStartingWith, listSessions, searchCandidates } from './listing.ts'
import type { PostgresLogs } from './logs.ts'

const UNSTORED_POLL_MS = 250

/** `ctx.sessionPersistence` on PostgreSQL. */
export class PostgresSessionPersistence extends LogPersistence<PostgresLogs> {
  /** No session has a file of its own. */
  locate(): undefined {
    return undefined
  }

  async summaries(filter: SessionFilter = {}): Promise<SessionSummary[]> {
    await this.settled()
    return listSessions(this.store.database, filter)
  }

  async inspect(id: string): Promise<StoredSession> {
    await this.settled(id)
    const open = this.openSession(id)
    if (open) return { meta: open.header, events: open.events, warnings: [] }
    const { header: meta, events, isHeld } = await this.store.read(id)
    return { meta, events: isHeld ? events : events.concat(crashRepairEvents(events)), warnings: [] }
  }

  async *follow(
    id: string,
    { fromSeq = 0, signal }: { fromSeq?: number; signal: AbortSignal },
  ): AsyncIterable<SessionEvent[]> {
    while (!signal.aborted) {
      const isOpen = this.openSession(id)
      const key = await this.store.markFollowed(id)
      if (key) return yield* this.store.follow(id, key, fromSeq, signal)
      if (!isOpen) throw sessionNotFound(id)
      // A new session is stored with its first message.
      await sleep(UNSTORED_POLL_MS, signal).catch(() => {})
    }
  }

  override revoke(id: string): Promise<void> {
    return this.store.revoke(id)
  }

  protected override async idsStartingWith(prefixes: readonly string[]): Promise<string[]> {
    await this.settled()
    return idsStartingWith(this.store.database, prefixes)
  }

  protected override async *searchCandidates(query: string, filter: SessionFilter): AsyncIterable<SearchCandidate> {
    await this.settled()
    yield* searchCandidates(this.store.database, query, filter)
  }
}
