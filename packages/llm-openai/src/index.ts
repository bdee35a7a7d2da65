import type { Context } from '@deepseek-ai/cordis'
import { serveProviders } from '@dsh-keel/dsh-llm-http'
import { OpenAiAdapter } from './adapter.ts'
import type { Config, ServerConfig } from './config.ts'
import { customServer, SERVERS, type Server } from './servers.ts'

export { Config, type OpenAiModel, type ServerConfig } from './config.ts'

export const name = 'llm-openai'
export const inject: string[] = ['llm']

/** The providers that need no entry in the config. */
export const BUILT_IN_PROVIDERS: readonly string[] = [...SERVERS.keys()]

/** Serves the built-in OpenAI-compatible providers, and those that the config adds. */
export function apply(ctx: Context, config: Config): void {
  const serverOf = (provider: string): Server => SERVERS.get(provider) ?? customServer(provider)
  serveProviders<ServerConfig, Server>(ctx, config, BUILT_IN_PROVIDERS, serverOf, (server, own) => {
    const extraBody = { ...config.extraBody, ...own.extraBody }
    return new OpenAiAdapter(ctx, server, { ...own, extraBody })
  })
}
