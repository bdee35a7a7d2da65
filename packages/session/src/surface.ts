import { deepFreeze } from '@dsh-keel/dsh-common'
import type { Message } from '@dsh-keel/dsh-llm'
import { deriveEventMessage, type SessionEvent, type SurfaceEventType } from './events.ts'
import { InvalidEventError } from './validate.ts'

type SurfaceEvent = SessionEvent<SurfaceEventType>

/** The message events that the model still sees. Compaction replaces spans of it; the log keeps everything. */
export interface SessionSurface {
  /** Their sequence numbers, in history order. This is a live view: copy it before appending. */
  readonly nodes: readonly number[]
  /** Goes up on every replacement. While it stays the same, `nodes` has only grown at the end. */
  readonly replaceGeneration: number
}

export class Surface implements SessionSurface {
  readonly nodes: number[] = []
  replaceGeneration = 0
  #system: SessionEvent<'system/message'> | undefined
  /** Extended on each append, and rebuilt at the next read after a replacement. */
  #history: Message[] | undefined
  readonly #log: readonly SessionEvent[]

  constructor(log: readonly SessionEvent[]) {
    this.#log = log
  }

  get system(): SessionEvent<'system/message'> | undefined {
    return this.#system
  }

  get history(): readonly Message[] {
    this.#history ??= this.nodes.flatMap((seq) => deepFreeze(deriveEventMessage(this.#log[seq]!)) ?? [])
    return this.#history
  }

  /** Changes nothing if it throws. */
  apply(event: SurfaceEvent): void {
    if (typeof event.surfaceOp === 'object') {
      this.#replace(event, event.surfaceOp.startSeq, event.surfaceOp.endSeq)
    } else {
      this.nodes.push(event.seq)
      const message = deriveEventMessage(event)
      if (message) this.#history?.push(message)
    }
    if (event.type === 'system/message') this.#system = event
  }

  #replace(event: SurfaceEvent, startSeq: number, endSeq: number): void {
    const start = this.nodes.indexOf(startSeq)
    const end = start < 0 ? -1 : this.nodes.indexOf(endSeq, start)
    if (end < 0)
      throw new InvalidEventError(event.seq, `replaces ${startSeq} to ${endSeq}, which is no span of the history`)

    const removed = this.nodes.slice(start, end + 1)
    const cited = new Set(event.sourceEventSeqs)
    if (!removed.every((seq) => cited.has(seq))) {
      throw new InvalidEventError(event.seq, 'does not list every event that it replaces in sourceEventSeqs')
    }
    if (event.type !== 'system/message' && this.#system && removed.includes(this.#system.seq)) {
      throw new InvalidEventError(event.seq, 'replaces the system prompt, which only a system/message may do')
    }
    this.nodes.splice(start, removed.length, event.seq)
    this.replaceGeneration++
    this.#history = undefined
  }
}
