import { clip, randomUUID, snapshotJson, type Branded } from '@dsh-keel/dsh-common'

export type CallId = Branded<'CallId'>
export const CallId = (id: string): CallId => id as CallId
export type ToolCallId = CallId
export const ToolCallId: (id: string) => CallId = CallId
export type MessageId = Branded<'MessageId'>
export const MessageId = (id: string): MessageId => id as MessageId

export interface TextBlock {
  type: 'text'
  text: string
}

export interface ReasoningBlock {
  type: 'reasoning'
  text: string
}

export interface ImageBlock {
  type: 'image'
  /** A log holds an `attachmentId`, and `ctx.attachments` adds `data`, the image in base64, for the adapter. */
  attachment: { attachmentId?: string; mediaType?: string; data?: string; name?: string; [key: string]: unknown }
}

export interface ToolCallBlock {
  type: 'tool-call'
  id: CallId
  name: string
  /** JSON text. */
  arguments: string
}

export interface ToolResultBlock {
  type: 'tool-result'
  toolCallId: CallId
  content: ContentBlock[]
  isError?: boolean
}

export type ContentBlock = TextBlock | ReasoningBlock | ImageBlock | ToolCallBlock | ToolResultBlock

export interface ModelSource {
  kind: 'model'
  provider: string
  model: string
  /** Whatever the adapter needs to send this message back, such as signatures. */
  replayState?: unknown
}

/** Where messages come from. A plugin adds a kind of its own by merging a key into this interface. */
export interface MessageSourceMap {
  /** A person's own words. */
  user: { kind: 'user'; rpcId?: string }
  plugin: { kind: 'plugin'; plugin: string; form?: string; [key: string]: unknown }
  model: ModelSource
  tool: { kind: 'tool'; callId: CallId }
}

export type MessageSource = MessageSourceMap[keyof MessageSourceMap]

/** Deeply frozen, so it is shared between the log, the history and every request. */
export interface Message {
  readonly id: MessageId
  readonly role: 'system' | 'user' | 'assistant'
  readonly content: ContentBlock[]
  readonly source: MessageSource
}

export interface UserMessage extends Message {
  readonly role: 'user'
}

export interface AssistantMessage extends Message {
  readonly role: 'assistant'
  readonly source: ModelSource
}

export interface ToolResultMessage extends UserMessage {
  readonly content: [ToolResultBlock]
  readonly source: MessageSourceMap['tool']
}

export function createMessage<T extends Omit<Message, 'id'>>(input: T): T & Message {
  return snapshotJson({ ...input, id: MessageId(randomUUID()) })
}

/** A frozen copy that keeps the id. */
export function freezeMessage<T extends Message>(message: T): T {
  return snapshotJson(message)
}

export const CONTEXT_SUMMARY_MAX_CHARS = 120

/** Shortens the `summary` of a plugin's message source. */
export function boundContextSummary(summary: string): string {
  return clip(summary, CONTEXT_SUMMARY_MAX_CHARS)
}

export function createUserMessage(input: { content: ContentBlock[]; source: MessageSource }): UserMessage {
  return createMessage({ ...input, role: 'user' })
}

export function createAssistantMessage(input: {
  content: ContentBlock[]
  source: Omit<ModelSource, 'kind'>
}): AssistantMessage {
  return createMessage({ role: 'assistant', content: input.content, source: { ...input.source, kind: 'model' } })
}

/** A tool's result travels as a user message that holds one `tool-result` block. */
export function createToolResultMessage(input: {
  callId: CallId
  content: ContentBlock[]
  isError: boolean
}): ToolResultMessage {
  const { callId, content, isError } = input
  const block: ToolResultBlock = { type: 'tool-result', toolCallId: callId, content, isError }
  return createMessage({ role: 'user', content: [block] as [ToolResultBlock], source: { kind: 'tool', callId } })
}

/** A user message of plain text. By default it is a person's own words. */
export function createTextMessage(text: string, source: MessageSource = { kind: 'user' }): UserMessage {
  return createUserMessage({ content: [{ type: 'text', text }], source })
}

/** The text blocks, joined. Reasoning and the content of tool results are not included. */
export function textOf(content: readonly ContentBlock[], separator = ''): string {
  let text: string | undefined
  for (const block of content)
    if (block.type === 'text') text = text === undefined ? block.text : text + separator + block.text
  return text ?? ''
}

/** A call's arguments as a value. None means `{}`, and text that is not JSON stays as it is, for the reader to explain. */
export function parseCallArguments(text: string): unknown {
  try {
    return text.trim() ? JSON.parse(text) : {}
  } catch {
    return text
  }
}

export function contentHasImage(content: readonly ContentBlock[]): boolean {
  return content.some((b) => b.type === 'image' || (b.type === 'tool-result' && contentHasImage(b.content)))
}

/** Whether a value from a plugin or a file has the shape that the rest of the harness relies on. */
export function isContent(value: unknown): value is ContentBlock[] {
  return Array.isArray(value) && value.every(isBlock)
}

function isBlock(block: ContentBlock | null | undefined): boolean {
  switch (block?.type) {
    case 'text':
    case 'reasoning':
      return typeof block.text === 'string'
    case 'tool-call':
      return typeof block.id === 'string' && typeof block.name === 'string' && typeof block.arguments === 'string'
    case 'tool-result':
      return typeof block.toolCallId === 'string' && isContent(block.content)
    default:
      return typeof block?.type === 'string'
  }
}
