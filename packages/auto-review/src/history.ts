import { headOf, tailOf } from '@dsh-keel/dsh-common'
import { textOf, type UserMessage } from '@dsh-keel/dsh-llm'
import { callIn, type Session, type SessionEvent } from '@dsh-keel/dsh-session'

export type Role = 'human-instruction' | 'direct-parent-instruction' | 'constraint' | 'checkpoint' | 'fact'

/** One thing that the reviewer is told. */
export interface Item {
  readonly seq: number
  readonly role: Role
  readonly messageId?: string
  /** One line of JSON, made once. */
  readonly json: string
}

/** The newest items that fit in a number of characters. */
class Window {
  items: Item[] = []
  readonly #maxChars: number
  #chars = 0

  constructor(maxChars: number) {
    this.#maxChars = maxChars
  }

  add(item: Item): void {
    this.items.push(item)
    this.#chars += item.json.length
    while (this.#chars > this.#maxChars && this.items.length > 1) this.#chars -= this.items.shift()!.json.length
  }

  remove(isGone: (item: Item) => boolean): void {
    this.items = this.items.filter((item) => !isGone(item))
    this.#chars = this.items.reduce((sum, { json }) => sum + json.length, 0)
  }
}

const MAX_TEXT_CHARS = 16_000
const MAX_FACT_CHARS = 1500

/**
 * What the reviewer may know of one session: user-role messages and calls, and never a tool's result
 * or the model's prose. It reads each event once. Each kind has a window of its own, so that no
 * number of calls can push out what the user said.
 */
export class ReviewHistory {
  readonly instructions: Window = new Window(32_000)
  readonly constraints: Window = new Window(24_000)
  readonly checkpoints: Window = new Window(8000)
  readonly facts: Window = new Window(12_000)
  readonly #session: Session
  #seq: number

  constructor(session: Session) {
    this.#session = session
    for (const event of session.eventsOfType('user/message', 'tool/call', 'tool/ptc-dispatch-start')) this.#take(event)
    this.#seq = session.seq
  }

  catchUp(): this {
    for (; this.#seq < this.#session.seq; this.#seq++) this.#take(this.#session.eventAt(this.#seq)!)
    return this
  }

  #take(event: SessionEvent): void {
    const { seq } = event
    const made = callIn(event)
    if (made) {
      const call = { role: 'fact', call: made.name, arguments: made.arguments } as const
      const json = JSON.stringify(call, (_key, value) => (typeof value === 'string' ? excerpt(value) : value))
      this.facts.add({ seq, role: 'fact', json })
    }
    if (event.type !== 'user/message') return

    const role = roleOf(event.data, this.#session)
    if (typeof event.surfaceOp === 'object') this.#forget(event.sourceEventSeqs ?? [], event.surfaceOp.endSeq, role)
    const text = textOf(event.data.content, '\n')
    if (!text) return
    const maxChars = role === 'fact' ? MAX_FACT_CHARS : role === 'checkpoint' ? MAX_TEXT_CHARS / 2 : MAX_TEXT_CHARS
    const json = JSON.stringify({ role, text: excerpt(text, maxChars) })
    this.#windowFor(role).add({ seq, role, messageId: event.data.id, json })
  }

  /** Drops what a message replaces. Instructions outlive a compaction: its summary could not stand in for them. */
  #forget(replacedSeqs: readonly number[], endSeq: number, replacement: Role): void {
    const replaced = new Set(replacedSeqs)
    const firstSeq = replacedSeqs.reduce((a, b) => Math.min(a, b), endSeq)
    const isGone = ({ seq, messageId }: Item): boolean =>
      messageId === undefined ? seq > firstSeq && seq < endSeq : replaced.has(seq)
    for (const window of [this.constraints, this.checkpoints, this.facts]) window.remove(isGone)
    if (replacement !== 'checkpoint') this.instructions.remove(isGone)
  }

  #windowFor(role: Role): Window {
    if (role === 'fact') return this.facts
    if (role === 'checkpoint') return this.checkpoints
    return role === 'constraint' ? this.constraints : this.instructions
  }
}

function roleOf({ source }: UserMessage, session: Session): Role {
  // In a subagent's log, a message from the "user" was written by the parent agent and not by a person.
  const isChild = session.header.origin === 'subagent'
  if (source.kind === 'user') return isChild ? 'direct-parent-instruction' : 'human-instruction'
  const origin: string = source.kind === 'plugin' ? source.plugin : source.kind
  if (origin === 'agent-instructions') return 'constraint'
  if (origin === 'compact') return 'checkpoint'
  const isTask = source.kind === 'plugin' && origin === 'subagent' && source.form === 'task'
  return isChild && isTask ? 'direct-parent-instruction' : 'fact'
}

function excerpt(text: string, maxChars: number = MAX_FACT_CHARS): string {
  if (text.length <= maxChars) return text
  const [head, tail] = [headOf(text, maxChars / 2), tailOf(text, maxChars / 2)]
  return `${head}[${text.length - head.length - tail.length} characters omitted]${tail}`
}
