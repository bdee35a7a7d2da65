import type { Context } from '@deepseek-ai/cordis'
import { didYouMean, peek, type Places } from '@dsh-keel/dsh-common'
import {
  LlmAdapter,
  LlmError,
  nearestEffort,
  resolveRetryPolicy,
  type GenerateOptions,
  type LlmModelInfo,
  type LlmProviderInfo,
  type LlmResolvedModelInfo,
  type Message,
  type Price,
  type RetryPolicy,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import { catalogModel, catalogModels, type CatalogModel } from '@dsh-keel/dsh-llm-catalog'
import type { ModelConfig, ProviderConfig } from './config.ts'
import { ProviderClient } from './http/client.ts'
import { requiredKey, type Service } from './http/endpoint.ts'
import { ServerModels } from './models/server-models.ts'
import type { PromptEncoder } from './wire/prompt.ts'

/** All that is known of a model, from the user's settings, the server and the catalogue. */
export type Model = Partial<CatalogModel> & ModelConfig

/** What an adapter assumes of a model where nothing else is known. */
export type KnownModel = Omit<Model, 'id'>

/**
 * Whether a temperature that cannot be honoured is worth a warning. Zero with no tools is a side request,
 * such as a review, asking for steady answers where it can get them: the user has no setting to mend.
 */
export function choosesTemperature({ temperature, tools }: GenerateOptions): boolean {
  return temperature !== undefined && (temperature !== 0 || Boolean(tools?.length))
}

/** A provider's name and the variable that holds its key. */
export function describeProvider(
  id: string,
  service: Service,
  config: ProviderConfig,
  env: Places['env'],
): LlmProviderInfo {
  const apiKeyEnv = requiredKey(service, config, env)
  const key = apiKeyEnv ? { apiKeyEnv } : service.apiKeyEnv && { optionalKeyEnv: service.apiKeyEnv }
  return { id, name: service.name, ...key }
}

/** The part of an adapter that is the same for every HTTP provider. An instance serves one provider. */
export abstract class HttpAdapter<Config extends ProviderConfig> extends LlmAdapter {
  protected readonly config: Config
  protected readonly client: ProviderClient
  protected readonly serverModels: ServerModels
  readonly #ctx: Context
  readonly #retryPolicy: RetryPolicy
  readonly #encoders = new Map<string, PromptEncoder>()
  readonly #warned = new Set<string>()
  /** Messages whose reasoning the server has refused. Leaving it out from then on saves a failure at every step. */
  readonly #refused = new WeakSet<Message>()

  /** Does no I/O. The connections that it later opens are closed when `ctx` unloads. */
  constructor(ctx: Context, service: Service, config: Config) {
    super()
    this.config = config
    this.client = new ProviderClient(service, config, ctx)
    this.serverModels = new ServerModels(this.client)
    this.#ctx = ctx
    this.#retryPolicy = resolveRetryPolicy(config.retryPolicy)
    ctx.effect(() => () => this.client.close(), 'provider connections')
  }

  protected abstract createEncoder(model: Model): PromptEncoder

  protected knownModel(_id: string): KnownModel {
    return {}
  }

  override providerInfo(provider: string): LlmProviderInfo {
    return describeProvider(provider, this.client.service, this.config, this.client.places.env)
  }

  override providerRetryPolicy(): RetryPolicy {
    return this.#retryPolicy
  }

  /** The models of the settings if they name any, and otherwise those of the catalogue and the server's last list. */
  override async listModels(provider: string): Promise<readonly LlmModelInfo[]> {
    const models = this.config.models ?? [...catalogModels(this.#catalogName), ...this.serverModels.known]
    return [...new Set(models.map(({ id }) => id))].map((id) => this.describe(provider, id))
  }

  override async resolveModel(provider: string, id: string, _signal?: AbortSignal): Promise<LlmResolvedModelInfo> {
    return this.describe(provider, id)
  }

  override modelPrice(_provider: string, id: string): Price | undefined {
    return this.model(id).price
  }

  override refreshModels(_provider: string, signal?: AbortSignal): Promise<void> {
    return this.serverModels.refresh(signal)
  }

  override checkApiKey(_provider: string, key: string, signal?: AbortSignal): Promise<boolean> {
    return this.client.checkKey(key, signal)
  }

  protected describe(provider: string, id: string): LlmModelInfo {
    const { name = id, contextWindow, maxTokens, maxOutputTokens, inputModalities, efforts } = this.model(id)
    const { imageMaxBytes: maxBytes, imagePixelBudget: maxPixels } = this.model(id)
    const price = this.modelPrice(provider, id)
    return {
      provider,
      id,
      name,
      ...((maxBytes ?? maxPixels) !== undefined && { imageLimits: { maxBytes, maxPixels } }),
      ...(inputModalities && { inputModalities }),
      ...(contextWindow && { context: { contextWindow } }),
      ...(maxTokens && { defaultMaxTokens: maxTokens }),
      ...(maxOutputTokens && { maxOutputTokens }),
      ...(efforts?.length && { reasoning: { efforts: efforts.map((effort) => ({ id: effort, name: effort })) } }),
      ...(price && { price }),
    }
  }

  /**
   * From the strongest source to the weakest: the model's own entry in the settings, the row's defaults, the server's
   * list, the catalogue, and what the adapter assumes. No window exceeds one that the server named in an error.
   */
  protected model(id: string): Model {
    const { models, maxTokens, defaultContextWindow } = this.config
    const entry = catalogModel(this.#catalogName, id)
    const listed = this.serverModels.known.find((model) => model.id === id)
    const known = { ...this.knownModel(id), ...entry, ...listed }
    const own = models?.find((model) => model.id === id)
    const window = Math.min(
      own?.contextWindow ?? defaultContextWindow ?? known.contextWindow ?? Infinity,
      this.client.statedWindows.get(id) ?? Infinity,
    )
    const maxOutputTokens = known.maxOutputTokens && Math.max(known.maxOutputTokens, own?.maxTokens ?? 0)
    const wanted = own?.maxTokens ?? maxTokens ?? this.defaultMaxTokens(known)
    return {
      ...known,
      ...own,
      id,
      // A model of which nothing is known is offered images, if `ctx.attachments` is there to recover from a refusal.
      inputModalities:
        own?.inputModalities ?? known.inputModalities ?? (peek(this.#ctx, 'attachments') ? undefined : ['text']),
      maxOutputTokens,
      maxTokens: wanted && Math.min(wanted, maxOutputTokens ?? Infinity),
      contextWindow: window === Infinity ? undefined : window,
      // A server's list has no tiers.
      price: known.price && { ...entry?.price, ...known.price },
    }
  }

  /** The output limit to send when neither the request nor the settings give one. */
  protected defaultMaxTokens(known: KnownModel): number | undefined {
    return known.maxTokens
  }

  /** The effort to send: the one asked for, or the nearest that the model allows. */
  protected effortFor(options: GenerateOptions, { id, efforts }: Model): string | undefined {
    const given = options.reasoningEffort ?? this.config.reasoningEffort
    const asked = given === 'none' ? 'off' : given
    if (asked === undefined || !efforts) return asked
    if (efforts.length === 0) {
      if (asked !== 'off') this.warnOnce(`${id} cannot reason, so the effort "${asked}" is not sent.`)
      return undefined
    }
    const effort = nearestEffort(asked, efforts)
    if (effort !== asked) this.warnOnce(`${id} has no reasoning effort "${asked}", so "${effort}" is sent.`)
    return effort
  }

  /** Passes a reply through. If a model that is not known fails, the error names the one that may have been meant. */
  protected async *suggestingModel(
    { provider, model }: GenerateOptions,
    reply: AsyncIterable<StreamChunk>,
  ): AsyncIterable<StreamChunk> {
    try {
      yield* reply
    } catch (error) {
      if (!(error instanceof LlmError)) throw error
      const isRefused = error.code === 'INVALID_REQUEST' && /model/i.test(error.message)
      const hint = isRefused || error.code === 'MISSING_CREDENTIAL' ? await this.#hintFor(provider, model) : ''
      throw hint ? new LlmError(error.message + hint, error.code, error.failure) : error
    }
  }

  async #hintFor(provider: string, model: string): Promise<string> {
    const ids = (await this.listModels(provider)).map(({ id }) => id)
    if (ids.includes(model) || catalogModel(this.#catalogName, model)) return ''
    // A name with no provider goes to the default one, whoever's model it is.
    const providers = this.#ctx.get('llm')?.listProviders() ?? []
    const owners = providers
      .filter(({ id }) => id !== provider && catalogModel(id, model))
      .map(({ id }) => `"${id}/${model}"`)
    return owners.length > 0 ? ` Did you mean ${owners.join(' or ')}?` : didYouMean(model, ids)
  }

  /** Kept for each model, since it holds the histories that it has serialised. */
  protected encoderFor(model: Model): PromptEncoder {
    const encoder = this.#encoders.get(model.id) ?? this.createEncoder(model)
    this.#encoders.set(model.id, encoder)
    return encoder
  }

  /** Has `createEncoder` called again, for a model whose format has changed. */
  protected dropEncoder(model: Model): void {
    this.#encoders.delete(model.id)
  }

  /** Notes that the server refused the reasoning in a request. Returns whether sending it again would then differ. */
  protected withholdReasoning(options: GenerateOptions, model: Model): boolean {
    const isNews = options.messages.some((sent) => !this.#refused.has(sent))
    for (const sent of options.messages) this.#refused.add(sent)
    this.encoderFor(model).forget(options)
    return isNews
  }

  protected isReasoningWithheld(message: Message): boolean {
    return this.#refused.has(message)
  }

  protected warnOnce(message: string): void {
    if (this.#warned.has(message)) return
    this.#warned.add(message)
    this.#ctx.logger.warn('%s', message)
  }

  get #catalogName(): string {
    return this.client.service.id ?? ''
  }
}
