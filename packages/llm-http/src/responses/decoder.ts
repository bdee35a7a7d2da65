import { LlmError, type TokenUsage } from '@dsh-keel/dsh-llm'
import { isTruncated, unfinishedReply } from '../wire/finish.ts'
import type { Prompt } from '../wire/prompt.ts'
import { ReplyWriter, type Draft, type ReplyDecoder } from '../wire/reply.ts'
import type { ResponsesReplayState } from './prompt.ts'

const BLOCK_TYPES = new Map<string | undefined, Draft['type']>([
  ['message', 'text'],
  ['reasoning', 'reasoning'],
  ['function_call', 'tool-call'],
])

const DELTA_TYPES = new Map<string | undefined, Draft['type']>([
  ['response.output_text.delta', 'text'],
  ['response.refusal.delta', 'text'],
  ['response.reasoning_summary_text.delta', 'reasoning'],
  ['response.reasoning_text.delta', 'reasoning'],
  ['response.function_call_arguments.delta', 'tool-call'],
])

const FINAL_EVENTS = new Set<string | undefined>(['response.completed', 'response.incomplete', 'response.failed'])

type Parts = { text?: string; refusal?: string }[] | null

interface OutputItem {
  type?: string
  id?: string
  call_id?: string
  name?: string
  arguments?: string
  phase?: string | null
  content?: Parts
  summary?: Parts
  encrypted_content?: string | null
}

interface Usage {
  input_tokens?: number
  output_tokens?: number
  input_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null
  output_tokens_details?: { reasoning_tokens?: number } | null
}

interface Response {
  status?: string
  output?: OutputItem[]
  incomplete_details?: { reason?: string } | null
  error?: object | null
  usage?: Usage | null
}

interface StreamEvent {
  type?: string
  output_index?: number
  summary_index?: number
  item_id?: string
  item?: OutputItem
  delta?: string
  response?: Response
}

interface OpenItem {
  draft: Draft
  /** What events may call it by. OpenAI gives its position, and llama.cpp only an id. */
  names: unknown[]
  /** What is sent back with the block, once the item is done. */
  kept: Record<string, unknown>
}

/** Reads a Responses API reply. */
export class ResponsesDecoder implements ReplyDecoder {
  readonly writer: ReplyWriter
  stopReason: string | undefined
  ended = false
  error: object | undefined
  #open: OpenItem[] = []
  #hasItems = false
  readonly #replay: ResponsesReplayState = { items: { text: [], reasoning: [], call: [] } }

  constructor(prompt: Prompt) {
    this.writer = new ReplyWriter(prompt)
  }

  /** Events and items of types that we do not know are skipped. */
  readEvent(event: StreamEvent): void {
    const { type, item, output_index: index, response } = event
    const deltaType = DELTA_TYPES.get(type)
    const open = this.#find(
      index ?? event.item_id ?? item?.id ?? item?.call_id,
      deltaType ?? BLOCK_TYPES.get(item?.type),
    )
    if (deltaType && open) this.writer.append(open.draft, event.delta ?? '')
    else if (type === 'response.output_item.added' && item) this.#start(item, index)
    else if (type === 'response.output_item.done' && item) this.#end(open ?? this.#start(item, index), item)
    else if (type === 'response.reasoning_summary_part.added' && event.summary_index) this.#newParagraph(index)
    else if (FINAL_EVENTS.has(type)) this.#conclude({ status: type!.slice('response.'.length), ...response })
  }

  readWhole(response: Response): void {
    if (!Array.isArray(response.output)) {
      throw new LlmError('The server sent JSON that is no response. Check the base URL.', 'INVALID_STREAM')
    }
    this.#conclude(response)
  }

  finish(): void {
    const truncated = this.stopReason !== undefined && isTruncated(this.stopReason)
    if (!this.stopReason || (!truncated && this.#open.length > 0)) {
      throw unfinishedReply()
    }
    this.writer.finish(truncated, this.#replay)
  }

  #find(name: unknown, type: Draft['type'] | undefined): OpenItem | undefined {
    const ofType = this.#open.filter(({ draft }) => draft.type === type)
    return ofType.find(({ names }) => name !== undefined && names.includes(name)) ?? ofType[0]
  }

  #start(item: OutputItem, index: number | undefined): OpenItem | undefined {
    const type = BLOCK_TYPES.get(item.type)
    if (!type) return undefined
    const open = { draft: this.writer.open(type), names: [index, item.id, item.call_id], kept: {} }
    this.writer.identify(open.draft, item.call_id ?? '', item.name ?? '')
    if (type === 'tool-call') this.writer.append(open.draft, '')
    this.#replay.items[type === 'tool-call' ? 'call' : type].push(open.kept)
    this.#open.push(open)
    this.#hasItems = true
    return open
  }

  #newParagraph(index: number | undefined): void {
    const open = this.#find(index, 'reasoning')
    if (open) this.writer.append(open.draft, '\n\n')
  }

  /** The finished item has the whole content, and the only complete copy of encrypted reasoning. */
  #end(open: OpenItem | undefined, item: OutputItem): void {
    if (!open) return
    const { draft, kept } = open
    const { type, id, phase, summary, content, encrypted_content: encrypted } = item
    const whole = item.arguments ?? (joined(summary, '\n\n') || joined(content, ''))
    if (!draft.text) this.writer.append(draft, whole)
    else if (draft.type === 'tool-call' && whole) draft.text = whole
    this.writer.identify(draft, item.call_id ?? '', item.name ?? '')
    this.writer.close(draft)
    this.#open = this.#open.filter((other) => other !== open)

    const reasoning = { type, summary: summary ?? [], ...(content?.length && { content }) }
    Object.assign(kept, id && { id }, phase && { phase }, type === 'reasoning' && reasoning)
    if (encrypted) kept.encrypted_content = encrypted
  }

  #conclude({ status = 'completed', output = [], incomplete_details: details, error, usage }: Response): void {
    // Some gateways stream nothing but the finished response.
    if (!this.#hasItems) for (const [index, item] of output.entries()) this.#end(this.#start(item, index), item)
    if (usage) this.writer.usage = toUsage(usage)
    this.error = error ?? undefined
    this.stopReason = details?.reason ?? (status === 'failed' ? 'error' : status)
    this.ended = true
  }
}

function joined(parts: Parts | undefined, separator: string): string {
  return (parts ?? []).map(({ text, refusal }) => text ?? refusal ?? '').join(separator)
}

function toUsage(usage: Usage): TokenUsage {
  const { cached_tokens: cacheReadTokens, cache_write_tokens: cacheWriteTokens } = usage.input_tokens_details ?? {}
  const reasoningTokens = usage.output_tokens_details?.reasoning_tokens
  return {
    inputTokens: Math.max(0, (usage.input_tokens ?? 0) - (cacheReadTokens ?? 0) - (cacheWriteTokens ?? 0)),
    outputTokens: usage.output_tokens ?? 0,
    ...(cacheReadTokens != null && { cacheReadTokens }),
    ...(cacheWriteTokens != null && { cacheWriteTokens }),
    ...(reasoningTokens != null && { reasoningTokens }),
  }
}
