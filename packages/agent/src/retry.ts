import type { Context } from '@deepseek-ai/cordis'
import { randomUUID, sleep } from '@dsh-keel/dsh-common'
import { retryDelayMs } from '@dsh-keel/dsh-llm'
import type {} from './types.ts'

export const name = 'llm-retry'

/** Retries a failed model request by its provider's policy, when no other listener has dealt with it. */
export function apply(ctx: Context): void {
  ctx.on('agent/request-error', async ({ agent, turn, step, provider, failure, retryPolicy, signal }, next) => {
    const decision = await next()
    if (decision) return decision

    const { session } = agent
    const last = session.latest('llm/retry')?.data
    const previous = last?.turn === turn && last.step === step ? last : undefined
    const retry = (previous?.retry ?? 0) + 1
    const delayMs = retryDelayMs(retryPolicy, failure, retry)
    if (delayMs === undefined || signal.aborted) return undefined

    const attempt = { turn, step, retryId: previous?.retryId ?? randomUUID(), retry }
    const { mode, maxRetries } = retryPolicy
    const policyKey = JSON.stringify(Object.values(retryPolicy))
    session.append('llm/retry', { ...attempt, provider, mode, policyKey, maxRetries, delayMs, failure })
    await sleep(delayMs, signal)
    session.append('llm/retry-started', attempt)
    return { kind: 'retry' }
  })
}
