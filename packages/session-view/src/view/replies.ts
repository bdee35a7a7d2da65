import type { StreamChunk } from '@dsh-keel/dsh-llm'
import type { StreamRecord } from '@dsh-keel/dsh-session'
import { displayText, listOf, type EventData } from './log.ts'
import type { Transcript } from './transcript.ts'
import type { AssistantEntry } from './types.ts'

/** Gives each attempt at a reply one entry, which live chunks fill and the logged event completes. */
export class ReplyTracker {
  readonly #transcript: Transcript
  #live: AssistantEntry | undefined

  constructor(transcript: Transcript) {
    this.#transcript = transcript
  }

  start(): void {
    this.abandon()
    this.#live = this.#transcript.add<AssistantEntry>({
      kind: 'assistant',
      state: 'streaming',
      text: '',
      reasoning: '',
    })
  }

  push(chunk: StreamChunk): void {
    const live = this.#live
    if (!live) return
    if (chunk.type === 'text-delta') this.#transcript.update(live, { text: live.text + (chunk.text ?? '') })
    else if (chunk.type === 'reasoning-delta') {
      this.#transcript.update(live, { reasoning: live.reasoning + (chunk.text ?? '') })
    } else if (chunk.type === 'tool-call-delta' && chunk.name) this.#transcript.update(live, { preparing: chunk.name })
  }

  finish({ message, interrupted }: EventData<'assistant/message'>): void {
    const content = listOf(message?.content)
    const reasoning = content.map((block) => (block.type === 'reasoning' ? block.text : '')).join('')
    this.#settle({ state: interrupted ? 'interrupted' : 'done', text: displayText(content, ''), reasoning })
  }

  discard(stream: readonly StreamRecord[]): void {
    const joined = (type: 'text-chunks' | 'reasoning-chunks'): string =>
      stream.flatMap((record) => (record.type === type ? record.texts : [])).join('')
    this.#settle({ state: 'discarded', text: joined('text-chunks'), reasoning: joined('reasoning-chunks') })
  }

  /** Closes a live reply that no event will complete. */
  abandon(): void {
    if (this.#live) this.#settle({ ...this.#live, state: 'discarded' })
  }

  #settle({ state, text, reasoning }: Pick<AssistantEntry, 'state' | 'text' | 'reasoning'>): void {
    const fields = { state, text, reasoning, preparing: undefined, time: this.#transcript.now.time }
    if (this.#live) this.#transcript.update(this.#live, fields)
    else this.#transcript.add({ kind: 'assistant', ...fields })
    this.#live = undefined
  }
}
