import { HarnessError, isRecord } from '@dsh-keel/dsh-common'
import { createUserMessage, isContent, type UserMessage } from '@dsh-keel/dsh-llm'
import type { InboxTarget, Session, SessionEventMap } from '@dsh-keel/dsh-session'
import type { Inbox } from '../types.ts'

type Splice = SessionEventMap['agent/inbox/spliced']

/** The inbox as a view of the log: every change is an event, and opening a session replays them. */
export class LoggedInbox implements Inbox {
  readonly nextTurn: UserMessage[] = []
  readonly nextStep: UserMessage[] = []
  readonly #session: Session

  constructor(session: Session) {
    this.#session = session
    for (const event of session.eventsOfType('agent/inbox/spliced', 'session/end-seed')) {
      if (event.type === 'agent/inbox/spliced') this.#apply(event.data)
      // What was waiting in the parent of a fork is the parent's work.
      else if (event.data.inherited) this.nextTurn.length = this.nextStep.length = 0
    }
  }

  get hasPending(): boolean {
    return this.nextTurn.length + this.nextStep.length > 0
  }

  /** Adds a message at the end, and returns it as it was logged. */
  push(target: InboxTarget, message: UserMessage): UserMessage {
    const inserted = [asUserMessage(message)]
    this.#splice({ target, start: this.#queue(target).length, inserted })
    return this.#queue(target).at(-1)!
  }

  /** Takes the messages for a step: all that feed it, and the next turn's own if it opens one. */
  claim(opensTurn: boolean): UserMessage[] {
    return [...this.#take('next-step', Infinity), ...this.#take('next-turn', opensTurn ? 1 : 0)]
  }

  /** Gives back claimed messages that never reached the history. */
  restore(messages: readonly UserMessage[]): void {
    if (messages.length > 0) this.#splice({ target: 'next-step', start: 0, inserted: messages })
  }

  /** Discards everything, and returns it. */
  clear(): UserMessage[] {
    return [...this.#take('next-step', Infinity, 'canceled'), ...this.#take('next-turn', Infinity, 'canceled')]
  }

  #take(target: InboxTarget, most: number, outcome?: 'canceled'): UserMessage[] {
    const removedCount = Math.min(most, this.#queue(target).length)
    return removedCount === 0 ? [] : this.#splice({ target, start: 0, removedCount, inserted: [], outcome })
  }

  #splice(splice: Splice): UserMessage[] {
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
