import Schema from '@deepseek-ai/schemastery'
import { RetryPolicySchema, type RetryPolicyConfig } from '@dsh-keel/dsh-llm'

export interface Config {
  bedrock?: { region?: string; profile?: string; baseURL?: string }
  vertex?: { project?: string; location?: string; baseURL?: string }
  /** The output limit. By default it is the model's own. */
  maxTokens?: number
  retryPolicy?: RetryPolicyConfig
}

export const Config: Schema<Config> = Schema.object({
  bedrock: Schema.object({ region: Schema.string(), profile: Schema.string(), baseURL: Schema.string() }),
  vertex: Schema.object({ project: Schema.string(), location: Schema.string(), baseURL: Schema.string() }),
  maxTokens: Schema.natural().min(1),
  retryPolicy: RetryPolicySchema.default(undefined as never),
})
