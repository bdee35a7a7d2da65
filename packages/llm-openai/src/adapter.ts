import type { Context } from '@deepseek-ai/cordis'
import { isRecord } from '@dsh-keel/dsh-common'
import {
  LlmError,
  type GenerateOptions,
  type LlmModelInfo,
  type LlmResolvedModelInfo,
  type Message,
  type Price,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import { catalogModel } from '@dsh-keel/dsh-llm-catalog'
import {
  cacheMark,
  chatPrompt,
  choosesTemperature,
  fitOutput,
  HttpAdapter,
  resendWhile,
  responsesPrompt,
  streamChat,
  streamResponses,
  withCacheLifetime,
  Workarounds,
  type ChatReplayState,
  type Model,
  type PromptEncoder,
} from '@dsh-keel/dsh-llm-http'
import type { ServerConfig } from './config.ts'
import {
  CHAT_REFUSALS,
  LACKS_RESPONSES,
  REASONING_REFUSED,
  RESPONSES_REFUSALS,
  WANTS_RESPONSES,
  type Workaround,
} from './refusals.ts'
import type { Server } from './servers.ts'
import { chatReasoning, responsesReasoning } from './settings.ts'

/** The model id that stands for whatever the server runs. */
const AUTO = 'auto'
const OLLAMA_PORT = '11434'
const MIN_RESPONSES_OUTPUT_TOKENS = 16
/** What Google has clients send with a call that no Gemini model made. */
const FOREIGN_SIGNATURE = { google: { thought_signature: 'skip_thought_signature_validator' } }

/** Serves one OpenAI-compatible provider, over chat completions or the Responses API. */
export class OpenAiAdapter extends HttpAdapter<ServerConfig> {
  readonly #server: Server
  readonly #workarounds = new Workarounds<Workaround>()
  /** Whether requests go to OpenAI itself. It is known once the endpoint is. */
  #isOpenAi = false
  #selected = false

  constructor(ctx: Context, server: Server, config: ServerConfig) {
    super(ctx, server, config)
    this.#server = server
  }

  async *stream(asked: GenerateOptions): AsyncIterable<StreamChunk> {
    const model = this.model(await this.#chooseModel(asked.model, asked.signal))
    const options = { ...asked, model: model.id }
    this.#isOpenAi = this.#server.id === 'openai' && (await this.client.endpoint()).isDefault
    const send = (): AsyncIterable<StreamChunk> =>
      this.#usesResponses(model) ? this.#sendResponses(options, model) : this.#sendChat(options, model)
    yield* this.suggestingModel(
      options,
      resendWhile(send, (error) => this.#adapt(error, options, model)),
    )
  }

  override async listModels(provider: string): Promise<readonly LlmModelInfo[]> {
    const known = await super.listModels(provider)
    if (this.config.models) return known
    // A model picker lists every provider. That must not contact servers that the user has not chosen.
    const endpoint = await this.client.endpoint().catch(() => undefined)
    if (!endpoint || (endpoint.isDefault && (!this.#selected || this.#server.needsKey === 'hosted'))) return known
    const listed = await this.serverModels.ask().catch(() => undefined)
    // Under another URL, `openai` is any server, of which OpenAI's catalogue says nothing.
    if (!listed) return provider === 'openai' ? [] : known
    return listed.map(({ id }) => this.describe(provider, id))
  }

  override async resolveModel(provider: string, asked: string, signal?: AbortSignal): Promise<LlmResolvedModelInfo> {
    this.#selected = true
    // A failure here is left for the request to meet, since only that is retried.
    const id = await this.#chooseModel(asked, signal).catch(() => asked)
    // A local server's window is whatever it was last started with, so a saved answer does not settle it.
    const { listsWindows, needsKey } = this.#server
    const isSet = this.config.defaultContextWindow || this.config.models?.find((own) => own.id === id)?.contextWindow
    if (listsWindows && !(needsKey === 'never' ? isSet : this.model(id).contextWindow)) {
      await this.serverModels.ask(signal).catch(() => {})
    }
    await this.#ollamaWindow(id, signal)
    return super.resolveModel(provider, id)
  }

  override modelPrice(provider: string, id: string): Price | undefined {
    return withCacheLifetime(super.modelPrice(provider, id), this.#cacheLifetime(id))
  }

  protected createEncoder(model: Model): PromptEncoder {
    const server = this.#server
    // Reasoning and signatures go back only to the model that wrote them. Early logs name the model `auto`.
    const isOwn = (message: Message): boolean => {
      const { source } = message
      const isSame = source.kind === 'model' && source.provider === server.id && [model.id, AUTO].includes(source.model)
      return isSame && !this.isReasoningWithheld(message)
    }
    if (this.#usesResponses(model)) return responsesPrompt({ ...model, isOwn })

    const learnt = this.#workarounds.of(model.id)
    const replayOf = (message: Message): ChatReplayState =>
      (isOwn(message) && message.source.kind === 'model' && (message.source.replayState as ChatReplayState)) || {}
    const needsSignatures = server.needsSignatures || learnt.has('signatures')
    return chatPrompt({
      ...model,
      alternatesRoles: server.alternatesRoles || learnt.has('alternateRoles'),
      // Kimi needs its ids whoever serves it, and never complains of others.
      callIds: learnt.has('mistralIds') ? 'mistral' : (server.callIds ?? (/kimi/i.test(model.id) ? 'kimi' : undefined)),
      cacheControl: cacheMark(this.#cacheLifetime(model.id)),
      reasoningFields: (reasoning, message) => {
        const { reasoningField, reasoningDetails } = replayOf(message)
        return {
          ...((model.needsReasoningContent || server.id === 'kimi') && { reasoning_content: '' }),
          ...(reasoningField && { [reasoningField]: reasoning }),
          reasoning_details: reasoningDetails,
        }
      },
      // Of calls that are made together, only the first has a signature.
      callExtra: (message, index) =>
        replayOf(message).callExtras?.[index] ?? (needsSignatures && index === 0 ? FOREIGN_SIGNATURE : undefined),
    })
  }

  /** Behind another URL, OpenAI's reasoning models are tried on the Responses API first, since they may need it. */
  #usesResponses({ id }: Model): boolean {
    if (this.config.api) return this.config.api === 'responses'
    if (this.#server.usesResponses || this.#isOpenAi) return true
    const learnt = this.#workarounds.of(id)
    const isOpenAiReasoner = this.#server.id === 'openai' && Boolean(catalogModel('openai', id)?.efforts.length)
    return (isOpenAiReasoner || learnt.has('responses')) && !learnt.has('chatOnly')
  }

  /** Claude caches only what is marked. Other models cache unasked, and their servers may refuse the mark. */
  #cacheLifetime(id: string): ServerConfig['cache'] {
    if (!/claude|^~?anthropic\//i.test(id)) return 'off'
    const isOpenRouter = this.#server.id === 'openrouter' || this.config.baseURL?.includes('//openrouter.ai/')
    return this.config.cache ?? (isOpenRouter ? '5m' : 'off')
  }

  /** Changes how the model is asked, if the error says what would help. */
  #adapt({ message, code }: LlmError, options: GenerateOptions, model: Model): boolean {
    if (code === 'RATE_LIMIT' || code === 'AUTH') return false
    const usesResponses = this.#usesResponses(model)
    if (usesResponses && REASONING_REFUSED.test(message)) return this.withholdReasoning(options, model)
    const maySwitch = !this.config.api && !this.#server.usesResponses && !this.#isOpenAi
    const refusals = usesResponses
      ? { ...RESPONSES_REFUSALS, ...(maySwitch && LACKS_RESPONSES) }
      : { ...(maySwitch && WANTS_RESPONSES), ...CHAT_REFUSALS }
    if (!this.#workarounds.learn(model.id, message, refusals)) return false
    this.dropEncoder(model)
    return true
  }

  #sendResponses(options: GenerateOptions, model: Model): AsyncIterable<StreamChunk> {
    const prompt = this.encoderFor(model).encode(options)
    const learnt = this.#workarounds.of(model.id)
    const maxTokens = outputLimit(options, model)
    if (options.stop?.length) this.warnOnce('The Responses API takes no stop sequences, so they are not sent.')
    const effort = this.effortFor(options, model)
    return streamResponses(this.client, options, prompt, {
      max_output_tokens:
        maxTokens && Math.max(MIN_RESPONSES_OUTPUT_TOKENS, fitOutput(maxTokens, prompt, model.contextWindow)),
      temperature: this.#temperature(options, model),
      ...(!learnt.has('noReasoning') && responsesReasoning(model, effort, !learnt.has('noSummary'))),
      ...this.config.extraBody,
    })
  }

  async *#sendChat(options: GenerateOptions, model: Model): AsyncIterable<StreamChunk> {
    const { id } = model
    const prompt = this.encoderFor(model).encode(options)
    const learnt = this.#workarounds.of(id)
    const isOpenAiModel = this.#isOpenAi || (['openai', 'azure'].includes(this.#server.id) && model.refusesTemperature)
    const wantsNewField = isOpenAiModel || learnt.has('maxCompletionTokens')
    const field = this.config.maxTokensField ?? (wantsNewField ? 'max_completion_tokens' : 'max_tokens')
    const maxTokens = outputLimit(options, model)

    let effort = this.effortFor(options, model)
    if (learnt.has('noReasoningWithTools') && options.tools?.length) {
      if (effort !== 'off')
        this.warnOnce(`On chat completions ${id} takes tools only with reasoning off, so it is off.`)
      effort = 'off'
    }
    const refusesStop = isOpenAiModel && model.refusesTemperature
    if (refusesStop && options.stop?.length) this.warnOnce(`${id} takes no stop sequences, so they are not sent.`)
    const settings = {
      [field]: maxTokens && fitOutput(maxTokens, prompt, model.contextWindow),
      temperature: this.#temperature(options, model),
      stop: options.stop?.length && !refusesStop ? options.stop : undefined,
      ...chatReasoning(this.#server.id, model, effort),
      ...((this.#server.refusesStreamOptions || learnt.has('noStreamOptions')) && { stream_options: undefined }),
      ...this.config.extraBody,
    }
    yield* streamChat(this.client, options, prompt, settings, cacheMark(this.#cacheLifetime(id)))

    const window = await this.#ollamaWindow(id, options.signal)
    if (window && prompt.estimatedTokens > window) {
      const fix = 'Restart it with a larger OLLAMA_CONTEXT_LENGTH.'
      this.warnOnce(`Ollama runs ${id} with a window of ${window} tokens, and drops what does not fit. ${fix}`)
    }
  }

  #temperature(options: GenerateOptions, { id, refusesTemperature }: Model): number | undefined {
    if (!refusesTemperature && !this.#workarounds.of(id).has('noTemperature')) return options.temperature
    if (choosesTemperature(options)) this.warnOnce(`${id} takes no temperature, so it is not sent.`)
    return undefined
  }

  async #chooseModel(asked: string, signal: AbortSignal | undefined): Promise<string> {
    if (asked !== AUTO) return asked
    const { id: provider, name, needsKey } = this.#server
    const fix = `Name one with --model ${provider}/ID.`
    if (needsKey === 'hosted' && (await this.client.endpoint()).isDefault) {
      throw new LlmError(`${name} has no default model. ${fix} "dsh models ${provider}" lists them.`, 'NO_MODEL')
    }
    const listed = await this.serverModels.ask(signal)
    // A server without the list has one model, and takes any name for it.
    if (!listed) return AUTO
    const chosen = listed.find(({ id }) => !/embed|rerank/i.test(id))
    if (!chosen) throw new LlmError(`The server lists no chat model. Load one there. ${fix}`, 'NO_MODEL')
    return chosen.id
  }

  /** Ollama truncates a long prompt and reports nothing, so its window is asked for. A model has one once it is loaded. */
  async #ollamaWindow(id: string, signal: AbortSignal | undefined): Promise<number | undefined> {
    const { statedWindows } = this.client
    const endpoint = await this.client.endpoint().catch(() => undefined)
    if (this.#server.id !== 'ollama' && endpoint?.roots[0]?.port !== OLLAMA_PORT) return undefined
    if (statedWindows.has(id)) return statedWindows.get(id)
    const answer = await this.client.lookUp('../api/ps', signal).catch(() => undefined)
    const running = isRecord(answer) && Array.isArray(answer.models) ? answer.models.filter(isRecord) : []
    const window = running.find(({ name }) => name === id || name === `${id}:latest`)?.context_length
    if (typeof window === 'number' && window > 0) statedWindows.set(id, window)
    return statedWindows.get(id)
  }
}

/** No limit is sent unless the request or the settings give one. */
function outputLimit({ maxTokens }: GenerateOptions, model: Model): number | undefined {
  return maxTokens ? Math.min(maxTokens, model.maxOutputTokens ?? Infinity) : model.maxTokens
}
