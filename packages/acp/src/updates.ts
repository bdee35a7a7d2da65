// Turns what happens in a conversation into the protocol's session updates.
import type { Context } from '@deepseek-ai/cordis'
import type { SessionUpdate } from '@agentclientprotocol/sdk'
import type {} from '@dsh-keel/dsh-attachment'
import type { Conversation, ConversationEvent } from '@dsh-keel/dsh-conversation'
import {
  describeCompaction,
  describeRetry,
  describeTurnEnd,
  withoutImageMarks,
  type AssistantEntry,
  type CallEntry,
  type Entry,
  type SessionView,
  type UserEntry,
} from '@dsh-keel/dsh-session-view'
import { describeCall } from './calls.ts'
import { fenced, verbatim } from './content.ts'

type ChunkKind = 'user_message_chunk' | 'agent_message_chunk' | 'agent_thought_chunk'

export class Updates {
  readonly #ctx: Context
  readonly #chat: Conversation
  readonly #cwd: string
  readonly #send: (update: SessionUpdate) => void
  #view!: SessionView
  /** The calls that the editor has been told of and that have not ended. */
  readonly #openCalls = new Set<CallEntry>()
  /** How much of the current reply has been sent. */
  #streamed = { text: 0, thinking: 0 }
  /** Editors join the replies of a turn that have no call between them, so a later one starts a paragraph. */
  #separator = ''
  /** The last plan, title and usage that were sent, as JSON. */
  readonly #sentStatus = new Map<string, string>()

  constructor(ctx: Context, chat: Conversation, cwd: string, send: (update: SessionUpdate) => void) {
    this.#ctx = ctx
    this.#chat = chat
    this.#cwd = cwd
    this.#send = send
  }

  async start(): Promise<void> {
    this.#view = await this.#chat.watch((event, changed) => this.#onEvent(event, changed), { output: true })
  }

  /** Sends the whole session again, for an editor that has loaded it. */
  async replay(): Promise<void> {
    for (const entry of this.#view.entries) {
      if (entry.kind === 'user' && !entry.from) await this.#replayMessage(entry)
      if (entry.kind === 'command') this.#chunk('user_message_chunk', entry.line)
      if (entry.kind === 'turn-end' && entry.reason.kind === 'error') this.note(describeTurnEnd(entry.reason))
      if (entry.kind !== 'assistant' || entry.state !== 'discarded') this.#show(entry)
    }
    this.#showStatus()
  }

  /** Shows text that is Keel's own, and not the model's. */
  note(text: string | undefined): void {
    if (text) this.#chunk('agent_message_chunk', `\n\n${fenced(text)}\n\n`)
  }

  /** The id of the call that waits for this approval. A subagent's call has none, since the editor is not shown it. */
  callAwaiting(approvalId: string): string | undefined {
    const call = [...this.#openCalls].find(({ approvals }) => approvals.some(({ id }) => id === approvalId))
    return call && this.#idOf(call)
  }

  #onEvent(event: ConversationEvent, changed: readonly Entry[]): void {
    if (event.type === 'text' || event.type === 'thinking') {
      this.#streamed[event.type] += event.text.length
      if (event.type === 'text') this.#replyText(event.text)
      else this.#chunk('agent_thought_chunk', event.text)
    }
    if (event.type === 'error') this.note(event.message)
    if (event.type === 'output' && event.sessionId === this.#chat.id) this.#showOutput(event)
    if (event.type === 'returned') for (const { text } of event.messages) this.note(`The model was not given: ${text}`)
    for (const entry of changed) this.#show(entry)
    if (event.type === 'log') this.#showStatus()
  }

  #show(entry: Entry): void {
    if (entry.kind === 'call' || entry.kind === 'turn-end') this.#separator = ''
    switch (entry.kind) {
      case 'assistant':
        return entry.state === 'streaming' ? undefined : this.#finishReply(entry)
      case 'call':
        return this.#showCall(entry)
      case 'retry':
        return this.note(describeRetry(entry))
      case 'compaction':
        return this.note(entry.method === 'summary' && entry.state !== 'running' ? describeCompaction(entry) : '')
      case 'command':
        return this.note(entry.state === 'running' ? '' : entry.text)
      case 'turn-end':
        return this.note(['limit', 'blocked'].includes(entry.reason.kind) ? describeTurnEnd(entry.reason) : '')
    }
  }

  /** A stored reply, or one from an adapter that does not stream, has not been sent yet. */
  #finishReply({ text, reasoning }: AssistantEntry): void {
    this.#chunk('agent_thought_chunk', reasoning.slice(this.#streamed.thinking))
    this.#replyText(text.slice(this.#streamed.text))
    this.#streamed = { text: 0, thinking: 0 }
    if (text) this.#separator = '\n\n'
  }

  #replyText(text: string): void {
    if (!text) return
    this.#chunk('agent_message_chunk', this.#separator + text)
    this.#separator = ''
  }

  #showCall(call: CallEntry): void {
    const tool = this.#ctx.get('tools')?.get(call.name, this.#chat.agent)
    const fields = { toolCallId: this.#idOf(call), ...describeCall(call, tool, this.#cwd) }
    if (this.#openCalls.has(call)) this.#send({ sessionUpdate: 'tool_call_update', ...fields })
    else this.#send({ sessionUpdate: 'tool_call', ...fields })
    if (fields.status === 'completed' || fields.status === 'failed') this.#openCalls.delete(call)
    else this.#openCalls.add(call)
  }

  #showOutput({ callId, text }: { callId: string; text: string }): void {
    const call = [...this.#openCalls].find((open) => open.callId === callId && open.state === 'running')
    if (call) this.#send({ sessionUpdate: 'tool_call_update', toolCallId: this.#idOf(call), content: verbatim(text) })
  }

  #showStatus(): void {
    const { todos, title, contextTokens: used, contextWindow: size, cost } = this.#view.status
    if (todos.length > 0 || this.#sentStatus.has('plan')) {
      const entries = todos.map(({ content, status }) => ({ content, status, priority: 'medium' as const }))
      this.#sendIfChanged({ sessionUpdate: 'plan', entries })
    }
    if (title) this.#sendIfChanged({ sessionUpdate: 'session_info_update', title })
    if (size && used) {
      const priced = cost === undefined ? {} : { cost: { amount: cost, currency: 'USD' } }
      this.#sendIfChanged({ sessionUpdate: 'usage_update', used, size, ...priced })
    }
  }

  #sendIfChanged(update: SessionUpdate): void {
    const json = JSON.stringify(update)
    if (this.#sentStatus.get(update.sessionUpdate) !== json) this.#send(update)
    this.#sentStatus.set(update.sessionUpdate, json)
  }

  async #replayMessage({ text, images = [] }: UserEntry): Promise<void> {
    this.#chunk('user_message_chunk', images.length > 0 ? withoutImageMarks(text) : text)
    for (const image of images) {
      const stored = await this.#ctx
        .get('attachments')
        ?.readImage(image as never)
        .catch(() => undefined)
      if (!stored) this.#chunk('user_message_chunk', '[image]')
      else {
        const data = Buffer.from(stored.data).toString('base64')
        this.#send({
          sessionUpdate: 'user_message_chunk',
          content: { type: 'image', data, mimeType: image.mediaType! },
        })
      }
    }
  }

  #chunk(sessionUpdate: ChunkKind, text: string): void {
    if (text) this.#send({ sessionUpdate, content: { type: 'text', text } })
  }

  /** The model's own id for a call is unique only within its step. */
  #idOf({ index }: CallEntry): string {
    return `${this.#chat.id}/${index}`
  }
}
