import type { LanguageModelV3StreamPart, SharedV3ProviderMetadata } from '@ai-sdk/provider'
import { isTruncated, unfinishedReply, type Draft, type ReplyWriter } from '@dsh-keel/dsh-llm-http'
import type { ReplayState } from './prompt.ts'

type Finish = Extract<LanguageModelV3StreamPart, { type: 'finish' }>

/** Reads the AI SDK's stream parts into a `ReplyWriter`. */
export class ReplyReader {
  readonly #writer: ReplyWriter
  readonly #open = new Map<string, Draft>()
  readonly #replay: ReplayState = { metadata: [] }
  #reason: Finish['finishReason'] | undefined

  constructor(writer: ReplyWriter) {
    this.#writer = writer
  }

  read(part: LanguageModelV3StreamPart): void {
    const writer = this.#writer
    switch (part.type) {
      case 'text-delta':
      case 'reasoning-delta':
        return writer.append(
          this.#draft(part.type === 'text-delta' ? 'text' : 'reasoning', part.id, part.providerMetadata),
          part.delta,
        )
      case 'reasoning-start':
        return void this.#draft('reasoning', part.id, part.providerMetadata)
      case 'text-end':
      case 'reasoning-end':
        return this.#close(part.type === 'text-end' ? 'text' : 'reasoning', part.id, part.providerMetadata)
      case 'tool-input-start':
        return writer.identify(this.#draft('tool-call', part.id, part.providerMetadata), part.id, part.toolName)
      case 'tool-input-delta':
        return writer.append(this.#draft('tool-call', part.id), part.delta)
      case 'tool-call': {
        const draft = this.#draft('tool-call', part.toolCallId)
        writer.identify(draft, part.toolCallId, part.toolName)
        draft.text = part.input
        return this.#close('tool-call', part.toolCallId, part.providerMetadata)
      }
      case 'finish':
        return this.#conclude(part)
      case 'error':
        throw part.error
    }
  }

  /** @throws LlmError if the reply is cut, or stopped for a bad reason. */
  finish(): void {
    const { raw, unified } = this.#reason ?? {}
    if (!raw) throw unfinishedReply()
    this.#writer.finish(isTruncated(unified === 'content-filter' ? 'content_filter' : raw), this.#replay)
  }

  #draft(type: Draft['type'], id: string, metadata: SharedV3ProviderMetadata = {}): Draft {
    const draft = this.#open.get(`${type} ${id}`) ?? this.#writer.open(type)
    this.#open.set(`${type} ${id}`, draft)
    const kept = (this.#replay.metadata[draft.index] ??= {})
    for (const [library, fields] of Object.entries(metadata))
      kept[library] = { ...kept[library], ...JSON.parse(JSON.stringify(fields)) }
    return draft
  }

  #close(type: Draft['type'], id: string, metadata: SharedV3ProviderMetadata | undefined): void {
    if (!this.#open.has(`${type} ${id}`)) return
    this.#writer.close(this.#draft(type, id, metadata))
    this.#open.delete(`${type} ${id}`)
  }

  #conclude({ finishReason, usage: { inputTokens: input, outputTokens: output } }: Finish): void {
    this.#reason = finishReason
    if (input.total === undefined) return
    this.#writer.usage = {
      inputTokens: input.noCache ?? input.total,
      outputTokens: output.total ?? 0,
      cacheReadTokens: input.cacheRead,
      cacheWriteTokens: input.cacheWrite,
      reasoningTokens: output.reasoning,
    }
  }
}
