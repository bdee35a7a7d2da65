import type { Context } from '@deepseek-ai/cordis'
import { didYouMean, HarnessError, placesOf } from '@dsh-keel/dsh-common'
import type { LlmAdapter } from '@dsh-keel/dsh-llm'
import { describeProvider, type HttpAdapter } from './adapter.ts'
import type { ProviderConfig } from './config.ts'
import type { Service } from './http/endpoint.ts'

type AnyAdapter = HttpAdapter<ProviderConfig>

/** The config of a row that serves several providers. */
export type RowConfig<Own extends ProviderConfig> = Own & {
  /** Settings for a built-in provider, or a new provider, by name. */
  providers?: Record<string, Own>
}

/**
 * The settings in effect for one provider of a row. At the top level, `baseURL`, `apiKeyEnv` and `headers` belong to
 * the row's `main` provider, since sharing them would send one server's key to another. The rest are defaults for all.
 */
function configOf<Own extends ProviderConfig>(config: RowConfig<Own>, provider: string, main: string): Own {
  const { providers, baseURL, apiKeyEnv, headers, ...defaults } = config
  const shared = provider === main ? { baseURL, apiKeyEnv, headers } : {}
  const own = providers?.[provider]
  return { ...defaults, ...shared, ...own, headers: { ...shared.headers, ...own?.headers } } as Own
}

/**
 * Serves a row's providers. The first of `builtIn` is the row's main one. That and those which the config names are
 * set up at once, so that a mistake stops the load. The others cost nothing until they are used, and give way to any
 * plugin that serves the same name.
 */
export function serveProviders<Own extends ProviderConfig, Served extends Service>(
  ctx: Context,
  config: RowConfig<Own>,
  builtIn: readonly string[],
  serviceOf: (provider: string) => Served,
  createAdapter: (service: Served, own: Own) => AnyAdapter,
): void {
  const main = builtIn[0]!
  const create = (provider: string): AnyAdapter => {
    const own = configOf(config, provider, main)
    if (builtIn.includes(provider) || own.baseURL) return createAdapter(serviceOf(provider), own)
    const hint = didYouMean(provider, builtIn)
    throw new HarnessError(`providers.${provider} is not built in, so it needs a baseURL.${hint}`, 'INVALID_CONFIG')
  }
  const chosen = new Set([main, ...Object.keys(config.providers ?? {})])
  const adapters = new Map([...chosen].map((provider) => [provider, create(provider)]))
  const of = (provider: string): AnyAdapter => {
    if (!adapters.has(provider)) adapters.set(provider, create(provider))
    return adapters.get(provider)!
  }
  const { env } = placesOf(ctx)
  const adapter: LlmAdapter = {
    stream: (options) => of(options.provider).stream(options),
    providerInfo: (provider) => describeProvider(provider, serviceOf(provider), configOf(config, provider, main), env),
    providerRetryPolicy: (provider) => of(provider).providerRetryPolicy(),
    listModels: (provider) => of(provider).listModels(provider),
    resolveModel: (provider, model, signal) => of(provider).resolveModel(provider, model, signal),
    modelPrice: (provider, model) => of(provider).modelPrice(provider, model),
    refreshModels: (provider, signal) => of(provider).refreshModels(provider, signal),
    checkApiKey: (provider, key, signal) => of(provider).checkApiKey(provider, key, signal),
  }
  ctx.llm.registerAdapter([...adapters.keys()], adapter)
  ctx.llm.registerFallbackAdapter(
    builtIn.filter((provider) => !adapters.has(provider)),
    adapter,
  )
}
