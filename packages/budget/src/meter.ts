import {
  BlockAssembler,
  estimateTokens,
  tapStream,
  type GenerateOptions,
  type StreamChunk,
  type TokenUsage,
} from '@dsh-keel/dsh-llm'

/**
 * Passes a stream through and reports its usage when it ends, however it ends. With `estimate`,
 * a reply that reports none is counted from its text, so that a limit holds on any server.
 */
export function meter(
  request: GenerateOptions,
  stream: AsyncIterable<StreamChunk>,
  estimate: boolean,
  report: (usage: TokenUsage) => void,
): AsyncIterable<StreamChunk> {
  const assembler = new BlockAssembler()
  return tapStream(() => stream, {
    chunk(chunk) {
      if (estimate || chunk?.type === 'usage') assembler.push(chunk)
    },
    end() {
      const { usage } = assembler
      const content = assembler.blocks()
      if (usage && usage.inputTokens + usage.outputTokens + (usage.cacheReadTokens ?? 0) > 0) report(usage)
      else if (content.length > 0) report({ inputTokens: promptTokens(request), outputTokens: estimateTokens(content) })
    },
  })
}

function promptTokens({ system = '', tools = [], messages }: GenerateOptions): number {
  const fixed = estimateTokens(system) + estimateTokens(JSON.stringify(tools))
  return messages.reduce((sum, message) => sum + estimateTokens(message.content), fixed)
}
