import { providerNamed, type ModelSelection } from '@dsh-keel/dsh-agent'
import { didYouMean, HarnessError, onAbort, startTimer, untilAborted, usageError } from '@dsh-keel/dsh-common'
import type { LlmRuntime } from '@dsh-keel/dsh-llm'

const LISTING_TIMEOUT_MS = 3000

/**
 * Reads `provider/id` as `--model` does. A name with no provider is a model of `currentProvider`.
 * @throws HarnessError `NO_ADAPTER` or `USAGE`
 */
export function parseModelName(llm: LlmRuntime, name: string, currentProvider = ''): ModelSelection {
  const known = llm.listProviders().map(({ id }) => id)
  // A name that was copied from a web page may hold hyphens of another kind and invisible characters. It would be
  // refused with a suggestion that looks just like it.
  const plain = name.replace(/\p{Cf}/gu, '').replace(/[\p{Pd}\u2212]/gu, '-')
  const [, given = currentProvider, model = ''] = /^(?:([^/]*)\/)?(.*)$/s.exec(plain)!
  const provider = providerNamed(given, known)
  if (!known.includes(provider)) {
    const hint = didYouMean(provider, known) || ` The providers are: ${known.join(', ')}.`
    throw new HarnessError(`There is no provider "${provider}".${hint}`, 'NO_ADAPTER')
  }
  if (!/^\S+$/.test(model)) throw usageError(`"${name}" names no model. Write provider/id.`)
  return { provider, model }
}

/**
 * What these providers offer, as `provider/id`. A listing is advisory, so one that fails or is slow adds nothing.
 * It may contact the provider, so name only those that the user has chosen.
 */
export async function listModelNames(
  llm: LlmRuntime,
  signal: AbortSignal,
  providers: readonly string[],
): Promise<string[]> {
  // Node 20 can collect an `AbortSignal.timeout` that only `AbortSignal.any` holds, and then it never fires.
  const deadline = new AbortController()
  const stops = [startTimer(LISTING_TIMEOUT_MS, () => deadline.abort()), onAbort(signal, () => deadline.abort())]
  const listings = providers.map(async (provider) => {
    const models = await untilAborted(llm.listModels(provider), deadline.signal).catch(() => [])
    return models.map(({ id }) => `${provider}/${id}`)
  })
  return (await Promise.all(listings).finally(() => stops.forEach((stop) => stop()))).flat()
}
