import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { providerFields } from '@dsh-keel/dsh-llm-http'
import { AnthropicAdapter, PROVIDER, type AnthropicConfig } from './adapter.ts'
import { EFFORTS } from './models.ts'

export const name = 'llm-anthropic'
export const inject: string[] = ['llm']

export type Config = AnthropicConfig
export const Config: Schema<Config> = Schema.object({
  ...providerFields(),
  reasoningEffort: Schema.union(EFFORTS),
  cache: Schema.union(['5m', '1h', 'off']),
})

/** Serves the provider `anthropic`. */
export function apply(ctx: Context, config: Config): void {
  ctx.llm.registerAdapter([PROVIDER], new AnthropicAdapter(ctx, config))
}
