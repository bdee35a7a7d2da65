import type { Model } from '@dsh-keel/dsh-llm-http'

const MIN_BUDGET_TOKENS = 1024
/** The thinking budget that stands for each effort, on the models that take a budget. */
const BUDGET_TOKENS: Record<string, number> = { low: 2048, medium: 8192, high: 16_384, xhigh: 24_576, max: 32_768 }

export const EFFORTS: readonly string[] = ['off', ...Object.keys(BUDGET_TOKENS)]

export interface ThinkingFields {
  thinking?: { type: string; display?: string; budget_tokens?: number; block_binding?: object }
  output_config?: { effort: string }
}

/** `effort` is one that the model allows. With none, adaptive models think as they see fit, and others do not think. */
export function thinkingFields(model: Model, effort: string | undefined, maxTokens: number): ThinkingFields {
  if (model.thinking !== 'adaptive') {
    // Half of the output is left for the answer.
    const budget = Math.min(BUDGET_TOKENS[effort ?? 'off'] ?? 0, Math.floor(maxTokens / 2))
    return budget < MIN_BUDGET_TOKENS ? {} : { thinking: { type: 'enabled', budget_tokens: budget } }
  }
  if (effort === 'off') return { thinking: { type: 'disabled' } }
  return {
    thinking: {
      type: 'adaptive',
      display: 'summarized',
      // Such a signature covers all that came before it, which compaction changes.
      ...(model.bindsThinking && { block_binding: { prefix_mismatch_behavior: 'drop_block' } }),
    },
    ...(effort && { output_config: { effort } }),
  }
}
