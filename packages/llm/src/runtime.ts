import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { Dispatcher, peek, sleep, type Scope } from '@dsh-keel/dsh-common'
import type { LlmAdapter } from './adapter.ts'
import { isAgentLoopRequest, markAgentLoopRequest, withModelDefaults, type PreparedLlmCall } from './call.ts'
import {
  ProviderDirectory,
  type LlmConfigurableProvider,
  type LlmDiscoveredModel,
  type LlmModelDiscoveryRequest,
  type ModelDiscovery,
  type Replaceable,
} from './directory.ts'
import { LlmError } from './failure.ts'
import type { Price } from './prices.ts'
import type {
  GenerateOptions,
  LlmCallConfig,
  LlmFailure,
  LlmModelInfo,
  LlmProviderInfo,
  LlmResolvedModelInfo,
  StreamChunk,
} from './protocol.ts'
import { failedFinish, readReply, type Reply } from './reply.ts'
import { resolveRetryPolicy, retryDelayMs, type RetryPolicy } from './retry.ts'
import { Routes } from './routes.ts'
import { tapStream } from './tap.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    llm: LlmRuntime
  }
  interface Events {
    /** Waterfall around every model request. Return an async iterable, not a promise. */
    'llm/stream'(options: GenerateOptions, next: () => AsyncIterable<StreamChunk>): AsyncIterable<StreamChunk>
    /** The providers that are served, or that can be configured, have changed. */
    'llm/adapters-updated'(): void
    /** A side request has failed, and is sent again after a wait. An agent's own steps log `llm/retry` instead. */
    'llm/retry-wait'(wait: RetryWait): void
  }
}

export interface RetryWait extends Pick<GenerateOptions, 'provider' | 'model' | 'sessionId' | 'purpose'> {
  /** From 1. */
  retry: number
  delayMs: number
  failure: LlmFailure
}

export interface LlmConfig {
  /** A request fails after this long without a chunk, for adapters with no time-out of their own. */
  streamIdleTimeoutMs: number
}

/** Unregisters an adapter. `replace` changes the providers that it serves. */
export type AdapterRegistration = Replaceable<string>

/** Hands a request to its adapter. */
export type SendRequest = (options: GenerateOptions) => AsyncIterable<StreamChunk>

/** Changes a request on its way to the adapter, or the reply on its way back. It may send more than once. */
export type AdapterWrapper = (options: GenerateOptions, send: SendRequest) => AsyncIterable<StreamChunk>

export interface AttemptOptions {
  /** The agent on whose behalf the request is made, so that its own listeners hear it. */
  scope?: Scope
  onChunk?: (chunk: StreamChunk) => void
}

const DEFAULT_RETRY_POLICY = resolveRetryPolicy()

/** `ctx.llm`: routes each request to the adapter that serves its provider. */
export class LlmRuntime extends Service {
  static Config: Schema<Partial<LlmConfig>, LlmConfig> = Schema.object({
    // A backstop for adapters with no time-out of their own. DeepSeek may queue a request for 10 minutes.
    streamIdleTimeoutMs: Schema.number()
      .min(1)
      .default(15 * 60_000),
  })

  /** Not while the host closes: a listener would set to work in a plugin that is half unloaded. */
  private readonly changed = (): void => {
    if (!peek(this.ctx, 'keelLaunch')?.signal.aborted) this.events.broadcast('llm/adapters-updated')
  }
  private readonly routes = new Routes(this.changed)
  private readonly directory = new ProviderDirectory(this.changed)
  private readonly wrappers = new Set<AdapterWrapper>()
  private readonly events: Dispatcher
  private readonly config: LlmConfig

  constructor(ctx: Context, config: Partial<LlmConfig> = {}) {
    super(ctx, 'llm')
    this.events = new Dispatcher(ctx)
    this.config = LlmRuntime.Config(config)
  }

  registerAdapter(providers: readonly string[], adapter: LlmAdapter): AdapterRegistration {
    return this.routes.add(this.ctx, providers, adapter)
  }

  /** Serves each of these providers only while no other plugin does. */
  registerFallbackAdapter(providers: readonly string[], adapter: LlmAdapter): AdapterRegistration {
    return this.routes.add(this.ctx, providers, adapter, true)
  }

  /**
   * Puts a function between the `llm/stream` listeners and every adapter. It is for what differs between the log and
   * the wire, such as the bytes of an image. Listeners go on seeing the request as the log holds it.
   */
  wrapAdapters(wrapper: AdapterWrapper): () => void {
    const { wrappers } = this
    return this.ctx.effect(() => {
      wrappers.add(wrapper)
      return () => void wrappers.delete(wrapper)
    }, 'adapter wrapper')
  }

  registerConfigurableProviders(entries: readonly LlmConfigurableProvider[]): Replaceable<LlmConfigurableProvider> {
    return this.directory.add(this.ctx, entries)
  }

  listConfigurableProviders(): LlmConfigurableProvider[] {
    return this.directory.list()
  }

  registerModelDiscovery(settingsNs: string, discover: ModelDiscovery): () => void {
    return this.directory.addDiscovery(this.ctx, settingsNs, discover)
  }

  discoverModels(settingsNs: string, request: LlmModelDiscoveryRequest): Promise<LlmDiscoveredModel[]> {
    return this.directory.discover(settingsNs, request)
  }

  listProviders(): LlmProviderInfo[] {
    return this.routes.providers().map((id) => this.routes.get(id).providerInfo?.(id) ?? { id, name: id })
  }

