import { randomUUID } from '@dsh-keel/dsh-common'
import { CallId, EMPTY_RESPONSE_CODE, LlmError, type StreamChunk, type TokenUsage } from '@dsh-keel/dsh-llm'
import { CallIds } from './names.ts'
import type { Prompt } from './prompt.ts'

/** Reads one protocol's reply into a {@link ReplyWriter}. */
export interface ReplyDecoder {
  readonly writer: ReplyWriter
  /** The provider's word for why the model stopped, once it has come. */
  readonly stopReason: string | undefined
  /** The stream's end mark has come. */
  ended: boolean
  /** The error that the reply ended with, in a protocol that reports it inside an ordinary event. */
  readonly error?: object
  readEvent(event: object): void
  /** Reads a reply that came as one JSON body. */
  readWhole(reply: object): void
  /** @throws LlmError if the reply is cut, or stopped for a bad reason. */
  finish(): void
}

/** A block that is being written. */
export interface Draft {
  readonly index: number
  readonly type: 'text' | 'reasoning' | 'tool-call'
  /** For a call, its arguments. */
  text: string
  id: string
  name: string
}

/** Collects stream chunks. It gives each call an id that is new to the history, and its tool's registered name. */
export class ReplyWriter {
  usage: TokenUsage | undefined
  readonly #toolNames: Prompt['toolNames']
  readonly #ids: CallIds
  readonly #open = new Set<Draft>()
  #chunks: StreamChunk[] = []
  #blocks = 0
  #hasCalls = false

  constructor({ toolNames, ids }: Pick<Prompt, 'toolNames' | 'ids'>) {
    this.#toolNames = toolNames
    this.#ids = new CallIds(ids)
  }

  open(type: Draft['type']): Draft {
    const draft = { index: this.#blocks++, type, text: '', id: '', name: '' }
    this.#open.add(draft)
    this.#hasCalls ||= type === 'tool-call'
    this.#chunks.push({ type: 'block-start', index: draft.index, blockType: type })
    return draft
  }

  /** Sets a call's id and name. The first value of each that is not empty wins. */
  identify(call: Draft, id: string, name: string): void {
    if (id) call.id ||= this.#claimId(id)
    call.name ||= this.#toolNames.get(name) ?? name
  }

  append(draft: Draft, text: string): void {
    const { index, type, id, name } = draft
    draft.text += text
    if (type === 'tool-call') {
      this.#chunks.push({ type: 'tool-call-delta', index, id: CallId(id), ...(name && { name }), argumentsDelta: text })
    } else if (text) this.#chunks.push({ type: `${type}-delta`, index, text })
  }

  close(draft: Draft): void {
    if (!this.#open.delete(draft)) return
    const { index, type, text, id, name } = draft
    const block =
      type === 'tool-call' ? { type, id: CallId(id || this.#claimId('')), name, arguments: text } : { type, text }
    this.#chunks.push({ type: 'block-end', index, block })
  }

  /** Ends the reply. `truncated` says that the output limit stopped it. */
  finish(truncated: boolean, replayState?: object): void {
    if (this.#blocks === 0 && !truncated) throw new LlmError('The model sent an empty reply.', EMPTY_RESPONSE_CODE)
    for (const draft of this.#open) this.close(draft)
    this.writeUsage()
    const kind = truncated ? 'max-tokens' : this.#hasCalls ? 'tool-calls' : 'stop'
    this.#chunks.push({ type: 'finish', reason: { kind }, ...(replayState && { replayState }) })
  }

  writeUsage(): void {
    if (this.usage) this.#chunks.push({ type: 'usage', usage: this.usage })
    this.usage = undefined
  }

  /** The chunks written since the last call. */
  take(): StreamChunk[] {
    const chunks = this.#chunks
    this.#chunks = []
    return chunks
  }

  /** A new id is random, so that it also differs from those that compaction has removed from the history. */
  #claimId(id: string): string {
    return this.#ids.isFree(id) ? this.#ids.claim(id) : `call_${randomUUID().replaceAll('-', '')}`
  }
}
