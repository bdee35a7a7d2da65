import { LlmError } from '@dsh-keel/dsh-llm'
import {
  isTruncated,
  ReplyWriter,
  unfinishedReply,
  type Draft,
  type Prompt,
  type ReplyDecoder,
} from '@dsh-keel/dsh-llm-http'
import type { ReplayState, Seal } from './prompt.ts'

const USAGE_FIELDS = [
  ['input_tokens', 'inputTokens'],
  ['output_tokens', 'outputTokens'],
  ['cache_read_input_tokens', 'cacheReadTokens'],
  ['cache_creation_input_tokens', 'cacheWriteTokens'],
] as const

const BLOCK_TYPES = new Map<string | undefined, Draft['type']>([
  ['text', 'text'],
  ['thinking', 'reasoning'],
  ['redacted_thinking', 'reasoning'],
  ['tool_use', 'tool-call'],
])

type Usage = Partial<Record<(typeof USAGE_FIELDS)[number][0], number | null>>

/** A content block, or a delta of one. */
interface Piece extends Seal {
  type?: string
  text?: string
  thinking?: string
  id?: string
  name?: string
  input?: unknown
  partial_json?: string
  stop_reason?: string | null
}

interface WholeMessage {
  content?: Piece[]
  stop_reason?: string | null
  usage?: Usage | null
}

interface StreamEvent {
  type?: string
  index?: number
  message?: WholeMessage
  content_block?: Piece
  delta?: Piece
  usage?: Usage | null
}

interface OpenBlock {
  draft: Draft
  seal: Seal
  /** The arguments of a call that gets no deltas. */
  input: unknown
}

/** Reads a Messages reply. */
export class MessagesDecoder implements ReplyDecoder {
  readonly writer: ReplyWriter
  stopReason: string | undefined
  ended = false
  readonly #blocks = new Map<number, OpenBlock>()
  readonly #replay: ReplayState = { seals: [] }

  constructor(prompt: Prompt) {
    this.writer = new ReplyWriter(prompt)
  }

  /** Pings, and events and blocks of types that we do not know, are skipped. */
  readEvent({ type, index = 0, message, content_block: block, delta, usage }: StreamEvent): void {
    this.#readUsage(usage ?? message?.usage)
    if (type === 'content_block_start' && block) this.#start(index, block)
    else if (type === 'content_block_delta' && delta) this.#extend(index, delta)
    else if (type === 'content_block_stop') this.#stop(index)
    else if (type === 'message_delta') this.stopReason = delta?.stop_reason ?? this.stopReason
    else if (type === 'message_stop') this.ended = true
  }

  readWhole({ content, stop_reason: reason, usage }: WholeMessage): void {
    if (!Array.isArray(content)) {
      throw new LlmError('The server sent JSON that is no message. Check the base URL.', 'INVALID_STREAM')
    }
    for (const [index, block] of content.entries()) {
      this.#start(index, block)
      this.#stop(index)
    }
    this.#readUsage(usage)
    this.stopReason = reason ?? undefined
    this.ended = true
  }

  finish(): void {
    const reason = this.stopReason
    const truncated = reason ? isTruncated(reason) : false
    if (!truncated && (!(reason || this.ended) || this.#blocks.size > 0)) {
      throw unfinishedReply()
    }
    this.writer.finish(truncated, this.#replay.seals.length > 0 ? this.#replay : undefined)
  }

  #start(index: number, block: Piece): void {
    const type = BLOCK_TYPES.get(block.type)
    if (!type) return
    const draft = this.writer.open(type)
    const seal: Seal = block.data ? { data: block.data } : {}
    if (type === 'reasoning') this.#replay.seals.push(seal)
    this.writer.identify(draft, block.id ?? '', block.name ?? '')
    this.#blocks.set(index, { draft, seal, input: block.input })
    this.#extend(index, block)
  }

  #extend(index: number, { text, thinking, partial_json: json, signature }: Piece): void {
    const block = this.#blocks.get(index)
    if (!block) return
    if (signature) block.seal.signature = (block.seal.signature ?? '') + signature
    this.writer.append(block.draft, text ?? thinking ?? json ?? '')
  }

  #stop(index: number): void {
    const block = this.#blocks.get(index)
    if (!block) return
    const { draft, input } = block
    if (draft.type === 'tool-call' && !draft.text) this.writer.append(draft, JSON.stringify(input ?? {}))
    this.writer.close(draft)
    this.#blocks.delete(index)
  }

  /** Counts are running totals, so each one that is given replaces the last. */
  #readUsage(reported: Usage | null | undefined): void {
    if (!reported) return
    const usage = (this.writer.usage ??= { inputTokens: 0, outputTokens: 0 })
    for (const [theirs, ours] of USAGE_FIELDS) if (typeof reported[theirs] === 'number') usage[ours] = reported[theirs]
  }
}
