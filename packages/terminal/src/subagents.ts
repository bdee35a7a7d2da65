import type { Agent } from '@dsh-keel/dsh-agent'
import { clip, count } from '@dsh-keel/dsh-common'
import { cardOf, displayText, SessionView } from '@dsh-keel/dsh-session-view'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'
import { truncate } from './text/layout.ts'
import { span, type Line } from './text/line.ts'

const MAX_ROWS = 5

interface Child {
  agent: Agent
  view: SessionView
  task?: string
  /** Its latest call, in a few words. */
  doing: string
}

/** Follows the subagents of one session, at any depth. */
export class Subagents {
  readonly #rootId: string
  readonly #children = new Map<string, Child>()

  constructor(rootId: string) {
    this.#rootId = rootId
  }

  get running(): Agent[] {
    return [...this.#children.values()].map(({ agent }) => agent).filter(({ status }) => status === 'running')
  }

  add(agent: Agent): void {
    const { origin, parentSession = '' } = agent.session.header
    if (origin !== 'subagent' || (parentSession !== this.#rootId && !this.#children.has(parentSession))) return
    this.#children.set(agent.id, { agent, view: new SessionView(), doing: '' })
  }

  remove(agent: Agent): void {
    this.#children.delete(agent.id)
  }

  apply(session: Session, event: SessionEvent): void {
    const child = this.#children.get(session.id)
    if (!child) return
    // Its first messages may be instructions. The task is the one that asked for a turn.
    if (event.type === 'agent/inbox/spliced' && event.data.target === 'next-turn' && event.data.inserted[0]) {
      child.task = oneLine(displayText(event.data.inserted[0].content))
    }
    for (const entry of child.view.apply(event)) {
      if (entry.kind === 'call' && entry.state === 'running')
        child.doing = oneLine(`${entry.name} ${cardOf(entry).title}`)
    }
  }

  /** One row for each that is at work: its task, how far it is and what it is doing. */
  rows(width: number): Line[] {
    const { running } = this
    const rows = running.slice(0, MAX_ROWS).map(({ id }) => {
      const { view, task, doing } = this.#children.get(id)!
      const turn = view.turns.at(-1)
      const progress = turn?.callCount ? ` · ${count(turn.callCount, 'call')} · ${doing}` : ''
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
