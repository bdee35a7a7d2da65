import Schema from '@deepseek-ai/schemastery'
import {
  providerFields,
  type CacheLifetime,
  type ModelConfig,
  type ProviderConfig,
  type RowConfig,
} from '@dsh-keel/dsh-llm-http'

export interface OpenAiModel extends ModelConfig {
  imageDetail?: string
}

export interface ServerConfig extends ProviderConfig<OpenAiModel> {
  /** The protocol. By default it follows from the server and the model. */
  api?: 'chat' | 'responses'
  /** For Claude models. The default is `5m` on OpenRouter, and `off` elsewhere. */
  cache?: CacheLifetime
  /** The field that carries the output limit. By default it follows from the server and the model. */
  maxTokensField?: 'max_tokens' | 'max_completion_tokens'
  /** Further fields for every request, such as `top_p`. */
  extraBody?: Record<string, unknown>
}

/** At the top level, `baseURL`, `apiKeyEnv` and `headers` are those of `openai`. The other keys are defaults for all. */
export type Config = RowConfig<ServerConfig>

const serverFields = {
  ...providerFields({ imageDetail: Schema.string() }),
  api: Schema.union(['chat', 'responses']),
  cache: Schema.union(['5m', '1h', 'off']),
  maxTokensField: Schema.union(['max_tokens', 'max_completion_tokens']),
  extraBody: Schema.dict(Schema.any()),
}

export const Config: Schema<Config> = Schema.object({
  ...serverFields,
  /** The same keys for other providers, by name. A new name needs a `baseURL`. */
  providers: Schema.dict(Schema.object(serverFields)),
})
