import type { Context } from '@deepseek-ai/cordis'
import { LlmAdapter, textOf, type GenerateOptions, type StreamChunk } from '@deepseek-ai/dsh-llm'

export const name = 'mock-adapter'
export const inject: string[] = ['llm']

/** Answers with the question's words in reverse, one delta for each. */
class MockAdapter extends LlmAdapter {
  async *stream({ messages }: GenerateOptions): AsyncIterable<StreamChunk> {
    const words = textOf(messages.at(-1)?.content ?? [])
      .split(' ')
      .reverse()
    yield { type: 'block-start', index: 0, blockType: 'text' }
    for (const [position, word] of words.entries()) {
      yield { type: 'text-delta', index: 0, text: position === 0 ? word : ` ${word}` }
    }
    yield { type: 'block-end', index: 0, block: { type: 'text', text: words.join(' ') } }
    yield { type: 'usage', usage: { inputTokens: words.length, outputTokens: words.length } }
    yield { type: 'finish', reason: { kind: 'stop' } }
  }
}

export function apply(ctx: Context): void {
  ctx.llm.registerAdapter(['mock'], new MockAdapter())
}
