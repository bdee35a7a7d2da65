import { isRecord } from '@dsh-keel/dsh-common'
import { LlmError, type TokenUsage } from '@dsh-keel/dsh-llm'
import { isTruncated, unfinishedReply } from '../wire/finish.ts'
import type { Prompt } from '../wire/prompt.ts'
import { ReplyWriter, type Draft, type ReplyDecoder } from '../wire/reply.ts'
import { CallReader, type CallDelta } from './calls.ts'

const REASONING_FIELDS = ['reasoning_content', 'reasoning'] as const

type ReasoningField = (typeof REASONING_FIELDS)[number]

interface Delta extends Partial<Record<ReasoningField | 'content' | 'refusal' | 'reasoning_details', unknown>> {
  tool_calls?: (CallDelta | null)[] | null
}

interface Usage {
  prompt_tokens?: number
  completion_tokens?: number
  total_tokens?: number
  prompt_cache_hit_tokens?: number
  cached_tokens?: number
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null
  completion_tokens_details?: { reasoning_tokens?: number } | null
}

interface Completion {
  choices?:
    | ({ delta?: Delta | null; message?: Delta | null; finish_reason?: unknown; usage?: Usage | null } | null)[]
    | null
  usage?: Usage | null
}

/** What it takes to send a reply's reasoning back as it came. */
export interface ChatReplayState {
  reasoningField?: ReasoningField
  /** OpenRouter's signed or encrypted reasoning. */
  reasoningDetails?: Record<string, unknown>[]
  /** The `extra_content` of each call, in order. Gemini keeps its thought signatures there. */
  callExtras?: unknown[]
}

/** Reads a chat-completions reply. */
export class ChatDecoder implements ReplyDecoder {
  readonly writer: ReplyWriter
  stopReason: string | undefined
  ended = false
  readonly #calls: CallReader
  readonly #replay: ChatReplayState = {}
  #prose: Draft | undefined

  constructor(prompt: Prompt) {
    this.writer = new ReplyWriter(prompt)
    this.#calls = new CallReader(this.writer)
  }

  readEvent(event: Completion): void {
    const choice = event.choices?.[0]
    // Kimi puts the usage inside the choice.
    const usage = event.usage ?? choice?.usage
    if (usage?.prompt_tokens != null) this.writer.usage = toUsage(usage)
    if (choice?.delta) this.#readDelta(choice.delta)
    if (typeof choice?.finish_reason === 'string' && choice.finish_reason) this.stopReason = choice.finish_reason
  }

  readWhole({ choices, usage }: Completion): void {
    const choice = choices?.[0]
    if (!choice?.message) {
      throw new LlmError('The server sent JSON that is no chat completion. Check the base URL.', 'INVALID_STREAM')
    }
    const calls = choice.message.tool_calls?.map((call, index) => ({ ...call, index }))
    this.readEvent({ usage, choices: [{ ...choice, delta: { ...choice.message, tool_calls: calls } }] })
    this.ended = true
  }

  finish(): void {
    const reason = this.stopReason
    if (!reason && !(this.ended && this.#calls.complete)) {
      throw unfinishedReply()
    }
    const { extras } = this.#calls
    if (extras.some(Boolean)) this.#replay.callExtras = extras
    this.writer.finish(
      reason !== undefined && isTruncated(reason),
      Object.keys(this.#replay).length > 0 ? this.#replay : undefined,
    )
  }

  #readDelta(delta: Delta): void {
    const field = REASONING_FIELDS.find((name) => delta[name] && typeof delta[name] === 'string')
    if (field) {
      this.#replay.reasoningField ??= field
      this.#write('reasoning', delta[field] as string)
    }
    for (const detail of listOf(delta.reasoning_details)) addDetail((this.#replay.reasoningDetails ??= []), detail)
    // Mistral's reasoning comes as parts of the content.
    for (const { thinking } of listOf(delta.content)) this.#write('reasoning', plainText(thinking))
    this.#write('text', plainText(delta.content) || plainText(delta.refusal))
    for (const call of listOf(delta.tool_calls)) this.#calls.read(call)
  }

  #write(type: 'text' | 'reasoning', text: string): void {
    if (!text) return
    if (this.#prose?.type !== type) {
      if (this.#prose) this.writer.close(this.#prose)
      this.#prose = this.writer.open(type)
    }
    this.writer.append(this.#prose, text)
  }
}

function listOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : []
}

/** Content is a string, or from some gateways a list of parts. */
function plainText(content: unknown): string {
  if (typeof content === 'string') return content
  return listOf(content).reduce((text, part) => (typeof part.text === 'string' ? text + part.text : text), '')
}

/** A detail is streamed in pieces, and its signature covers the whole. */
function addDetail(details: Record<string, unknown>[], piece: Record<string, unknown>): void {
  const key = piece.type === 'reasoning.text' ? 'text' : piece.type === 'reasoning.summary' ? 'summary' : undefined
  const last = details.at(-1)
  if (!key || !last || last.type !== piece.type || last.index !== piece.index || (last.signature && piece[key])) {
    details.push(piece)
    return
  }
  const given = Object.fromEntries(Object.entries(piece).filter(([, value]) => value))
  details[details.length - 1] = { ...last, ...given, [key]: `${last[key] ?? ''}${piece[key] ?? ''}` }
}

function toUsage(usage: Usage): TokenUsage {
  const cacheReadTokens =
    usage.prompt_cache_hit_tokens ?? usage.prompt_tokens_details?.cached_tokens ?? usage.cached_tokens
  const cacheWriteTokens = usage.prompt_tokens_details?.cache_write_tokens
  const reasoningTokens = usage.completion_tokens_details?.reasoning_tokens
  return {
    inputTokens: Math.max(0, (usage.prompt_tokens ?? 0) - (cacheReadTokens ?? 0) - (cacheWriteTokens ?? 0)),
    // Gemini and xAI bill reasoning as output, but count it only in the total.
    outputTokens: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - (usage.prompt_tokens ?? 0)),
    ...(cacheReadTokens != null && { cacheReadTokens }),
    ...(cacheWriteTokens != null && { cacheWriteTokens }),
    ...(reasoningTokens != null && { reasoningTokens }),
  }
}
