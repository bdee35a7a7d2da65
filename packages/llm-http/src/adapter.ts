import type { Context } from '@deepseek-ai/cordis'
import {
  LlmAdapter,
  resolveRetryPolicy,
  type GenerateOptions,
  type LlmModelInfo,
  type LlmProviderInfo,
  type LlmResolvedModelInfo,
  type RetryPolicy,
} from '@dsh-keel/dsh-llm'
import type { ModelConfig, ProviderConfig } from './config.ts'
import { ProviderClient } from './http/client.ts'
import { requiredKey, type Service } from './http/endpoint.ts'
import type { PromptEncoder } from './wire/prompt.ts'

/** What an adapter knows of a model without being told. */
export type KnownModel = Omit<ModelConfig, 'id'>

/**
 * Whether a temperature that cannot be honoured is worth a warning. Zero with no tools is a side request,
 * such as a review, asking for steady answers where it can get them: the user has no setting to mend.
 */
export function choosesTemperature({ temperature, tools }: GenerateOptions): boolean {
  return temperature !== undefined && (temperature !== 0 || Boolean(tools?.length))
}

/** The part of an adapter that is the same for every HTTP provider. An instance serves one provider. */
export abstract class HttpAdapter<Config extends ProviderConfig> extends LlmAdapter {
  protected readonly config: Config
  protected readonly client: ProviderClient
  readonly #ctx: Context
  readonly #service: Service
  readonly #retryPolicy: RetryPolicy
  readonly #encoders = new Map<string, PromptEncoder>()
  readonly #warned = new Set<string>()

  /** Does no I/O. The connections that it later opens are closed when `ctx` unloads. */
  constructor(ctx: Context, service: Service, config: Config) {
    super()
    this.config = config
    this.client = new ProviderClient(service, config)
    this.#ctx = ctx
    this.#service = service
    this.#retryPolicy = resolveRetryPolicy(config.retryPolicy)
    ctx.effect(() => () => this.client.close(), 'provider connections')
  }

  protected abstract knownModel(id: string): KnownModel

  protected abstract createEncoder(model: ModelConfig): PromptEncoder

  override providerInfo(provider: string): LlmProviderInfo {
    const apiKeyEnv = requiredKey(this.#service, this.config)
    return { id: provider, name: this.#service.name, ...(apiKeyEnv && { apiKeyEnv }) }
  }

  override providerRetryPolicy(): RetryPolicy {
    return this.#retryPolicy
  }

  override async listModels(provider: string): Promise<readonly LlmModelInfo[]> {
    return (this.config.models ?? []).map(({ id, name = id }) => ({ provider, id, name }))
  }

  override async resolveModel(provider: string, id: string, _signal?: AbortSignal): Promise<LlmResolvedModelInfo> {
    const { name = id, contextWindow, maxTokens, inputModalities = ['text'] } = this.model(id)
    return {
      provider,
      id,
      name,
      inputModalities,
      ...(contextWindow && { context: { contextWindow } }),
      ...(maxTokens && { defaultMaxTokens: maxTokens }),
    }
  }

  /** A model's own entry beats the row's defaults, which beat what is built in. No window exceeds the server's word. */
  protected model(id: string): ModelConfig {
    const { models, maxTokens, defaultContextWindow } = this.config
    const known = this.knownModel(id)
    const own = models?.find((model) => model.id === id)
    const window = Math.min(
      own?.contextWindow ?? defaultContextWindow ?? known.contextWindow ?? Infinity,
      this.client.statedWindows.get(id) ?? Infinity,
    )
    return {
      ...known,
      ...own,
      id,
      maxTokens: own?.maxTokens ?? maxTokens ?? known.maxTokens,
      contextWindow: window === Infinity ? undefined : window,
    }
  }

  /** Kept for each model, since it holds the histories that it has serialised. */
  protected encoderFor(model: ModelConfig): PromptEncoder {
    const encoder = this.#encoders.get(model.id) ?? this.createEncoder(model)
    this.#encoders.set(model.id, encoder)
    return encoder
  }

  /** Has `createEncoder` called again, for a model whose format has changed. */
  protected dropEncoder(model: ModelConfig): void {
    this.#encoders.delete(model.id)
  }

  protected warnOnce(message: string): void {
    if (this.#warned.has(message)) return
    this.#warned.add(message)
    this.#ctx.logger.warn('%s', message)
  }
}
