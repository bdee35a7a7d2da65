import type { Context } from '@deepseek-ai/cordis'
import { LlmError, type GenerateOptions, type Message, type StreamChunk } from '@dsh-keel/dsh-llm'
import {
  choosesTemperature,
  fitOutput,
  HttpAdapter,
  requestBody,
  type KnownModel,
  type ModelConfig,
  type PromptEncoder,
  type ProviderConfig,
  type Service,
} from '@dsh-keel/dsh-llm-http'
import { MessagesDecoder } from './decoder.ts'
import { knownModel, takesTemperature, thinkingFields } from './models.ts'
import { messagesPrompt } from './prompt.ts'

export const PROVIDER = 'anthropic'

const SERVICE: Service = {
  name: 'Anthropic',
  baseURL: 'https://api.anthropic.com',
  baseURLEnv: 'ANTHROPIC_BASE_URL',
  apiKeyEnv: 'ANTHROPIC_API_KEY',
  needsKey: 'hosted',
  underV1: true,
  headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),
}

const BINDING_BETA = 'thinking-binding-controls-2026-08-01'
const THINKING_REFUSED = /bound to a different conversation|signature.*thinking|thinking.*(?:signature|modified)/i

export interface AnthropicConfig extends ProviderConfig {
  /** How long the provider keeps a cached prompt. The default is `5m`. */
  cache?: '5m' | '1h' | 'off'
}

export class AnthropicAdapter extends HttpAdapter<AnthropicConfig> {
  readonly #cacheControl: object | undefined
  /** Messages whose thinking the server has refused. Leaving it out from then on saves a failure at every step. */
  readonly #refused = new WeakSet<Message>()

  constructor(ctx: Context, config: AnthropicConfig) {
    super(ctx, SERVICE, config)
    const { cache } = config
    this.#cacheControl = cache === 'off' ? undefined : { type: 'ephemeral', ...(cache === '1h' && { ttl: cache }) }
  }

  async *stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    const model = this.model(options.model)
    try {
      yield* this.#attempt(options, model)
    } catch (error) {
      if (!(error instanceof LlmError && error.failure.status === 400 && THINKING_REFUSED.test(error.message)))
        throw error
      for (const message of options.messages) this.#refused.add(message)
      this.encoderFor(model).forget(options)
      yield* this.#attempt(options, model)
    }
  }

  protected knownModel(id: string): KnownModel {
    return knownModel(id)
  }

  protected createEncoder(model: ModelConfig): PromptEncoder {
    const acceptsThinkingOf = (message: Message): boolean => {
      const { source } = message
      const own = source.kind === 'model' && source.provider === PROVIDER && source.model === model.id
      return own && !this.#refused.has(message)
    }
    return messagesPrompt({ ...model, cacheControl: this.#cacheControl, acceptsThinkingOf })
  }

  #attempt(options: GenerateOptions, model: ModelConfig): AsyncIterable<StreamChunk> {
    const { id } = model
    const { reasoningEffort = this.config.reasoningEffort, temperature, stop, signal } = options
    const prompt = this.encoderFor(model).encode(options)
    const maxTokens = fitOutput(
      options.maxTokens ?? model.maxTokens ?? knownModel(id).maxTokens,
      prompt,
      model.contextWindow,
    )
    const thinking = thinkingFields(id, reasoningEffort, maxTokens)
    const sendsTemperature = takesTemperature(id, thinking)
    if (choosesTemperature(options) && !sendsTemperature) {
      this.warnOnce(`${id} takes no temperature with these settings, so it is not sent.`)
    }

    const fields = {
      model: id,
      stream: true,
      max_tokens: maxTokens,
      ...thinking,
      ...(sendsTemperature && { temperature }),
      ...(stop?.length && { stop_sequences: stop }),
      ...(prompt.system && { system: [{ type: 'text', text: prompt.system, cache_control: this.#cacheControl }] }),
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
