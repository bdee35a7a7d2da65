import type { Context } from '@deepseek-ai/cordis'
import {
  CONTEXT_WINDOW_EXCEEDED_CODE,
  LlmError,
  nearestEffort,
  type GenerateOptions,
  type LlmModelInfo,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import {
  bearer,
  chatPrompt,
  choosesTemperature,
  fitOutput,
  HttpAdapter,
  streamChat,
  type KnownModel,
  type PromptEncoder,
  type Service,
} from '@dsh-keel/dsh-llm-http'
import type { Config, DeepSeekModel } from './config.ts'

export const SERVICE: Service = {
  id: 'deepseek-official',
  name: 'DeepSeek',
  baseURL: 'https://api.deepseek.com',
  baseURLEnv: 'DEEPSEEK_BASE_URL',
  apiKeyEnv: 'DEEPSEEK_API_KEY',
  needsKey: 'always',
  underV1: false,
  headers: bearer,
}

const DEFAULT_CONTEXT_WINDOW = 1_000_000
const DEFAULT_MAX_TOKENS = 256_000
const MAX_TOTAL_TOKENS = 1_048_576
const MAX_OUTPUT_TOKENS = 393_216
const MAX_STOPS = 16

const EFFORTS = ['off', 'low', 'high', 'max']

export class DeepSeekHttpAdapter extends HttpAdapter<Config> {
  constructor(ctx: Context, config: Config) {
    super(ctx, SERVICE, config)
  }

  stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    return this.suggestingModel(options, this.#send(options))
  }

  async *#send(options: GenerateOptions): AsyncIterable<StreamChunk> {
    const model = this.model(options.model)
    const prompt = this.encoderFor(model).encode(options)
    const settings = this.#settings(options)
    const wanted = Math.min(options.maxTokens ?? model.maxTokens ?? DEFAULT_MAX_TOKENS, MAX_OUTPUT_TOKENS)
    const maxTokens = fitOutput(wanted, prompt, Math.min(model.contextWindow ?? Infinity, MAX_TOTAL_TOKENS))
    try {
      yield* streamChat(this.client, options, prompt, { ...settings, max_tokens: maxTokens })
    } catch (error) {
      // The window also holds the output. If only our estimate was too low, the error gives the true figures.
      const promptTokens = statedPromptTokens(error)
      const window = this.client.statedWindows.get(model.id)
      if (!promptTokens || !window) throw error
      const fitted = fitOutput(maxTokens, { estimatedTokens: promptTokens }, window)
      if (fitted >= maxTokens || promptTokens + fitted > window) throw error
      yield* streamChat(this.client, options, prompt, { ...settings, max_tokens: fitted })
    }
  }

  protected override describe(provider: string, id: string): LlmModelInfo {
    const efforts = (this.config.thinking === 'disabled' ? ['off'] : EFFORTS).map((name) => ({ id: name, name }))
    return { ...super.describe(provider, id), reasoning: { efforts, defaultEffort: this.#effort() } }
  }

  protected override knownModel(): KnownModel {
    return { contextWindow: DEFAULT_CONTEXT_WINDOW, maxTokens: DEFAULT_MAX_TOKENS }
  }

  protected createEncoder(model: DeepSeekModel): PromptEncoder {
    // Required with tools and ignored without, so sending it always keeps one prefix for both kinds of request.
    return chatPrompt({ ...model, reasoningFields: (reasoning) => ({ reasoning_content: reasoning }) })
  }

  #settings(options: GenerateOptions): object {
    const { reasoningEffort, temperature, stop = [] } = options
    const effort = this.#effort(reasoningEffort)
    const thinking = effort !== 'off'
    if (thinking && choosesTemperature(options)) this.warnOnce('DeepSeek ignores temperature while thinking is on.')
    if (stop.length > MAX_STOPS) this.warnOnce(`DeepSeek takes ${MAX_STOPS} stop sequences. The rest are not sent.`)
    return {
      thinking: { type: thinking ? 'enabled' : 'disabled' },
      reasoning_effort: thinking ? effort : undefined,
      temperature,
      stop: stop.length > 0 ? stop.slice(0, MAX_STOPS) : undefined,
    }
  }

  #effort(asked: string | undefined = this.config.reasoningEffort): string {
    const effort = asked === undefined ? undefined : nearestEffort(asked, EFFORTS)
    if (this.config.thinking !== 'disabled') return effort ?? 'high'
    if (effort && effort !== 'off')
      this.warnOnce(`Reasoning effort "${asked}" has no effect while thinking is disabled.`)
    return 'off'
  }
}

function statedPromptTokens(error: unknown): number | undefined {
  if (!(error instanceof LlmError) || error.code !== CONTEXT_WINDOW_EXCEEDED_CODE || !error.failure.status)
    return undefined
  return Number(/(\d+) in the messages/.exec(error.message)?.[1])
}
