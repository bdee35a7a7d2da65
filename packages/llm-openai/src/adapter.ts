import type { Context } from '@deepseek-ai/cordis'
import {
  LlmError,
  type GenerateOptions,
  type LlmModelInfo,
  type LlmResolvedModelInfo,
  type Message,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import {
  chatPrompt,
  choosesTemperature,
  fitOutput,
  HttpAdapter,
  streamChat,
  type ChatReplayState,
  type KnownModel,
  type Prompt,
  type PromptEncoder,
} from '@dsh-keel/dsh-llm-http'
import { Catalog } from './catalog.ts'
import type { OpenAiModel, ServerConfig } from './config.ts'
import { knownModel, traitsOf } from './models.ts'
import type { Server } from './servers.ts'

/** The model id that stands for whatever the server runs. */
const AUTO = 'auto'
const OLLAMA_PORT = '11434'
/** How Mistral's and Gemma's chat templates, and Mistral's API, refuse a user message that is out of turn. */
const OUT_OF_TURN = /roles must alternate|Unexpected role '\w+' after role/i

export class OpenAiAdapter extends HttpAdapter<ServerConfig> {
  readonly #provider: string
  readonly #server: Server
  readonly #catalog: Catalog
  /** The models that have refused a user message as out of turn. */
  readonly #alternating = new Set<string>()
  #selected = false

  constructor(ctx: Context, provider: string, server: Server, config: ServerConfig) {
    super(ctx, server, config)
    this.#provider = provider
    this.#server = server
    this.#catalog = new Catalog(this.client)
  }

  async *stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    const model = this.model(await this.#chooseModel(options.model, options.signal))
    let mayResend = !this.#alternating.has(model.id)
    try {
      for await (const chunk of this.#request(options, model)) {
        mayResend = false
        yield chunk
      }
    } catch (error) {
      if (!mayResend || !(error instanceof LlmError) || !OUT_OF_TURN.test(error.message)) throw error
      this.#alternating.add(model.id)
      this.dropEncoder(model)
      yield* this.#request(options, model)
    }
  }

  async *#request(options: GenerateOptions, model: OpenAiModel): AsyncIterable<StreamChunk> {
    const prompt = this.encoderFor(model).encode(options)
    const settings = { ...(await this.#settings(options, model, prompt)), ...this.config.extraBody }
    yield* streamChat(this.client, { ...options, model: model.id }, prompt, settings)

    const window = await this.#ollamaWindow(model.id, options.signal)
    if (window && prompt.estimatedTokens > window) {
      const fix = 'Restart it with a larger OLLAMA_CONTEXT_LENGTH.'
      this.warnOnce(`Ollama runs ${model.id} with a window of ${window} tokens, and drops what does not fit. ${fix}`)
    }
  }

  override async listModels(provider: string): Promise<readonly LlmModelInfo[]> {
    if (this.config.models) return super.listModels(provider)
    // A model picker lists every provider. That must not contact servers that the user has not chosen.
    const endpoint = await this.client.endpoint().catch(() => undefined)
    if (!endpoint || (endpoint.isDefault && !this.#selected)) return []
    const listed = await this.#catalog.list().catch(() => undefined)
    return (listed ?? []).map(({ id }) => ({ provider, id, name: id }))
  }

  override async resolveModel(provider: string, asked: string, signal?: AbortSignal): Promise<LlmResolvedModelInfo> {
    this.#selected = true
    // A failure here is left for the request to meet, since only that is retried.
    const id = await this.#chooseModel(asked, signal).catch(() => asked)
    if (this.#server.listsWindows && !this.model(id).contextWindow) await this.#catalog.list(signal).catch(() => {})
    await this.#ollamaWindow(id, signal)
    return super.resolveModel(provider, id)
  }

  protected knownModel(id: string): KnownModel {
    const known = knownModel(id)
    const listed = this.#catalog.find(id)
    return {
      contextWindow: listed?.contextWindow ?? known.contextWindow,
      inputModalities: listed?.takesImages ? ['text', 'image'] : known.inputModalities,
    }
  }

  protected createEncoder(model: OpenAiModel): PromptEncoder {
    // Reasoning goes back only to the model that wrote it, under the name that its server used.
    const reasoningFields = (reasoning: string, { source }: Message): object => {
      if (source.kind !== 'model' || source.provider !== this.#provider) return {}
      if (source.model !== model.id && source.model !== AUTO) return {}
      const { reasoningField, reasoningDetails } = (source.replayState ?? {}) as ChatReplayState
      return { ...(reasoningField && { [reasoningField]: reasoning }), reasoning_details: reasoningDetails }
    }
    return chatPrompt({ ...model, reasoningFields, alternatesRoles: this.#alternating.has(model.id) })
  }

  async #chooseModel(asked: string, signal: AbortSignal | undefined): Promise<string> {
    if (asked !== AUTO) return asked
    const fix = `Name one with --model ${this.#provider}/ID.`
    if (this.#server.needsKey === 'hosted' && (await this.client.endpoint()).isDefault) {
      throw new LlmError(`${this.#server.name} has no default model. ${fix}`, 'NO_MODEL')
    }
    const listed = await this.#catalog.list(signal)
    // A server without the list has one model, and takes any name for it.
    if (!listed) return AUTO
    const chosen = listed.find(({ id }) => !/embed|rerank/i.test(id))
    if (!chosen) throw new LlmError(`The server lists no chat model. Load one there. ${fix}`, 'NO_MODEL')
    return chosen.id
  }

  async #settings(options: GenerateOptions, model: OpenAiModel, prompt: Prompt): Promise<object> {
    const openRouter = this.#provider === 'openrouter'
    const traits = traitsOf(model.id)
    const isOpenAi = this.#provider === 'openai' && (traits || (await this.client.endpoint()).isDefault)
    const field = this.config.maxTokensField ?? (isOpenAi || traits?.reasons ? 'max_completion_tokens' : 'max_tokens')
    const maxTokens = options.maxTokens ?? model.maxTokens

    const sampling = { temperature: options.temperature, stop: options.stop?.length ? options.stop : undefined }
    if (traits?.reasons && (choosesTemperature(options) || sampling.stop)) {
      this.warnOnce(`${model.id} takes no temperature or stop sequences, so they are not sent.`)
    }
    const effort = this.#effort(options, model.id)
    return {
      [field]: maxTokens && fitOutput(maxTokens, prompt, model.contextWindow),
      ...(!traits?.reasons && sampling),
      ...(effort && (openRouter ? { reasoning: { effort } } : { reasoning_effort: effort })),
    }
  }

  #effort({ reasoningEffort = this.config.reasoningEffort, tools }: GenerateOptions, id: string): string | undefined {
    const effort = reasoningEffort === 'off' ? 'none' : reasoningEffort
    const traits = traitsOf(id)
    const forced = traits?.toolsExcludeReasoning && tools?.length
    if (!forced && traits?.reasons !== false) return effort
    if (effort && effort !== 'none') {
      this.warnOnce(`${id} cannot reason${forced ? ' while it has tools' : ''}, so the effort "${effort}" is not sent.`)
    }
    return forced ? 'none' : undefined
  }

  /** Ollama truncates a long prompt and reports nothing, so its window has to be asked for. */
  async #ollamaWindow(id: string, signal: AbortSignal | undefined): Promise<number | undefined> {
    const { statedWindows } = this.client
    const endpoint = await this.client.endpoint().catch(() => undefined)
    if (this.#provider !== 'ollama' && endpoint?.roots[0]?.port !== OLLAMA_PORT) return undefined
    const window = statedWindows.get(id) ?? (await this.#catalog.ollamaWindow(id, signal).catch(() => undefined))
    if (window) statedWindows.set(id, window)
    return window
  }
}
