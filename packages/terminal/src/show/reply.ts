import { count, tailOf } from '@dsh-keel/dsh-common'
import type { AssistantEntry } from '@dsh-keel/dsh-session-view'
import type { StreamChunk } from '@dsh-keel/dsh-llm'
import { truncate } from '../text/layout.ts'
import { BLANK, span, type Line } from '../text/line.ts'
import { MarkdownStream, renderMarkdown } from '../text/markdown.ts'

/**
 * A reply on its way to the scrollback. It keeps the chunks that arrived since the last frame, because reading
 * the end of the entry's growing text would copy all of it each time.
 */
export class ReplyPrinter {
  readonly #entry: AssistantEntry
  readonly #markdown = new MarkdownStream()
  #fresh = ''
  #streamed = ''
  #lastThoughts = ''
  #thoughtShown = false

  constructor(entry: AssistantEntry) {
    this.#entry = entry
  }

  /** The end of the reasoning, while that is all there is. */
  get thought(): string | undefined {
    return this.#streamed ? undefined : this.#lastThoughts.trimEnd().split('\n').at(-1) || undefined
  }

  feed(chunk: StreamChunk): void {
    if (chunk.type === 'text-delta') this.#fresh += chunk.text ?? ''
    else if (chunk.type === 'reasoning-delta') this.#lastThoughts = tailOf(this.#lastThoughts + (chunk.text ?? ''), 400)
  }

  /** The folded reasoning, once, when the answer begins. */
  takeThought(width: number): Line[] {
    const { reasoning, state } = this.#entry
    if (this.#thoughtShown || !reasoning || (state === 'streaming' && !this.#fresh)) return []
    this.#thoughtShown = true
    const words = reasoning.match(/\p{Script=Han}|[^\s\p{Script=Han}]+/gu)?.length ?? 0
    return words > 0 ? [truncate([span(`∴ Thought · ${count(words, 'word')} (Ctrl-O)`, 'dim')], width)] : []
  }

  /** The rows that have become final. */
  takeRows(width: number): Line[] {
    const { state, text } = this.#entry
    const fresh = this.#fresh
    this.#fresh = ''
    if (state === 'streaming') {
      this.#streamed += fresh
      return this.#markdown.push(fresh, width)
    }
    const shown = this.#streamed
    if (state === 'discarded') return shown ? [...this.tail(width), [span('(This reply was dropped.)', 'dim')]] : []
    if (text.startsWith(shown)) return [...this.#markdown.push(text.slice(shown.length), width), ...this.tail(width)]
    if (text.trim() === shown.trim()) return this.tail(width)
    return [...this.tail(width), BLANK, [span('(The reply was changed to:)', 'dim')], ...renderMarkdown(text, width)]
  }

  tail(width: number): Line[] {
    return this.#markdown.tail(width)
  }
}
