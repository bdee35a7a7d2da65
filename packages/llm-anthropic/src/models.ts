import { LlmError } from '@dsh-keel/dsh-llm'
import type { KnownModel } from '@dsh-keel/dsh-llm-http'

const MIN_BUDGET_TOKENS = 1024
/** The thinking budget that stands for each effort on models up to 4.5. */
const BUDGET_TOKENS: Record<string, number> = { low: 2048, medium: 8192, high: 16_384, xhigh: 24_576, max: 32_768 }
/** Other providers' names, which a session brings along when it switches. */
const NEAREST_EFFORT: Record<string, string> = { none: 'off', minimal: 'low' }

export const EFFORTS: readonly string[] = ['off', ...Object.keys(BUDGET_TOKENS)]

export interface ThinkingFields {
  thinking?: { type: string; display?: string; budget_tokens?: number; block_binding?: object }
  output_config?: { effort: string }
}

/** 405 for `claude-sonnet-4-5-20250929`, and 0 for an id that names no Claude version. */
function versionOf(id: string): number {
  const match = /claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)/.exec(id)
  return match ? Number(match[1]) * 100 + Number(match[2] ?? 0) : 0
}

export function knownModel(id: string): KnownModel & { maxTokens: number } {
  const version = versionOf(id)
  return {
    // The window of later models depends on the model and the account.
    contextWindow: version > 0 && version <= 405 ? 200_000 : undefined,
    maxTokens: version >= 307 ? 32_000 : version === 300 ? 4096 : 8192,
    inputModalities: id.includes('claude') ? ['text', 'image'] : ['text'],
    imageMaxBytes: 3_750_000,
  }
}

export function takesTemperature(id: string, { thinking }: ThinkingFields): boolean {
  return versionOf(id) < 407 && (!thinking || thinking.type === 'disabled')
}

/** With no effort given, models from 4.6 think as they see fit and earlier ones do not think. */
export function thinkingFields(id: string, asked: string | undefined, maxTokens: number): ThinkingFields {
  const effort = asked === undefined ? undefined : (NEAREST_EFFORT[asked] ?? asked)
  if (effort !== undefined && !EFFORTS.includes(effort)) {
    throw new LlmError(`Anthropic has no reasoning effort "${asked}". Use ${EFFORTS.join(', ')}.`, 'INVALID_REQUEST')
  }
  const version = versionOf(id)
  if (version < 406) {
    // Half of the output is left for the answer.
    const budget = Math.min(BUDGET_TOKENS[effort ?? 'off'] ?? 0, Math.floor(maxTokens / 2))
    return budget < MIN_BUDGET_TOKENS ? {} : { thinking: { type: 'enabled', budget_tokens: budget } }
  }

  // From 5.1 a signature covers all that came before it, which compaction changes.
  const binds = version >= 501
  if (effort === 'off' && !binds) return { thinking: { type: 'disabled' } }
  return {
    thinking: {
      type: 'adaptive',
      display: 'summarized',
      ...(binds && { block_binding: { prefix_mismatch_behavior: 'drop_block' } }),
    },
    // The newest models refuse to have thinking disabled.
    ...(effort && { output_config: { effort: effort === 'off' ? 'low' : effort } }),
  }
}
