import { cleanFailure, LlmError } from './failure.ts'
import { CallId, createMessage, isContent, type ContentBlock, type Message, type MessageSource } from './messages.ts'
import type { FinishReason, StreamChunk, TokenUsage } from './protocol.ts'
import { USAGE_KEYS } from './tokens.ts'

interface Draft {
  type: string
  text: string
  id: string
  name: string
  /** Started by `block-start` and not yet ended. Bare deltas promise no end, so they are never open. */
  open: boolean
  finished?: ContentBlock
}

/** Builds a reply's content from its chunks. */
export class BlockAssembler {
  usage: TokenUsage | undefined
  replayState: unknown
  readonly #drafts = new Map<number, Draft>()
  #finish: FinishReason | undefined

  push(chunk: StreamChunk): void {
    switch (chunk?.type) {
      case 'text-delta':
        this.#draft(chunk.index, 'text').text += chunk.text ?? ''
        return
      case 'reasoning-delta':
        this.#draft(chunk.index, 'reasoning').text += chunk.text ?? ''
        return
      case 'tool-call-delta': {
        const draft = this.#draft(chunk.index, 'tool-call')
        // Gateways repeat the id and name as "" or null on later deltas.
        draft.id ||= chunk.id ?? ''
        draft.name ||= chunk.name ?? ''
        draft.text += chunk.argumentsDelta ?? ''
        return
      }
      case 'block-start':
        this.#draft(chunk.index, chunk.blockType).open = true
        return
      case 'block-end':
        return this.#end(chunk.index, chunk.block)
      case 'usage':
        this.usage = cleanUsage(chunk.usage)
        return
      case 'finish':
        this.#finish = cleanFinish(chunk.reason)
        this.replayState = chunk.replayState
        return
      default:
        throw invalidStream(`a chunk of unknown type ${JSON.stringify((chunk as { type?: unknown } | null)?.type)}`)
    }
  }

  /** The blocks so far, in order of first appearance. After `max-tokens` there are no calls: they may be cut. */
  blocks(): ContentBlock[] {
    const blocks = [...this.#drafts.values()].flatMap((draft) => draft.finished ?? blockOf(draft) ?? [])
    return this.#finish?.kind === 'max-tokens' ? blocks.filter((block) => block.type !== 'tool-call') : blocks
  }

  /** The blocks so far, as an assistant message. */
  message(source: MessageSource = { kind: 'plugin', plugin: 'dsh-llm/assembler' }): Message {
    return createMessage({ role: 'assistant', content: this.blocks(), source })
  }

  /** Why the stream ended. With no `finish` chunk it is `stop`, unless the stream was empty or was cut short. */
  get finish(): FinishReason {
    if (this.#finish) return this.#finish
    if (this.#drafts.size === 0) {
      return { kind: 'error', failure: { code: 'EMPTY_RESPONSE', message: 'The model stream ended with no content.' } }
    }
    if ([...this.#drafts.values()].some((draft) => draft.open)) {
      return { kind: 'error', failure: { code: 'TRANSPORT', message: 'The model stream ended inside a block.' } }
    }
    return { kind: 'stop' }
  }

  #draft(index: number, type: string): Draft {
    let draft = this.#drafts.get(index)
    if (!draft) this.#drafts.set(index, (draft = { type, text: '', id: '', name: '', open: false }))
    return draft
  }

  #end(index: number, block: ContentBlock | undefined): void {
    const draft = this.#draft(index, block?.type ?? 'text')
    draft.open = false
    if (block?.type === 'tool-call') {
      const args: unknown = block.arguments ?? draft.text
      draft.type = block.type
      draft.id = block.id || draft.id
      draft.name = block.name || draft.name
      draft.text = typeof args === 'string' ? args : JSON.stringify(args)
    } else if (block) {
      if (!isContent([block])) throw invalidStream(`a malformed ${block.type} block`)
      draft.finished = block
    }
  }
}

function blockOf({ type, text, id, name }: Draft): ContentBlock | undefined {
  if (type === 'tool-call') return { type, id: CallId(String(id)), name: String(name), arguments: text }
  return type === 'text' || type === 'reasoning' ? { type, text } : undefined
}

function cleanUsage(reported: TokenUsage | undefined): TokenUsage {
  const usage: TokenUsage = { inputTokens: 0, outputTokens: 0 }
  for (const key of USAGE_KEYS) if (Number.isFinite(reported?.[key])) usage[key] = reported![key]!
  return usage
}

function cleanFinish(reason: FinishReason | undefined): FinishReason {
  switch (reason?.kind) {
    case 'stop':
    case 'tool-calls':
    case 'max-tokens':
      return { kind: reason.kind }
    case 'error':
    case 'aborted':
      return { kind: reason.kind, failure: cleanFailure(reason.failure) }
    default:
      throw invalidStream(`the finish reason ${JSON.stringify(reason)}, where { kind: 'stop' } or similar is expected`)
  }
}

function invalidStream(what: string): LlmError {
  return new LlmError(`The model adapter yielded ${what}.`, 'INVALID_STREAM')
}
