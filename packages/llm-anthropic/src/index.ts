import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { providerFields, serveProviders, type RowConfig } from '@dsh-keel/dsh-llm-http'
import { AnthropicAdapter, type AnthropicConfig } from './adapter.ts'
import { customService, SERVICES } from './services.ts'
import { EFFORTS } from './thinking.ts'

export const name = 'llm-anthropic'
export const inject: string[] = ['llm']

const fields = {
  ...providerFields({ thinking: Schema.union(['adaptive', 'budget']) }),
  reasoningEffort: Schema.union(EFFORTS),
  cache: Schema.union(['5m', '1h', 'off']),
}

export type Config = RowConfig<AnthropicConfig>
export const Config: Schema<Config> = Schema.object({
  ...fields,
  /** The same keys for other providers, by name. A new name needs a `baseURL`. */
  providers: Schema.dict(Schema.object(fields)),
})

/** Serves `anthropic`, `minimax` and the providers that the config adds. */
export function apply(ctx: Context, config: Config): void {
  serveProviders(
    ctx,
    config,
    [...SERVICES.keys()],
    (provider) => SERVICES.get(provider) ?? customService(provider),
    (service, own) => new AnthropicAdapter(ctx, service, own),
  )
}
