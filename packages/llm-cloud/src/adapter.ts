import type { LanguageModelV3, SharedV3ProviderOptions } from '@ai-sdk/provider'
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, isRecord } from '@dsh-keel/dsh-common'
import {
  LlmAdapter,
  LlmError,
  nearestEffort,
  resolveRetryPolicy,
  type GenerateOptions,
  type LlmModelInfo,
  type LlmProviderInfo,
  type LlmResolvedModelInfo,
  type Price,
  type RetryPolicy,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import { catalogModel, catalogModels, type CatalogModel } from '@dsh-keel/dsh-llm-catalog'
import { CallIds, failureCode, ReplyWriter, wireTools } from '@dsh-keel/dsh-llm-http'
import type { Config } from './config.ts'
import { connect, KEY_VARIABLES } from './connect.ts'
import { toPrompt } from './prompt.ts'
import { ReplyReader } from './reply.ts'

const NAMES: Record<string, string> = { bedrock: 'Amazon Bedrock', vertex: 'Vertex AI' }
const BUDGET_TOKENS: Record<string, number> = { low: 2048, medium: 8192, high: 16_384 }
const IMAGE_MAX_BYTES = 3_750_000

/** Serves Bedrock and Vertex AI through the AI SDK. */
export class CloudAdapter extends LlmAdapter {
  readonly #config: Config
  readonly #ctx: Context
  readonly #retryPolicy: RetryPolicy
  /** Kept, since each holds the credentials that it has fetched. */
  readonly #clients = new Map<string, LanguageModelV3>()

  constructor(config: Config, ctx: Context) {
    super()
    this.#config = config
    this.#ctx = ctx
    ctx.on('credentials/updated', () => this.#clients.clear())
    this.#retryPolicy = resolveRetryPolicy(config.retryPolicy)
  }

  async *stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    const { provider, model: id, temperature, stop, signal } = options
    const model = entryOf(provider, id)
    const ids = new CallIds()
    const prompt = toPrompt(options, ids, { inputModalities: model?.inputModalities, imageMaxBytes: IMAGE_MAX_BYTES })
    const { tools, names } = wireTools(options.tools ?? [])
    const writer = new ReplyWriter({ toolNames: names, ids })
    const reader = new ReplyReader(writer)
    const maxTokens = options.maxTokens ?? this.#maxTokens(model)
    const { providerOptions, budgetTokens = 0 } = reasoningOf(options, model, maxTokens)
    const key = `${provider}/${id}`
    try {
      const client = this.#clients.get(key) ?? (await connect(provider, id, this.#config, this.#ctx))
      this.#clients.set(key, client)
      const { stream } = await client.doStream({
        prompt,
        tools: tools.map(({ parameters, ...tool }) => ({ type: 'function', ...tool, inputSchema: parameters })),
        // For Claude, the library adds the thinking budget to this.
        maxOutputTokens: maxTokens && maxTokens - (id.includes('claude') ? budgetTokens : 0),
        temperature: model?.efforts.length ? undefined : temperature,
        stopSequences: stop,
        providerOptions,
        abortSignal: signal,
      })
      for await (const part of stream) {
        reader.read(part)
        yield* writer.take()
      }
      reader.finish()
      yield* writer.take()
    } catch (error) {
      const failure = toLlmError(NAMES[provider]!, error)
      // A corrected key then needs no restart.
      if (failure.code === 'AUTH') this.#clients.delete(key)
      writer.writeUsage()
      yield* writer.take()
      throw failure
    }
  }

  override providerInfo(id: string): LlmProviderInfo {
    return { id, name: NAMES[id]!, optionalKeyEnv: KEY_VARIABLES[id] }
  }

  override providerRetryPolicy(): RetryPolicy {
    return this.#retryPolicy
  }

  override listModels(provider: string): Promise<readonly LlmModelInfo[]> {
    return Promise.all(catalogModels(provider).map(({ id }) => this.resolveModel(provider, id)))
  }

  override async resolveModel(provider: string, id: string): Promise<LlmResolvedModelInfo> {
    const model = entryOf(provider, id)
    if (!model) return { provider, id, name: id, defaultMaxTokens: this.#config.maxTokens }
    const { name, contextWindow, maxOutputTokens, inputModalities, price, efforts } = model
    const reasoning =
      efforts.length > 0 ? { efforts: efforts.map((effort) => ({ id: effort, name: effort })) } : undefined
    const defaultMaxTokens = this.#maxTokens(model)
    return {
      provider,
      id,
      name,
      context: { contextWindow },
      maxOutputTokens,
      defaultMaxTokens,
      inputModalities,
      price,
      reasoning,
    }
  }

  override modelPrice(provider: string, id: string): Price | undefined {
    return entryOf(provider, id)?.price
  }

  /** An output limit that is as large as the window would leave no room for the prompt. */
  #maxTokens(model: CatalogModel | undefined): number | undefined {
    return this.#config.maxTokens ?? (model && Math.min(model.maxOutputTokens, Math.floor(model.contextWindow / 5)))
  }
}

/** The catalogue has only Google's own models under `vertex`. */
function entryOf(provider: string, id: string): CatalogModel | undefined {
  return catalogModel(provider === 'vertex' && id.startsWith('claude') ? 'anthropic' : provider, id)
}

function reasoningOf(
  { provider, reasoningEffort }: GenerateOptions,
  model: CatalogModel | undefined,
  maxTokens = Infinity,
): { providerOptions?: SharedV3ProviderOptions; budgetTokens?: number } {
  if (!model?.efforts.length || reasoningEffort === undefined) return {}
  const effort = nearestEffort(reasoningEffort, model.efforts)
  if (effort === 'off') return {}
  const isGemini = provider === 'vertex' && !model.id.startsWith('claude')
  if (model.thinking === 'budget') {
    const budgetTokens = Math.min(BUDGET_TOKENS[effort] ?? 0, Math.floor(maxTokens / 2))
    if (budgetTokens < 1024) return {}
    const thinking = { type: 'enabled', budgetTokens }
    const providerOptions: SharedV3ProviderOptions = isGemini
      ? { vertex: { thinkingConfig: { thinkingBudget: budgetTokens, includeThoughts: true } } }
      : { bedrock: { reasoningConfig: thinking }, anthropic: { thinking } }
    return { providerOptions, budgetTokens }
  }
  if (isGemini)
    return { providerOptions: { vertex: { thinkingConfig: { thinkingLevel: effort, includeThoughts: true } } } }
  const thinking = model.thinking === 'adaptive' ? { type: 'adaptive', display: 'summarized' } : undefined
  return {
    providerOptions: {
      bedrock: { reasoningConfig: { ...thinking, maxReasoningEffort: effort } },
      anthropic: { thinking, effort },
    },
  }
}

function toLlmError(provider: string, error: unknown): LlmError {
  if (error instanceof LlmError) return error
  const { statusCode, responseHeaders, message } = (error ?? {}) as Record<string, unknown>
  const text = typeof message === 'string' ? message : errorMessage(error)
  const status = typeof statusCode === 'number' && statusCode >= 400 ? statusCode : undefined
  if (!status && /credential/i.test(text))
    return new LlmError(`${provider} has no credentials: ${text}`, 'MISSING_CREDENTIAL')
  const retryAfterSeconds = Number(isRecord(responseHeaders) ? responseHeaders['retry-after'] : undefined)
  // With no status, the connection or the stream failed, which is worth another try.
  const code = failureCode(status ?? 500, text)
  const what = status ? `answered ${status}` : 'failed'
  return new LlmError(`${provider} ${what}: ${text}`, code, { status, providerRetryAfterMs: retryAfterSeconds * 1000 })
}
