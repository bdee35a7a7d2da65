// One session as the chat has it open: its agent, the shared view of its log, and what it has spent.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent, AgentHandle, AgentOptions } from '@dsh-keel/dsh-agent'
import type {} from '@dsh-keel/dsh-approval/permission'
import type { Spending } from '@dsh-keel/dsh-budget'
import { errorMessage } from '@dsh-keel/dsh-common'
import { SessionView, type Spend } from '@dsh-keel/dsh-session-view'
import type { TokenUsage } from '@dsh-keel/dsh-llm'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import { renderError } from './show/entries.ts'
import { Transcript } from './show/transcript.ts'
import { Subagents } from './subagents.ts'
import type { Display } from './tty/display.ts'

export class Conversation {
  readonly agent: Agent
  readonly view: SessionView
  readonly transcript: Transcript
  readonly subagents: Subagents
  /** The user has cancelled the turn, and it has not ended yet. */
  cancelling = false
  readonly #ctx: Context
  readonly #handle: AgentHandle
  readonly #stopListening: (() => unknown)[]
  readonly #spentEarlier: Spend
  /** The budget's count of each task since the session was opened. */
  readonly #tasks = new Set<Spending>()
  readonly #optionsAt: { lastStep?: AgentOptions; lastReply?: AgentOptions } = {}

  constructor(ctx: Context, handle: AgentHandle, display: Display) {
    const { agent } = handle
    const costOf = (...request: [string, string, TokenUsage]): number | undefined =>
      ctx.get('keelBudget')?.costOf(...request)
    this.#ctx = ctx
    this.#handle = handle
    this.agent = agent
    this.view = new SessionView(agent.session.events, { costOf })
    this.transcript = new Transcript(this.view, display, (name) => ctx.get('tools')?.get(name, agent))
    this.subagents = new Subagents(agent.id)
    this.#spentEarlier = { usage: { ...this.view.status.usage }, cost: this.view.status.cost }
    this.#stopListening = this.#listen(display)
  }

  /** As `provider/model`: the one that last answered, which a plugin may have chosen, or one selected since. */
  get model(): string {
    const { provider, model } = this.agent.options
    const selected = provider && model && this.agent.options !== this.#optionsAt.lastReply
    return selected ? `${provider}/${model}` : (this.view.status.model ?? 'no model')
  }

  get permission(): string | undefined {
    return this.view.status.permission ?? this.#ctx.get('permissionPresets')?.current(this.agent.session)
  }

  /** The agent or one of its subagents is at work. */
  get busy(): boolean {
    return this.agent.status === 'running' || this.subagents.running.length > 0
  }

  /** What the log recorded before this run, and all that this run has spent, with subagents and reviews. */
  get spend(): Spend {
    if (this.#tasks.size === 0) return this.view.status
    const total: Spend = { usage: { ...this.#spentEarlier.usage }, cost: this.#spentEarlier.cost }
    for (const { usage, cost } of this.#tasks) {
      for (const key of Object.keys(total.usage) as (keyof TokenUsage)[]) total.usage[key] += usage[key]
      if (cost) total.cost = (total.cost ?? 0) + cost
    }
    return total
  }

  /** Cancels all work, and returns the messages that the model had not been given yet. */
  cancel(): string[] {
    const unsent = this.view.status.queued
    this.cancelling = this.agent.session.openTurn !== undefined
    this.agent.cancel({ kind: 'user' })
    for (const child of this.subagents.running) child.cancel({ kind: 'parent' })
    return unsent
  }

  async close(): Promise<void> {
    this.transcript.flush()
    for (const stop of this.#stopListening) stop()
    await this.#handle.dispose()
  }

  #apply(event: SessionEvent): void {
    this.view.apply(event)
    if (event.type === 'step/start') this.#optionsAt.lastStep = this.agent.options
    if (event.type === 'assistant/message') this.#optionsAt.lastReply = this.#optionsAt.lastStep
    if (event.type === 'turn/end') this.cancelling = false
    const task = event.type === 'turn/start' && this.#ctx.get('keelBudget')?.spent(this.agent)
    if (task) this.#tasks.add(task)
  }

  #listen(display: Display): (() => unknown)[] {
    const ctx = this.#ctx
    const { agent, view, transcript, subagents } = this
    return [
      ctx.on('session/event', (session, event) => {
        if (session === agent.session) this.#apply(event)
        else subagents.apply(session, event)
        display.update()
      }),
      ctx.on('agent/assistant-stream', ({ agent: speaker, frame }) => {
        if (speaker !== agent) return
        const entry = view.applyFrame(frame).at(-1)
        if (entry?.kind === 'assistant' && frame.type === 'chunk') transcript.feed(entry, frame.chunk)
        display.update()
      }),
      ctx.on('agent/error', ({ agent: failed, error }) => {
        // A failure inside a turn is in the log. This one is a failure to save the log.
        if (failed !== agent || agent.session.openTurn !== undefined) return
        transcript.flush()
        display.print(renderError(errorMessage(error), display.width))
      }),
      ctx.on('agent/status', () => display.update()),
      ctx.on('agent/created', ({ agent: created }) => subagents.add(created)),
      ctx.on('agent/disposed', ({ agent: disposed }) => subagents.remove(disposed)),
    ]
  }
}
