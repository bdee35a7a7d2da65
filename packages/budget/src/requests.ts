import type { Context } from '@deepseek-ai/cordis'
import { direct, onUnwrapped } from '@dsh-keel/dsh-common'
import {
  costAt,
  isAgentLoopRequest,
  LlmError,
  type GenerateOptions,
  type LlmResolvedModelInfo,
  type Price,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import type { Accounts } from './accounts.ts'
import type { Ledger, Limits } from './ledger.ts'
import { meter, promptTokens } from './meter.ts'
import type { Amount } from './reservations.ts'

/** The estimate counts four bytes as a token, and no tokenizer makes more than one token of a byte. */
const WORST_TOKENS_PER_ESTIMATED = 4

type Stream = AsyncIterable<StreamChunk>

/** Counts every model request that a session makes, and holds it back or refuses it at a limit. */
export function limitRequests(
  ctx: Context,
  accounts: Pick<Accounts, 'ledgerOf' | 'halt'>,
  { maxCost, maxTokens }: Pick<Limits, 'maxCost' | 'maxTokens'>,
  priceOf: (provider: string, model: string) => Price | undefined,
): void {
  const agents = direct(ctx.agents)
  const isCapped = maxTokens > 0 || maxCost > 0
  /** The signals of the requests that hold a reservation. */
  const reserved = new WeakSet<AbortSignal>()

  function refuseAtLimit(ledger: Ledger): void {
    const limit = ledger.limitOnRequests()
    if (!limit) return
    accounts.halt(ledger, limit)
    throw new LlmError(limit.message, 'LIMIT_REACHED')
  }

  async function* reserveFor(request: GenerateOptions, ledger: Ledger, price: Price | undefined, open: () => Stream) {
    const { provider, model, signal } = request
    const info = await ctx
      .get('llm')
      ?.resolveModelInfo(provider, model, signal)
      .catch(() => undefined)
    // A side request goes first: a step is waiting for it, and a review has a deadline.
    const urgent = !isAgentLoopRequest(request)
    const release = await ledger.reservations.reserve(mostSpentBy(request, info, price), { signal, urgent })
    if (signal) reserved.add(signal)
    try {
      refuseAtLimit(ledger)
      yield* open()
    } finally {
      if (signal) reserved.delete(signal)
      release()
    }
  }

  onUnwrapped(ctx, 'llm/stream', (request, next) => {
    const { provider, model, sessionId, signal } = request
    const ledger = accounts.ledgerOf(sessionId === undefined ? undefined : agents.get(sessionId))
    if (!ledger) return next()

    // Only a limit is worth reading the catalogue for before the request is sent.
    const price = maxCost > 0 ? priceOf(provider, model) : undefined
    if (maxCost > 0 && !price) {
      const message = `A cost limit is set, but ${provider}/${model} has no price. Add one under "prices" in the budget row's config.`
      throw new LlmError(message, 'NO_PRICE')
    }
    refuseAtLimit(ledger)
    const open = (): Stream =>
      meter(request, next, isCapped, (usage) => {
        const known = price ?? priceOf(provider, model)
        ledger.add(usage, known && costAt(known, usage))
      })
    // An adapter that hands its request on to another provider would otherwise wait for its own reservation.
    const isHandedOn = signal !== undefined && reserved.has(signal)
    return isCapped && !isHandedOn ? reserveFor(request, ledger, price, open) : open()
  })
}

/** The most that a request can spend: its whole prompt at the dearest rate, and a reply as long as is allowed. */
function mostSpentBy(
  request: GenerateOptions,
  info: LlmResolvedModelInfo | undefined,
  price: Price | undefined,
): Amount {
  const window = info?.context?.contextWindow ?? Infinity
  const outputTokens = request.maxTokens ?? info?.defaultMaxTokens ?? info?.maxOutputTokens ?? window
  if (outputTokens === Infinity) return { tokens: Infinity, cost: Infinity }
  const prompt = promptTokens(request) * WORST_TOKENS_PER_ESTIMATED
  const usages = [
    { inputTokens: prompt, outputTokens },
    { inputTokens: 0, cacheWriteTokens: prompt, outputTokens },
  ]
  return { tokens: prompt + outputTokens, cost: price ? Math.max(...usages.map((usage) => costAt(price, usage))) : 0 }
}
