// Serves a provider of the library pi-ai that a plugin has set up, as those for a ChatGPT subscription do.
import { HarnessError } from '@dsh-keel/dsh-common'
import {
  LlmAdapter,
  LlmError,
  type GenerateOptions,
  type LlmModelInfo,
  type LlmProviderInfo,
  type RetryPolicy,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import { failureCode } from '../http/errors.ts'
import { CallIds } from '../wire/names.ts'
import { ReplyWriter, type Draft } from '../wire/reply.ts'
import { wireTools } from '../wire/tools.ts'
import { historyOf, modalitiesOf } from './history.ts'
import type { PiModel, PiProvider, PiReply, ReplayState } from './types.ts'

export interface PiAiProfile {
  displayName?: string
  retryPolicy?: RetryPolicy
  piProvider: PiProvider
}

export interface PiAiSources {
  /** By the name under which each is registered. */
  profiles(): ReadonlyMap<string, PiAiProfile>
  resolveApiKey(provider: string, profile: PiAiProfile): Promise<string | undefined>
}

const USUAL_EFFORTS = ['off', 'minimal', 'low', 'medium', 'high']
/** A model has these only if its map names them. */
const EXTRA_EFFORTS = ['xhigh', 'max']
const BLOCK_TYPES = { text: 'text', thinking: 'reasoning', toolCall: 'tool-call' } as const

export class PiAiAdapter extends LlmAdapter {
  private readonly sources: PiAiSources

  constructor(sources: PiAiSources) {
    super()
    this.sources = sources
  }

  override providerInfo(id: string): LlmProviderInfo {
    return { id, name: this.sources.profiles().get(id)?.displayName ?? id }
  }

  override providerRetryPolicy(provider: string): RetryPolicy | undefined {
    return this.sources.profiles().get(provider)?.retryPolicy
  }

  override async listModels(provider: string): Promise<LlmModelInfo[]> {
    const { piProvider } = this.profileOf(provider)
    return piProvider.getModels().map((model) => describe(provider, model))
  }

  override async resolveModel(provider: string, id: string): Promise<LlmModelInfo> {
    return describe(provider, this.modelOf(provider, id))
  }

  async *stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    const { provider, signal, sessionId, temperature, maxTokens, reasoningEffort } = options
    const [profile, model] = [this.profileOf(provider), this.modelOf(provider, options.model)]
    const { tools, names } = wireTools(options.tools ?? [])
    const ids = new CallIds()
    const messages = historyOf(options.messages, provider, model, ids)
    const writer = new ReplyWriter({ toolNames: names, ids })
    let status: number | undefined
    const events = profile.piProvider.streamSimple(
      model,
      { systemPrompt: options.system, messages, ...(tools.length > 0 && { tools }) },
      {
        signal,
        sessionId,
        temperature,
        maxTokens,
        apiKey: await this.sources.resolveApiKey(provider, profile),
        reasoning: reasoningEffort === 'off' ? undefined : reasoningEffort,
        // Keel retries, and logs each attempt.
        maxRetries: 0,
        onResponse: (response: { status: number }) => void (status = response.status),
      },
    )

    const drafts = new Map<number, Draft>()
    for await (const event of events) {
      if (event.type === 'error') {
        signal?.throwIfAborted()
        throw failureOf(event.error.errorMessage ?? 'The request failed.', status)
      }
      if (event.type === 'done') {
        writer.finish(event.reason === 'length', writeRest(writer, drafts, event.message))
        return yield* writer.take()
      }
      if (event.type === 'text_start') drafts.set(event.contentIndex, writer.open('text'))
      if (event.type === 'thinking_start') drafts.set(event.contentIndex, writer.open('reasoning'))
      if (event.type === 'toolcall_start') drafts.set(event.contentIndex, writer.open('tool-call'))
      const isWords = event.type === 'text_delta' || event.type === 'thinking_delta'
      if (isWords && drafts.has(event.contentIndex)) writer.append(drafts.get(event.contentIndex)!, event.delta)
      yield* writer.take()
    }
    throw new LlmError('The reply ended before it was complete.', 'TRANSPORT')
  }

  private profileOf(provider: string): PiAiProfile {
    const profile = this.sources.profiles().get(provider)
    if (!profile) throw new LlmError(`The plugin has no profile for the provider "${provider}".`, 'NO_ADAPTER')
    return profile
  }

  private modelOf(provider: string, id: string): PiModel {
    const models = this.profileOf(provider).piProvider.getModels()
    const model = models.find((each) => each.id === id)
    if (model) return model
    const known = models.map((each) => each.id).join(', ')
    throw new LlmError(`The provider "${provider}" has no model "${id}". Its models are ${known}.`, 'INVALID_REQUEST')
  }
}

/** Upstream's module is also a row, which serves the providers in its config. */
export function apply(): never {
  throw new HarnessError(
    'Keel has no such row. Configure these providers under llm-openai or llm-anthropic.',
    'INVALID_CONFIG',
  )
}

function describe(provider: string, model: PiModel): LlmModelInfo {
  const { id, name, contextWindow, maxTokens, thinkingLevelMap: levels = {} } = model
  const efforts = [
    ...USUAL_EFFORTS.filter((effort) => levels[effort] !== null),
    ...EXTRA_EFFORTS.filter((effort) => levels[effort]),
  ].map((effort) => ({ id: effort, name: effort }))
  return {
    provider,
    id,
    name,
    context: { contextWindow },
    maxOutputTokens: maxTokens,
    inputModalities: modalitiesOf(model),
    ...(model.reasoning && { reasoning: { efforts } }),
  }
}

/** The whole reply has the last word on each block. A call is written only now, since its id may come late. */
function writeRest(writer: ReplyWriter, drafts: ReadonlyMap<number, Draft>, { content, usage }: PiReply): ReplayState {
  for (const [index, block] of content.entries()) {
    const draft = drafts.get(index) ?? writer.open(BLOCK_TYPES[block.type])
    if (block.type === 'toolCall') {
      writer.identify(draft, block.id, block.name)
      writer.append(draft, JSON.stringify(block.arguments))
    } else draft.text = block.type === 'text' ? block.text : block.thinking
  }
  const { input, output, cacheRead, cacheWrite } = usage
  writer.usage = { inputTokens: input, outputTokens: output, cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite }
  return {
    signatures: content.map(({ textSignature, thinkingSignature, thoughtSignature, redacted }) => ({
      textSignature,
      thinkingSignature,
      thoughtSignature,
      redacted,
    })),
  }
}

/** pi-ai gives only a text. Some of its providers report no refused response, and start the text with the status. */
function failureOf(message: string, reportedStatus = 0): LlmError {
  const status = reportedStatus >= 400 ? reportedStatus : Number(/^[45]\d\d\b/.exec(message)?.[0] ?? 0)
  const code = failureCode(status, message)
  if (status > 0) return new LlmError(message, code, { status })
  if (/\bAPI key\b/i.test(message)) return new LlmError(message, 'MISSING_CREDENTIAL')
  return new LlmError(message, code === 'INVALID_REQUEST' ? 'TRANSPORT' : code)
}