  /**
   * What serves a provider, for a plugin that wraps its adapter.
   * @throws LlmError `NO_ADAPTER`
   */
  registration(id: string): { adapter: LlmAdapter; provider: LlmProviderInfo; retryPolicy: RetryPolicy } {
    const adapter = this.routes.get(id)
    return {
      adapter,
      provider: adapter.providerInfo?.(id) ?? { id, name: id },
      retryPolicy: this.providerRetryPolicy(id),
    }
  }

  async listModels(provider: string): Promise<LlmModelInfo[]> {
    return [...((await this.routes.get(provider).listModels?.(provider)) ?? [])]
  }

  async resolveModelInfo(provider: string, model: string, signal?: AbortSignal): Promise<LlmResolvedModelInfo> {
    const info = await this.routes.get(provider).resolveModel?.(provider, model, signal)
    return info ?? { provider, id: model, name: model }
  }

  /** The price that the model's adapter knows. It contacts no provider. */
  modelPrice(provider: string, model: string): Price | undefined {
    return this.routes.find(provider)?.modelPrice?.(provider, model)
  }

  /** Asks the provider for its models, so that later listings and runs have its answer. */
  async refreshModels(provider: string, signal?: AbortSignal): Promise<void> {
    await this.routes.get(provider).refreshModels?.(provider, signal)
  }

  /**
   * Resolves to true if the provider accepts the key, and to false if it has no way to tell.
   * @throws LlmError `AUTH` if it refuses the key, or whatever else kept it from answering.
   */
  async checkApiKey(provider: string, key: string, signal?: AbortSignal): Promise<boolean> {
    return (await this.routes.get(provider).checkApiKey?.(provider, key, signal)) ?? false
  }

  /** Fills in the model's defaults for a side request, and checks its reasoning effort. */
  async prepareCall(config: LlmCallConfig, signal?: AbortSignal): Promise<PreparedLlmCall> {
    const { provider, model, reasoningEffort } = config
    const info = await this.resolveModelInfo(provider, model, signal)
    const efforts = info.reasoning?.efforts.map(({ id }) => id)
    if (reasoningEffort !== undefined && efforts?.includes(reasoningEffort) === false) {
      const message = `Model ${provider}/${model} has no reasoning effort "${reasoningEffort}". Use one of: ${efforts.join(', ')}.`
      throw new LlmError(message, 'UNSUPPORTED_REASONING_EFFORT')
    }
    return {
      ...withModelDefaults(config, info),
      context: info.context,
      retryPolicy: this.providerRetryPolicy(provider),
      stream: (options) => this.stream(options),
    }
  }

  async resolveCallConfig(config: LlmCallConfig, signal?: AbortSignal): Promise<LlmCallConfig> {
    return (await this.prepareCall(config, signal)).config
  }

  providerRetryPolicy(provider: string): RetryPolicy {
    const policy = this.routes.find(provider)?.providerRetryPolicy?.(provider)
    if (!policy) return DEFAULT_RETRY_POLICY
    return 'initialDelayMs' in policy ? policy : resolveRetryPolicy(policy)
  }

  /** One attempt, through the `llm/stream` listeners. Whatever the adapter throws arrives as an error finish. */
  stream(options: GenerateOptions, scope?: Scope): AsyncIterable<StreamChunk> {
    const { routes, wrappers } = this
    return this.events.waterfallSync(scope, 'llm/stream', [options], () => streamFromAdapter(routes, wrappers, options))
  }

  /** One attempt, read to its end. A failure is reported in `finish`; this never rejects. */
  attempt(options: GenerateOptions, { scope, onChunk }: AttemptOptions = {}): Promise<Reply> {
    const open = (signal: AbortSignal): AsyncIterable<StreamChunk> => {
      const request = Object.freeze({ ...options, signal })
      return this.stream(isAgentLoopRequest(options) ? markAgentLoopRequest(request) : request, scope)
    }
    return readReply(open, { signal: options.signal, idleTimeoutMs: this.config.streamIdleTimeoutMs, onChunk })
  }

  /**
   * A whole reply, retried with back-off by the provider's policy: the call for side requests.
   * `onFailure` hears of each failed attempt, whose usage is billed too.
   * @throws LlmError with the last failure.
   */
  async generate(options: GenerateOptions, scope?: Scope, onFailure?: (attempt: Reply) => void): Promise<Reply> {
    const { provider, model, sessionId, purpose } = options
    for (let retry = 1; ; retry++) {
      const reply = await this.attempt(options, { scope })
      if (!('failure' in reply.finish)) return reply
      onFailure?.(reply)
      const { failure } = reply.finish
      const delayMs = retryDelayMs(this.providerRetryPolicy(provider), failure, retry)
      if (delayMs === undefined) throw new LlmError(failure.message, failure.code, failure)
      this.events.broadcast('llm/retry-wait', { provider, model, sessionId, purpose, retry, delayMs, failure })
      // An abort cuts the wait short, and the next attempt reports it.
      await sleep(delayMs, options.signal).catch(() => {})
    }
  }
}

function streamFromAdapter(
  routes: Routes,
  wrappers: Iterable<AdapterWrapper>,
  options: GenerateOptions,
): AsyncIterable<StreamChunk> {
  const send = [...wrappers].reduce<SendRequest>(
    (inner, wrapper) => (request) => wrapper(request, inner),
    (request) => routes.get(request.provider).stream(request),
  )
  return tapStream(() => send(options), {
    recover: (error) => ({ type: 'finish', reason: failedFinish(error, options.signal) }),
  })
}
