import type { Agent } from '@dsh-keel/dsh-agent'
import { HarnessError, onUnwrapped } from '@dsh-keel/dsh-common'
import {
  createTextMessage,
  createUserMessage,
  isContent,
  textOf,
  type ImageBlock,
  type UserMessage,
} from '@dsh-keel/dsh-llm'
import type { Input, QueuedMessage } from './types.ts'

/** A person's message. `id` is logged with it, as `rpcId`. */
export function messageFrom(input: Input, id: string | undefined): UserMessage {
  const content = typeof input === 'string' ? [{ type: 'text' as const, text: input }] : input
  if (!isContent(content) || content.some(({ type }) => type !== 'text' && type !== 'image')) {
    throw new HarnessError('A message is a string, or a list of text and image blocks.', 'INVALID_MESSAGE')
  }
  if (content.every((block) => block.type === 'text' && !block.text.trim())) {
    throw new HarnessError('The message is empty.', 'INVALID_MESSAGE')
  }
  return createUserMessage({ content: [...content], source: { kind: 'user', ...(id !== undefined && { rpcId: id }) } })
}

/** The plugin name on the output of a command that a person ran. It is not their words, so it authorises nothing. */
export const USER_SHELL = 'user-shell'

/** The plugin name on what `run` adds to a task, under any front end. Stored logs and replay snapshots have this name. */
export const RUN_SOURCE = 'headless'

export function runNotice(text: string): UserMessage {
  return createTextMessage(text, { kind: 'plugin', plugin: RUN_SOURCE, form: 'notice' })
}

/** Whether a person put the message in the queue, so that a cancel must leave it there. */
export function isFromPerson(source: UserMessage['source']): boolean {
  return source.kind === 'user' || (source.kind === 'plugin' && source.plugin === USER_SHELL)
}

export function asQueued({ id, content }: UserMessage): QueuedMessage {
  return { id, text: textOf(content), blocks: content as QueuedMessage['blocks'] }
}

/**
 * Calls `listener` with a person's messages that a turn took from the queue and then ended without. They are not queued
 * again, because the plugin that refused them would then refuse every later turn too.
 */
export function onReturned({ ctx, session }: Agent, listener: (messages: UserMessage[]) => void): () => void {
  const taken: UserMessage[] = []
  const stops = [
    ctx.on('agent/inbox/claimed', ({ message }) => void (message.source.kind === 'user' && taken.push(message))),
    onUnwrapped(ctx, 'session/event', (source, event) => {
      if (source !== session || (event.type !== 'step/start' && event.type !== 'turn/end')) return
      const messages = taken.splice(0)
      const failed = event.type === 'turn/end' && ['blocked', 'error'].includes(event.data.reason.kind)
      if (failed && messages.length > 0) listener(messages)
    }),
  ]
  return () => stops.forEach((stop) => stop())
}

/** Text followed by images. Without images it stays a string, which may be a command. */
export function inputOf(text: string, images: readonly ImageBlock[]): Input {
  return images.length === 0 ? text : [...(text.trim() ? [{ type: 'text' as const, text }] : []), ...images]
}

export function hasInlineImage(input: Input): input is Exclude<Input, string> {
  return Array.isArray(input) && input.some((block) => block?.attachment?.data !== undefined)
}

/** The senders' ids of the messages and commands that a session has taken. The log is read when the first id comes. */
export class SentIds {
  readonly #agent: Agent
  #ids: Set<string | undefined> | undefined

  constructor(agent: Agent) {
    this.#agent = agent
  }

  /** Calls `send` unless this id has been sent before, and returns whether it did. */
  once(id: string | undefined, send: () => void): boolean {
    if (id !== undefined && (this.#ids ??= this.#read()).has(id)) return false
    send()
    this.#ids?.add(id)
    return true
  }

  forget(id: string | undefined): void {
    this.#ids?.delete(id)
  }

  #read(): Set<string | undefined> {
    const { ctx, inbox, session } = this.#agent
    // A message that was taken back or returned has not been said, so it may be sent again.
    ctx.on('agent/inbox/discarded', ({ message }) => this.forget(idOf(message)))
    onReturned(this.#agent, (messages) => messages.forEach((message) => this.forget(idOf(message))))
    const logged = session
      .eventsOfType('user/message', 'command/run')
      .map((event) => (event.type === 'command/run' ? event.data.commandId : idOf(event.data)))
    return new Set([...logged, ...inbox.nextStep.map(idOf), ...inbox.nextTurn.map(idOf)])
  }
}

export function idOf({ source }: UserMessage): string | undefined {
  return source.kind === 'user' ? source.rpcId : undefined
}
