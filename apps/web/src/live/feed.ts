import { randomUUID } from 'node:crypto'
import type { StreamFrame } from '@dsh-keel/dsh-agent'
import { SessionView, type Entry, type ViewOptions } from '@dsh-keel/dsh-session-view'
import type { SessionEvent, SessionHeader } from '@dsh-keel/dsh-session'
import type { SessionHolder } from '@dsh-keel/dsh-session/persistence'
import type { StyledLine } from '@dsh-keel/dsh-styled-text'

/** What a reader lacks. The last turn and step that it has may have changed since, so they count as lacking. */
export interface Unseen {
  isWhole: boolean
  entries: Entry[]
  firstTurn: number
  firstStep: number
}

/** One session's log and view, kept up to date for everyone who is looking at it. */
export class Feed {
  readonly header: SessionHeader
  readonly view: SessionView
  readonly events: SessionEvent[] = []
  readonly listeners: Set<() => void> = new Set()
  /** The latest lines of the commands that are running, by their entries. */
  readonly outputs: Map<Entry, StyledLine[]> = new Map()
  /** When somebody last asked what has changed. */
  lastReadAt = 0
  /** Another process that is writing the session. */
  holder: SessionHolder | undefined
  readonly #ended = new AbortController()
  readonly #id = randomUUID()
  #revision = 0
  /** By an entry's index, the revision in which it last changed. */
  readonly #revisions: number[] = []

  constructor(header: SessionHeader, options: ViewOptions) {
    this.header = header
    this.view = new SessionView([], options)
  }

  /** Aborts when the feed is no longer kept. The reason says why, as when the session was deleted. */
  get ended(): AbortSignal {
    return this.#ended.signal
  }

  /** Events that it already has are passed over, so its sources may overlap. */
  accept(events: readonly SessionEvent[]): void {
    for (const event of events) {
      if (event.seq !== this.events.length) continue
      this.events.push(event)
      const changed = this.view.apply(event)
      for (const entry of changed) {
        if (entry.kind === 'call' && (entry.result || entry.state === 'unfinished')) this.outputs.delete(entry)
      }
      this.notify(changed)
    }
  }

  acceptFrame(frame: StreamFrame): void {
    this.notify(this.view.applyFrame(frame))
  }

  acceptOutput(callId: string, lines: StyledLine[]): void {
    const call = this.view.entries.findLast(
      (entry) => entry.kind === 'call' && entry.callId === callId && !entry.result,
    )
    if (!call) return
    this.outputs.set(call, lines)
    this.notify([call])
  }

  /** No entry need have changed, since the session's state may have. */
  notify(changed: readonly Entry[] = []): void {
    this.#revision++
    for (const { index } of changed) this.#revisions[index] = this.#revision
    for (const listener of this.listeners) listener()
  }

  /** Stands for the view as it is now. */
  get cursor(): string {
    const { turns, steps } = this.view
    return [this.#id, this.#revision, Math.max(0, turns.length - 1), Math.max(0, steps.length - 1)].join('_')
  }

  /** What has changed after `cursor`. With none, or with that of an earlier feed, it is everything. */
  since(cursor: string | null): Unseen {
    this.lastReadAt = Date.now()
    const [id, ...numbers] = cursor?.split('_') ?? []
    const isWhole = id !== this.#id
    const [revision = 0, firstTurn = 0, firstStep = 0] = isWhole ? [] : numbers.map(Number)
    const entries = this.view.entries.filter(({ index }) => this.#revisions[index]! > revision)
    return { isWhole, entries, firstTurn, firstStep }
  }

  end(reason?: unknown): void {
    this.#ended.abort(reason)
  }
}
