import type { Context } from '@deepseek-ai/cordis'
import { didYouMean, HarnessError } from '@dsh-keel/dsh-common'
import { OpenAiAdapter } from './adapter.ts'
import { configOf, type Config } from './config.ts'
import { customServer, SERVERS } from './servers.ts'

export { Config, type OpenAiModel, type ServerConfig } from './config.ts'

export const name = 'llm-openai'
export const inject: string[] = ['llm']

/** The providers that need no entry in the config. */
export const BUILT_IN_PROVIDERS: readonly string[] = [...SERVERS.keys()]

/** Serves `openai`, `openrouter`, `ollama`, `vllm`, `llama.cpp` and the providers that the config adds. */
export function apply(ctx: Context, config: Config): void {
  const { llm } = ctx
  for (const provider of new Set([...BUILT_IN_PROVIDERS, ...Object.keys(config.providers ?? {})])) {
    const own = configOf(config, provider)
    if (!SERVERS.has(provider) && !own.baseURL) {
      const hint = didYouMean(provider, SERVERS.keys())
      throw new HarnessError(`providers.${provider} is not built in, so it needs a baseURL.${hint}`, 'INVALID_CONFIG')
    }
    llm.registerAdapter(
      [provider],
      new OpenAiAdapter(ctx, provider, SERVERS.get(provider) ?? customServer(provider), own),
    )
  }
}
