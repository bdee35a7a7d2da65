import Schema from '@deepseek-ai/schemastery'
import { providerFields, type ModelConfig, type ProviderConfig } from '@dsh-keel/dsh-llm-http'

export interface OpenAiModel extends ModelConfig {
  imageDetail?: string
}

export interface ServerConfig extends ProviderConfig<OpenAiModel> {
  /** The field that carries the output limit. By default it follows from the server and the model. */
  maxTokensField?: 'max_tokens' | 'max_completion_tokens'
  /** Further fields for every request, such as `top_p`. */
  extraBody?: Record<string, unknown>
}

/** At the top level, `baseURL`, `apiKeyEnv` and `headers` are those of `openai`. The other keys are defaults for all. */
export interface Config extends ServerConfig {
  /** Settings for a built-in provider, or a new provider, by name. */
  providers?: Record<string, ServerConfig>
}

const serverFields = {
  ...providerFields({ imageDetail: Schema.string() }),
  maxTokensField: Schema.union(['max_tokens', 'max_completion_tokens']),
  extraBody: Schema.dict(Schema.any()),
}

export const Config: Schema<Config> = Schema.object({
  ...serverFields,
  providers: Schema.dict(Schema.object(serverFields)),
})

/** The settings in effect for one provider. */
export function configOf(
  { providers, baseURL, apiKeyEnv, headers, ...defaults }: Config,
  provider: string,
): ServerConfig {
  // Shared, these would send one server's key to another.
  const shared: ServerConfig = provider === 'openai' ? { ...defaults, baseURL, apiKeyEnv, headers } : defaults
  const own = providers?.[provider]
  return {
    ...shared,
    ...own,
    headers: { ...shared.headers, ...own?.headers },
    extraBody: { ...shared.extraBody, ...own?.extraBody },
  }
}
