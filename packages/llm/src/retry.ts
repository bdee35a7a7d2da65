import Schema from '@deepseek-ai/schemastery'
import { HarnessError } from '@dsh-keel/dsh-common'
import type { LlmFailure } from './protocol.ts'

export interface RetryPolicyConfig {
  /** `always` retries every failure that might pass, with no limit on the count. */
  mode?: 'normal' | 'always'
  maxRetries?: number
  retryableCodes?: readonly string[]
  backoff?: { initialDelayMs?: number; maxDelayMs?: number; jitterRatio?: number }
}

export interface RetryPolicy {
  readonly mode: 'normal' | 'always'
  readonly maxRetries: number
  readonly retryableCodes: readonly string[]
  readonly initialDelayMs: number
  readonly maxDelayMs: number
  readonly jitterRatio: number
}

export type ResolvedRetryPolicy = RetryPolicy

const RETRYABLE_CODES = ['EMPTY_RESPONSE', 'RATE_LIMIT', 'SERVER', 'TIMEOUT', 'TRANSPORT']

/** Sending the same request again cannot help with these, whatever the policy. */
const FINAL_CODES = new Set(['ABORTED', 'CONTEXT_WINDOW_EXCEEDED', 'LIMIT_REACHED', 'NO_PRICE'])

/** For an adapter's `Config`. Pass its value to {@link resolveRetryPolicy}. */
export const RetryPolicySchema = Schema.object({
  mode: Schema.union(['normal', 'always']),
  maxRetries: Schema.natural(),
  retryableCodes: Schema.array(Schema.string()).default(RETRYABLE_CODES),
  backoff: Schema.object({
    initialDelayMs: Schema.number(),
    maxDelayMs: Schema.number(),
    jitterRatio: Schema.number(),
  }),
}) as Schema<RetryPolicyConfig>

/** A provider's `Retry-After` is obeyed up to this long. Beyond it, failing is more useful than waiting. */
const MAX_PROVIDER_DELAY_MS = 10 * 60_000

/** Fills in the defaults. `path` names the setting in error messages. */
export function resolveRetryPolicy(config: RetryPolicyConfig = {}, path = 'retryPolicy'): RetryPolicy {
  const { mode = 'normal', maxRetries = 5, retryableCodes = RETRYABLE_CODES, backoff = {} } = config
  const { initialDelayMs = 500, maxDelayMs = 10_000, jitterRatio = 0.1 } = backoff
  const check = (valid: boolean, key: string, expected: string): void => {
    if (!valid) throw new HarnessError(`${path}.${key} must be ${expected}.`, 'INVALID_CONFIG')
  }
  check(mode === 'normal' || mode === 'always', 'mode', '"normal" or "always"')
  check(Number.isInteger(maxRetries) && maxRetries >= 0, 'maxRetries', 'a whole number, 0 or more')
  check(Array.isArray(retryableCodes), 'retryableCodes', 'a list of codes')
  check(initialDelayMs >= 0, 'backoff.initialDelayMs', '0 or more')
  check(maxDelayMs >= 0, 'backoff.maxDelayMs', '0 or more')
  check(jitterRatio >= 0 && jitterRatio <= 1, 'backoff.jitterRatio', 'between 0 and 1')
  return Object.freeze({ mode, maxRetries, retryableCodes, initialDelayMs, maxDelayMs, jitterRatio })
}

/** How long to wait before retry number `retry` (from 1), or undefined if there should be none. */
export function retryDelayMs(policy: RetryPolicy, failure: LlmFailure, retry: number): number | undefined {
  if (FINAL_CODES.has(failure.code)) return undefined
  if (policy.mode === 'normal' && (retry > policy.maxRetries || !policy.retryableCodes.includes(failure.code))) {
    return undefined
  }
  const asked = failure.providerRetryAfterMs
  if (asked !== undefined) return asked > MAX_PROVIDER_DELAY_MS ? undefined : Math.max(0, Math.ceil(asked))
  const exponential = Math.min(policy.maxDelayMs, policy.initialDelayMs * 2 ** Math.min(retry - 1, 64))
  const jitter = 1 + policy.jitterRatio * (2 * Math.random() - 1)
  return Math.round(Math.min(policy.maxDelayMs, exponential * jitter))
}
