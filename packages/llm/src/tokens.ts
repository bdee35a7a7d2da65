import type { ContentBlock } from './messages.ts'
import type { TokenUsage } from './protocol.ts'

const IMAGE_TOKENS = 1600
const BLOCK_OVERHEAD_TOKENS = 4

/**
 * A rough token count that needs no tokenizer: four ASCII characters a token, and about one token
 * for each other character. Use the provider's reported usage wherever there is one.
 */
export function estimateTokens(content: string | readonly ContentBlock[]): number {
  if (typeof content !== 'string') return content.reduce((sum, b) => sum + BLOCK_OVERHEAD_TOKENS + blockTokens(b), 0)
  const extraBytes = Buffer.byteLength(content) - content.length
  return Math.ceil(content.length / 4 + (extraBytes * 3) / 8)
}

function blockTokens(block: ContentBlock): number {
  switch (block.type) {
    case 'text':
    case 'reasoning':
      return estimateTokens(block.text)
    case 'tool-call':
      return estimateTokens(block.name) + estimateTokens(block.arguments)
    case 'tool-result':
      return estimateTokens(block.content)
    case 'image':
      return IMAGE_TOKENS
    default:
      return estimateTokens(JSON.stringify(block))
  }
}

export const USAGE_KEYS: readonly (keyof TokenUsage)[] = [
  'inputTokens',
  'outputTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
  'reasoningTokens',
]

/** Adds `usage` to `total`, in place. */
export function addUsage(total: TokenUsage, usage: TokenUsage): void {
  for (const key of USAGE_KEYS) if (usage[key]) total[key] = (total[key] ?? 0) + usage[key]
}

/** The tokens of the prompt, cached or not, and of the reply. */
export function totalTokens(usage: TokenUsage): number {
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage
  return inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens
}
