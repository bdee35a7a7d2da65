// What the chat draws for its open session: the transcript, the subagents' rows and the model's name.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent, AgentOptions } from '@dsh-keel/dsh-agent'
import { costOf, type Conversation, type ConversationEvent } from '@dsh-keel/dsh-conversation'
import type {} from '@dsh-keel/dsh-jobs'
import { SessionView } from '@dsh-keel/dsh-session-view'
import { renderError } from './show/entries.ts'
import { Transcript } from './show/transcript.ts'
import { Subagents } from './subagents.ts'
import { loadHighlighter } from './text/code.ts'
import type { Display } from './tty/display.ts'

export class ShownSession {
  readonly conversation: Conversation
  readonly view: SessionView
  readonly transcript: Transcript
  readonly subagents: Subagents
  /** The user has cancelled the turn, and it has not ended yet. */
  cancelling = false
  readonly #ctx: Context
  readonly #display: Display
  readonly #agent: Agent
  readonly #unsubscribe: () => void
  readonly #optionsAt: { lastStep?: AgentOptions; lastReply?: AgentOptions } = {}

  constructor(ctx: Context, conversation: Conversation, display: Display) {
    this.conversation = conversation
    this.#ctx = ctx
    this.#display = display
    this.#agent = conversation.agent
    this.view = new SessionView(conversation.session.events, { costOf: costOf(ctx) })
    this.transcript = new Transcript(this.view, display, (name) => ctx.get('tools')?.get(name, this.#agent))
    this.subagents = new Subagents(conversation)
    this.#unsubscribe = conversation.subscribe(
      (news) => {
        this.#apply(news)
        if (mayShowCode(news)) void loadHighlighter()
        display.update()
      },
      { output: true },
    )
  }

  /** As `provider/model`: the one that last answered, which a plugin may have chosen, or one selected since. */
  get model(): string {
    const selected = this.#agent.options !== this.#optionsAt.lastReply && this.conversation.choices.model
    return selected || (this.view.status.model ?? 'no model')
  }

  get permission(): string | undefined {
    return this.view.status.permission ?? this.conversation.choices.permission
  }

  get runningJobs(): number {
    const jobs = this.#ctx.get('jobs')?.list(this.#agent) ?? []
    return jobs.filter(({ finishedAt }) => finishedAt === undefined).length
  }

  close(): Promise<void> {
    this.transcript.flush()
    this.#unsubscribe()
    return this.conversation.close()
  }

  #apply(news: ConversationEvent): void {
    if (news.type === 'subagent') this.subagents.apply(news.sessionId, news.event)
    else if (news.type === 'output' && news.sessionId === this.conversation.id)
      this.transcript.output.set(news.callId, news.lines)
    else if (news.type === 'error') {
      this.transcript.flush()
      this.#display.print(renderError(news.message, this.#display.width))
    } else if (news.type === 'stream') {
      const entry = this.view.applyFrame(news.frame).at(-1)
      if (entry?.kind === 'assistant' && news.frame.type === 'chunk') this.transcript.feed(entry, news.frame.chunk)
    } else if (news.type === 'log') {
      const { type } = news.event
      this.view.apply(news.event)
      if (type === 'step/start') this.#optionsAt.lastStep = this.#agent.options
      if (type === 'assistant/message') this.#optionsAt.lastReply = this.#optionsAt.lastStep
      if (type === 'tool/result') this.transcript.output.delete(news.event.data.message.content[0].toolCallId)
      if (type === 'turn/end') this.cancelling = false
    }
  }
}

/** Whether a code block, a diff or a plan may follow. The scrollback is written once, so the colours must be ready. */
function mayShowCode(news: ConversationEvent): boolean {
  if (news.type === 'text') return /[`~]/.test(news.text)
  if (news.type !== 'log') return false
  const { event } = news
  return event.type === 'tool/call' || (event.type === 'command/run' && event.data.name === 'diff')
}
