import {
  nearestEffort,
  type GenerateOptions,
  type LlmError,
  type Message,
  type Price,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import {
  cacheMark,
  choosesTemperature,
  fitOutput,
  HttpAdapter,
  requestBody,
  resendWhile,
  withCacheLifetime,
  Workarounds,
  type CacheLifetime,
  type KnownModel,
  type Model,
  type PromptEncoder,
  type ProviderConfig,
} from '@dsh-keel/dsh-llm-http'
import { MessagesDecoder } from './decoder.ts'
import { messagesPrompt } from './prompt.ts'
import { EFFORTS, thinkingFields } from './thinking.ts'

const BINDING_BETA = 'thinking-binding-controls-2026-08-01'
const THINKING_REFUSED = /bound to a different conversation|signature.*thinking|thinking.*(?:signature|modified)/i
const IMAGE_MAX_BYTES = 3_750_000

/** Each workaround, with the refusal that calls for it. */
const REFUSALS = {
  adaptiveThinking: /adaptive/,
  noTemperature: /temperature/,
  noEagerInput: /eager_input_streaming/,
}

export interface AnthropicConfig extends ProviderConfig {
  /** The default is `5m`. */
  cache?: CacheLifetime
}

/** Serves one provider over the Messages API. */
export class AnthropicAdapter extends HttpAdapter<AnthropicConfig> {
  readonly #workarounds = new Workarounds<keyof typeof REFUSALS>()

  stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    const send = (): AsyncIterable<StreamChunk> => this.#send(options, this.model(options.model))
    return this.suggestingModel(
      options,
      resendWhile(send, (error) => this.#adapt(error, options)),
    )
  }

  override modelPrice(provider: string, id: string): Price | undefined {
    return withCacheLifetime(super.modelPrice(provider, id), this.config.cache)
  }

  /** The API needs an output limit, so a model that the catalogue lacks gets one that it is likely to allow. */
  protected override knownModel(id: string): KnownModel {
    const isClaude = id.includes('claude')
    return {
      maxTokens: isClaude ? 32_000 : 8192,
      inputModalities: isClaude ? ['text', 'image'] : undefined,
      imageMaxBytes: IMAGE_MAX_BYTES,
    }
  }

  protected override defaultMaxTokens(known: KnownModel): number | undefined {
    return known.maxOutputTokens ?? known.maxTokens
  }

  protected createEncoder(model: Model): PromptEncoder {
    const { id: provider } = this.client.service
    const acceptsThinkingOf = (message: Message): boolean => {
      const { source } = message
      const own = source.kind === 'model' && source.provider === provider && source.model === model.id
      return own && !this.isReasoningWithheld(message)
    }
    // Otherwise the server holds back a call's arguments until they are complete, and a long file looks like a stall.
    const streamsInput = provider === 'anthropic' && !this.#workarounds.of(model.id).has('noEagerInput')
    return messagesPrompt({ ...model, cacheControl: cacheMark(this.config.cache), acceptsThinkingOf, streamsInput })
  }

  /** Changes how the model is asked, if the error says what would help. */
  #adapt({ message, failure }: LlmError, options: GenerateOptions): boolean {
    if (failure.status !== 400) return false
    const model = this.model(options.model)
    if (THINKING_REFUSED.test(message)) return this.withholdReasoning(options, model)
    if (!this.#workarounds.learn(model.id, message, REFUSALS)) return false
    this.dropEncoder(model)
    return true
  }

  #send(options: GenerateOptions, known: Model): AsyncIterable<StreamChunk> {
    const { temperature, stop, signal } = options
    const { id } = known
    const learnt = this.#workarounds.of(id)
    const model: Model = learnt.has('adaptiveThinking') ? { ...known, thinking: known.thinking ?? 'adaptive' } : known
    const prompt = this.encoderFor(model).encode(options)
    const wanted = Math.min(options.maxTokens ?? model.maxTokens!, model.maxOutputTokens ?? Infinity)
    const maxTokens = fitOutput(wanted, prompt, model.contextWindow)

    // A budget can stand for any effort.
    const efforts = model.thinking === 'budget' ? undefined : model.efforts
    const asked = this.effortFor(options, { ...model, efforts })
    const effort = asked && nearestEffort(asked, EFFORTS)
    // A model that is known only from a refusal may also refuse to have its thinking disabled.
    const thinking = effort === 'off' && !known.thinking ? {} : thinkingFields(model, effort, maxTokens)
    const thinks = thinking.thinking !== undefined && thinking.thinking.type !== 'disabled'
    const sendsTemperature = !thinks && !model.refusesTemperature && !learnt.has('noTemperature')
    if (choosesTemperature(options) && !sendsTemperature) {
      this.warnOnce(`${id} takes no temperature with these settings, so it is not sent.`)
    }

    const system = [{ type: 'text', text: prompt.system, cache_control: cacheMark(this.config.cache) }]
    const fields = {
      model: id,
      stream: true,
      max_tokens: maxTokens,
      ...thinking,
      ...(sendsTemperature && { temperature }),
      ...(stop?.length && { stop_sequences: stop }),
      ...(prompt.system && { system }),
    }
    const betas = [this.config.headers?.['anthropic-beta'], thinking.thinking?.block_binding && BINDING_BETA]
    const beta = betas.filter(Boolean).join(',')
    const request = { route: 'messages', model: id, body: requestBody(fields, prompt), signal }
    return this.client.stream(
      { ...request, ...(beta && { headers: { 'anthropic-beta': beta } }) },
      new MessagesDecoder(prompt),
    )
  }
}
