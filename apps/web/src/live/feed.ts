import type { StreamFrame } from '@dsh-keel/dsh-agent'
import { SessionView, type Entry, type ViewOptions } from '@dsh-keel/dsh-session-view'
import type { SessionEvent, SessionHeader } from '@dsh-keel/dsh-session'
import type { SessionHolder } from '@dsh-keel/dsh-session/persistence'

/** Told of the entries that changed. There may be none, when only the session's state did. */
export type FeedListener = (changed: readonly Entry[]) => void

/** One session's log and view, kept up to date for everyone who is looking at it. */
export class Feed {
  readonly header: SessionHeader
  readonly view: SessionView
  readonly events: SessionEvent[] = []
  readonly listeners: Set<FeedListener> = new Set()
  /** Another process that is writing the session. */
  holder: SessionHolder | undefined
  readonly #ended = new AbortController()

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
      this.notify(this.view.apply(event))
    }
  }

  acceptFrame(frame: StreamFrame): void {
    this.notify(this.view.applyFrame(frame))
  }

  notify(changed: readonly Entry[] = []): void {
    for (const listener of this.listeners) listener(changed)
  }

  end(reason?: unknown): void {
    this.#ended.abort(reason)
  }
}
