import { clip, count } from '@dsh-keel/dsh-common'
import type { Conversation } from '@dsh-keel/dsh-conversation'
import { cardOf, displayText } from '@dsh-keel/dsh-session-view'
import { callIn, type SessionEvent } from '@dsh-keel/dsh-session'
import { truncate } from './text/layout.ts'
import { span, type Line } from './text/line.ts'

const MAX_ROWS = 5

interface Progress {
  task?: string
  calls: number
  /** Its latest call, in a few words. */
  doing: string
}

/** Shows how far the subagents of one session are, at any depth. */
export class Subagents {
  readonly #conversation: Conversation
  readonly #progress = new Map<string, Progress>()

  constructor(conversation: Conversation) {
    this.#conversation = conversation
  }

  apply(sessionId: string, event: SessionEvent): void {
    const { type, data } = event
    const call = callIn(event)
    const child = this.#progress.get(sessionId) ?? { calls: 0, doing: '' }
    this.#progress.set(sessionId, child)
    // Its first messages may be instructions. The task is the one that asked for a turn.
    if (type === 'agent/inbox/spliced' && data.target === 'next-turn' && data.inserted[0]) {
      child.task = oneLine(displayText(data.inserted[0].content))
    } else if (call) {
      child.calls++
      child.doing = oneLine(`${call.name} ${cardOf(call).title}`)
    }
  }

  /** One row for each that is at work: its task, how far it is and what it is doing. */
  rows(width: number): Line[] {
    const running = this.#conversation.subagents
    const rows = running.slice(0, MAX_ROWS).map(({ id }) => {
      const { task, calls, doing } = this.#progress.get(id) ?? {}
      const progress = calls ? ` · ${count(calls, 'call')} · ${doing}` : ''
      const name = truncate([span('  ↳ ', 'cyan'), span(task || 'subagent')], Math.floor(width * 0.4))
      return truncate([...name, span(progress, 'dim')], width)
    })
    const hidden = running.length - rows.length
    return hidden > 0 ? [...rows, truncate([span(`    and ${count(hidden, 'more subagent')}`, 'dim')], width)] : rows
  }
}

function oneLine(text: string): string {
  return clip(text, 200).replace(/\s+/g, ' ')
}
