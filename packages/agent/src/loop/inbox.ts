import { HarnessError, isRecord } from '@dsh-keel/dsh-common'
import { createUserMessage, isContent, type UserMessage } from '@dsh-keel/dsh-llm'
import type { InboxTarget, Session, SessionEventMap } from '@dsh-keel/dsh-session'
import type { Inbox } from '../types.ts'

type Splice = SessionEventMap['agent/inbox/spliced']
type Announce = (what: 'inserted' | 'discarded', message: UserMessage) => void

const TARGETS: readonly InboxTarget[] = ['next-step', 'next-turn']

/** The inbox as a view of the log: every change is an event, and opening a session replays them. */
export class LoggedInbox implements Inbox {
  readonly nextTurn: UserMessage[] = []
  readonly nextStep: UserMessage[] = []
  readonly #session: Session
  readonly #announce: Announce

  constructor(session: Session, announce: Announce) {
    this.#session = session
    this.#announce = announce
    for (const event of session.eventsOfType('agent/inbox/spliced', 'session/end-seed')) {
      if (event.type === 'agent/inbox/spliced') this.#apply(event.data)
      // A fork starts with an empty queue, because its parent will still handle the messages that were waiting.
      else if (event.data.inherited) this.nextTurn.length = this.nextStep.length = 0
    }
  }

  get hasPending(): boolean {
    return this.nextTurn.length + this.nextStep.length > 0
  }

  append(target: InboxTarget, message: UserMessage): void {
    this.splice(target, Infinity, 0, [message])
  }

  prepend(target: InboxTarget, message: UserMessage): void {
    this.splice(target, 0, 0, [message])
  }

  replace(id: string, message: UserMessage): boolean {
    return this.#swap(id, [message])
  }

  remove(id: string): boolean {
    return this.#swap(id, [])
  }

  clear(): void {
    for (const target of TARGETS) this.splice(target, 0, Infinity, [])
  }

  splice(target: InboxTarget, from: number, count: number, messages: readonly UserMessage[]): UserMessage[] {
    if (!TARGETS.includes(target)) {
      throw new HarnessError(`The inbox has "next-turn" and "next-step", and no "${target}".`, 'INVALID_MESSAGE')
    }
    const queue = this.#queue(target)
    const start = queue.slice(0, from).length
    const removedCount = queue.slice(start, start + Math.max(0, count)).length
    if (removedCount + messages.length === 0) return []

    const removal = removedCount > 0 && { removedCount, outcome: 'canceled' as const }
    const removed = this.#log({ target, start, inserted: messages.map(asUserMessage), ...removal })
    const inserted = queue.slice(start, start + messages.length)
    for (const message of removed) this.#announce('discarded', message)
    for (const message of inserted) this.#announce('inserted', message)
    return removed
  }

  /** Takes every `next-step` message and, for the first step of a turn, the first `next-turn` message. */
  claim(opensTurn: boolean): UserMessage[] {
    return [...this.#take('next-step', Infinity), ...this.#take('next-turn', opensTurn ? 1 : 0)]
  }

  /** Gives back claimed messages that never reached the history. */
  restore(messages: readonly UserMessage[]): void {
    if (messages.length > 0) this.#log({ target: 'next-step', start: 0, inserted: messages })
  }

  #swap(id: string, messages: readonly UserMessage[]): boolean {
    return TARGETS.some((target) => {
      const index = this.#queue(target).findIndex((message) => message.id === id)
      return index >= 0 && this.splice(target, index, 1, messages).length > 0
    })
  }

  #take(target: InboxTarget, most: number): UserMessage[] {
    const removedCount = Math.min(most, this.#queue(target).length)
    return removedCount === 0 ? [] : this.#log({ target, start: 0, removedCount, inserted: [] })
  }

  #log(splice: Splice): UserMessage[] {
    return this.#apply(this.#session.append('agent/inbox/spliced', splice).data)
  }

  #apply({ target, start, removedCount = 0, inserted }: Splice): UserMessage[] {
    return this.#queue(target).splice(start, removedCount, ...inserted)
  }

  #queue(target: InboxTarget): UserMessage[] {
    return target === 'next-turn' ? this.nextTurn : this.nextStep
  }
}

/** Accepts a message from a plugin, completing one that was written by hand with no id, role or source. */
export function asUserMessage(message: UserMessage): UserMessage {
  if (!isRecord(message) || !isContent(message.content)) {
    const fix = "Build it with createUserMessage({ content: [{ type: 'text', text }], source })."
    throw new HarnessError(`An agent takes a user message with a list of content blocks. ${fix}`, 'INVALID_MESSAGE')
  }
  if (message.id && message.role === 'user' && message.source) return message
  return createUserMessage({
    content: message.content,
    source: message.source ?? { kind: 'plugin', plugin: 'unknown' },
  })
}
