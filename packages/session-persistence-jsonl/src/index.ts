import { join, resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { HarnessError, placesOf, sleep } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { crashRepairEvents, type SessionEvent, type SessionHeader } from '@dsh-keel/dsh-session'
import { LogPersistence } from '@dsh-keel/dsh-session/log'
import type {
  RepairReport,
  SearchCandidate,
  SessionFilter,
  SessionSummary,
  StoredSession,
} from '@dsh-keel/dsh-session/persistence'
import { followLog } from './store/follow.ts'
import { findEntry, hidesId, idOfDir, LOG_NAME, readEntry, sessionDir, sessionDirs } from './store/layout.ts'
import { listSessions, summarise } from './store/listing.ts'
import { holderOf } from './store/lock.ts'
import { LogStore } from './store/store.ts'

export interface Config {
  /** The folder of all sessions. */
  root: string
  /** Accepted for upstream's patches. Logs are always written plain. */
  compression?: 'zstd' | 'none'
  /** Accepted for upstream's patches. Deltas are always packed. */
  packChunks?: boolean
}

const UNSTORED_POLL_MS = 100

/** Stores each session as a JSONL file, synced on every flush. */
export class JsonlSessionPersistence extends LogPersistence<LogStore> {
  static inject: string[] = ['sessions']
  static Config: Schema<Config> = Schema.object({
    root: Schema.string().required(),
    compression: Schema.union(['zstd', 'none']),
    packChunks: Schema.boolean(),
  })

  constructor(ctx: Context, { root, compression, packChunks }: Config) {
    if (!root.trim()) throw new HarnessError('"root" must name the folder for sessions.', 'INVALID_CONFIG')
    const { cwd, userHome } = placesOf(ctx)
    super(ctx, new LogStore(resolve(cwd, expandTilde(root, userHome)), cwd))
    if (compression === 'zstd')
      this.warn('"compression: zstd" has no effect: Keel reads zstd logs but writes plain ones.')
    if (packChunks === false) this.warn('"packChunks: false" has no effect: a version 3 log always packs deltas.')
  }

  locate(header: SessionHeader): { kind: 'jsonl'; path: string } {
    const dir = sessionDir(this.store.root, header)
    return { kind: 'jsonl', path: readEntry(dir)?.path ?? join(dir, LOG_NAME) }
  }

  async summaries(filter: SessionFilter = {}): Promise<SessionSummary[]> {
    await this.settled()
    return listSessions(this.store.root, filter)
  }

  async inspect(id: string): Promise<StoredSession> {
    await this.settled(id)
    const open = this.openSession(id)
    if (open) return { meta: open.header, events: open.events, warnings: [] }

    const entry = this.store.entry(id)
    const { header: meta, events, warnings } = await this.store.read(id, entry)
    // While somebody writes, an open turn and half a line are work in progress.
    const isLive = holderOf(entry.dir, [...entry.names, ...(readEntry(entry.dir)?.names ?? [])])
    return isLive
      ? { meta, events, warnings: [] }
      : { meta, events: events.concat(crashRepairEvents(events)), warnings }
  }

  async *follow(
    id: string,
    { fromSeq = 0, signal }: { fromSeq?: number; signal: AbortSignal },
  ): AsyncIterable<SessionEvent[]> {
    while (!signal.aborted && this.openSession(id) && !findEntry(this.store.root, id)) {
      await sleep(UNSTORED_POLL_MS, signal).catch(() => {})
    }
    if (!signal.aborted) yield* followLog(this.store, id, fromSeq, signal)
  }

  override async repair(id: string): Promise<RepairReport> {
    await this.settled(id)
    return this.store.repair(id)
  }

  protected override async *searchCandidates(
    query: string,
    filter: SessionFilter,
    signal?: AbortSignal,
  ): AsyncIterable<SearchCandidate> {
    await this.settled()
    const { searchCandidates } = await import('./store/search.ts')
    yield* searchCandidates(this.store, query, filter, signal)
  }

  protected override async idsStartingWith(prefixes: readonly string[]): Promise<string[]> {
    const { root } = this.store
    await this.settled()
    if (findEntry(root, prefixes[0]!)) return [prefixes[0]!]
    const matches = (id: string): boolean => prefixes.some((prefix) => id.startsWith(prefix))
    const ids: string[] = []
    for (const dir of sessionDirs(root)) {
      const entry = hidesId(dir) || matches(idOfDir(dir)) ? readEntry(dir) : undefined
      if (entry) ids.push(hidesId(dir) ? (await summarise(entry)).id : idOfDir(dir))
    }
    return ids.filter(matches)
  }
}

export default JsonlSessionPersistence
