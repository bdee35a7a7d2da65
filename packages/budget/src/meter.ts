import {
  BlockAssembler,
  estimateTokens,
  tapStream,
  totalTokens,
  type GenerateOptions,
  type Message,
  type StreamChunk,
  type TokenUsage,
} from '@dsh-keel/dsh-llm'

/**
 * Passes a stream through and reports its usage when it ends, however it ends. With `estimate`,
 * a reply that reports none is counted from its text, so that a limit holds on any server.
 */
export function meter(
  request: GenerateOptions,
  open: () => AsyncIterable<StreamChunk>,
  estimate: boolean,
  report: (usage: TokenUsage) => void,
): AsyncIterable<StreamChunk> {
  const assembler = new BlockAssembler()
  return tapStream(open, {
    chunk(chunk) {
      if (estimate || chunk?.type === 'usage') assembler.push(chunk)
    },
    end() {
      const { usage } = assembler
      const content = assembler.blocks()
      if (usage && totalTokens(usage) > 0) report(usage)
      else if (content.length > 0) report({ inputTokens: promptTokens(request), outputTokens: estimateTokens(content) })
    },
  })
}

/** Messages are frozen and shared between requests, so each is measured once. */
const sizes = new WeakMap<Message, number>()

/** An estimate of the size of the request's prompt. */
export function promptTokens({ system = '', tools = [], messages }: GenerateOptions): number {
  let tokens = estimateTokens(system) + estimateTokens(JSON.stringify(tools))
  for (const message of messages) {
    const size = sizes.get(message) ?? estimateTokens(message.content)
    if (Object.isFrozen(message)) sizes.set(message, size)
    tokens += size
  }
  return tokens
}
