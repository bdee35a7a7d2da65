// When a provider says 429 to one task, all of them wait.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-agent'
import { sleep } from '@dsh-keel/dsh-common'
import { failureOf, tapStream, type GenerateOptions, type LlmFailure, type StreamChunk } from '@dsh-keel/dsh-llm'
import { formatDuration } from '@dsh-keel/dsh-session-view'

const FIRST_PAUSE_MS = 1000
const MAX_PAUSE_MS = 60_000
/** Until a request gets through again, they start this far apart. */
const SPACING_MS = 500
/** A provider that has refused every request for this long, or asks for a longer wait, is given up on. */
const PATIENCE_MS = 10 * 60_000

interface Refusals {
  readonly since: number
  pauses: number
  /** When the present pause began. A request that was sent before then says nothing new. */
  pausedAt: number
  nextRequestAt: number
}

export class Backoff {
  readonly #byProvider = new Map<string, Refusals>()
  readonly #say: (message: string) => void

  constructor(say: (message: string) => void) {
    this.#say = say
  }

  /** Holds the requests of one more host to the pauses. */
  attach(ctx: Context): void {
    // A request waits here before it reserves any budget.
    ctx.on('llm/stream', (request, next) => this.#send(request, next), { prepend: true })
    // A task's own retries run out quickly when many tasks compete for the same allowance.
    ctx.on(
      'agent/request-error',
      async ({ provider, failure, signal }, next) => {
        const decision = await next()
        const since = this.#byProvider.get(provider)?.since ?? performance.now()
        const isPatient = isWorthWaiting(failure) && performance.now() - since < PATIENCE_MS && !signal.aborted
        return decision ?? (isPatient ? { kind: 'retry' } : undefined)
      },
      { prepend: true },
    )
  }

  async *#send(
    { provider, signal }: GenerateOptions,
    open: () => AsyncIterable<StreamChunk>,
  ): AsyncIterable<StreamChunk> {
    for (let refusals; (refusals = this.#byProvider.get(provider));) {
      const waitMs = refusals.nextRequestAt - performance.now()
      if (waitMs <= 0) {
        refusals.nextRequestAt = performance.now() + SPACING_MS
        break
      }
      await sleep(waitMs, signal)
    }
    const sentAt = performance.now()
    const note = (failure?: LlmFailure): void => {
      if (failure) return this.#noteFailure(provider, failure, sentAt)
      if (sentAt > (this.#byProvider.get(provider)?.pausedAt ?? Infinity)) this.#byProvider.delete(provider)
    }
    try {
      yield* tapStream(open, {
        chunk: (chunk) => note(chunk.type === 'finish' && 'failure' in chunk.reason ? chunk.reason.failure : undefined),
      })
    } catch (error) {
      note(failureOf(error))
      throw error
    }
  }

  #noteFailure(provider: string, failure: LlmFailure, sentAt: number): void {
    if (!isWorthWaiting(failure)) return
    const now = performance.now()
    const refusals = this.#byProvider.get(provider) ?? { since: now, pauses: 0, pausedAt: -1, nextRequestAt: now }
    this.#byProvider.set(provider, refusals)
    const isNew = sentAt > refusals.pausedAt
    const delayMs =
      failure.providerRetryAfterMs ?? (isNew ? Math.min(MAX_PAUSE_MS, FIRST_PAUSE_MS * 2 ** refusals.pauses) : 0)
    refusals.nextRequestAt = Math.max(refusals.nextRequestAt, now + delayMs)
    if (!isNew) return
    refusals.pauses++
    refusals.pausedAt = now
    this.#say(`${provider} is limiting requests, so all tasks wait ${formatDuration(delayMs)}.`)
  }
}

function isWorthWaiting({ code, providerRetryAfterMs = 0 }: LlmFailure): boolean {
  return code === 'RATE_LIMIT' && providerRetryAfterMs <= PATIENCE_MS
}
