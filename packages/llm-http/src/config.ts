import Schema from '@deepseek-ai/schemastery'
import { REASONING_EFFORTS, RetryPolicySchema, type RetryPolicyConfig } from '@dsh-keel/dsh-llm'

/** What the user tells us about one model. */
export interface ModelConfig {
  id: string
  name?: string
  description?: string
  contextWindow?: number
  maxTokens?: number
  inputModalities?: ('text' | 'image')[]
  /** The reasoning efforts that it allows. An empty list says that it does not reason. */
  efforts?: string[]
  /** A larger image is scaled down. Without `ctx.attachments`, it is described to the model instead. */
  imageMaxBytes?: number
  /** An image with more pixels is scaled down. */
  imagePixelBudget?: number
}

/** The keys that describe one provider. */
export interface ProviderConfig<Model extends ModelConfig = ModelConfig> {
  /** The variable that holds the key. */
  apiKeyEnv?: string
  /** The provider's endpoint. */
  baseURL?: string
  /** More HTTP headers for every request. */
  headers?: Record<string, string>
  /** How hard models think, unless the session chooses. */
  reasoningEffort?: string
  /** The limit on a reply. */
  maxTokens?: number
  /** The window of a model whose own is not known. */
  defaultContextWindow?: number
  /** What you know of particular models. It beats the catalogue. */
  models?: Model[]
  /** A request fails when the server has sent nothing for this long. */
  streamIdleTimeoutMs?: number
  /** How long keep-alives may hold a request open while the model says nothing. */
  keepAliveTimeoutMs?: number
  /** Which failures are tried again, and how often. */
  retryPolicy?: RetryPolicyConfig
}

const positive = (): Schema => Schema.natural().min(1)

/** Schemastery would turn an absent list into an empty one, which means something else. */
const optionalList = (item: Schema): Schema => Schema.array(item).default(undefined as never)

/** Schema fields for {@link ProviderConfig}. `modelFields` are an adapter's own keys of `models[]`. */
export function providerFields(modelFields: Record<string, Schema> = {}): Record<string, Schema> {
  const model = Schema.object({
    id: Schema.string().required(),
    name: Schema.string(),
    description: Schema.string(),
    contextWindow: positive(),
    maxTokens: positive(),
    inputModalities: optionalList(Schema.union(['text', 'image'])),
    efforts: optionalList(Schema.union(REASONING_EFFORTS)),
    imageMaxBytes: positive(),
    imagePixelBudget: positive(),
    ...modelFields,
  })
  return {
    apiKeyEnv: Schema.string(),
    baseURL: Schema.string(),
    headers: Schema.dict(Schema.string()).role('secret'),
    reasoningEffort: Schema.string(),
    maxTokens: positive(),
    defaultContextWindow: positive(),
    models: optionalList(model),
    streamIdleTimeoutMs: positive(),
    keepAliveTimeoutMs: positive(),
    retryPolicy: RetryPolicySchema.default(undefined as never),
  }
}
