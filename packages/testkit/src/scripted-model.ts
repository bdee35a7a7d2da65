import {
  CallId,
  LlmAdapter,
  LlmError,
  resolveRetryPolicy,
  type ContentBlock,
  type FinishReason,
  type GenerateOptions,
  type LlmResolvedModelInfo,
  type RetryPolicy,
  type StreamChunk,
  type TokenUsage,
} from '@dsh-keel/dsh-llm'

type Chunks = Iterable<StreamChunk> | AsyncIterable<StreamChunk>

/** One answer of the model: its chunks, or a function that makes them from the request. */
export type ScriptedReply = Chunks | ((request: GenerateOptions) => Chunks | Promise<Chunks>)

/** The answers in order, or one function that answers every request. */
export type Script = readonly ScriptedReply[] | Extract<ScriptedReply, (request: GenerateOptions) => unknown>

export interface ReplyOptions {
  finish?: FinishReason
  usage?: TokenUsage
}

/** The chunks that stream these blocks. */
export function reply(blocks: readonly ContentBlock[], { finish, usage }: ReplyOptions = {}): StreamChunk[] {
  const hasCalls = blocks.some((block) => block.type === 'tool-call')
  return [
    ...blocks.flatMap((block, index): StreamChunk[] => [
      { type: 'block-start', index, blockType: block.type },
      ...deltasOf(block, index),
      { type: 'block-end', index, block },
    ]),
    { type: 'usage', usage: usage ?? { inputTokens: 1, outputTokens: 1 } },
    { type: 'finish', reason: finish ?? { kind: hasCalls ? 'tool-calls' : 'stop' } },
  ]
}

function deltasOf(block: ContentBlock, index: number): StreamChunk[] {
  if (block.type === 'text' || block.type === 'reasoning')
    return [{ type: `${block.type}-delta`, index, text: block.text }]
  if (block.type !== 'tool-call') return []
  return [{ type: 'tool-call-delta', index, id: block.id, name: block.name, argumentsDelta: block.arguments }]
}

/** A block for {@link reply}. String arguments are sent as they are. With no id, the loop assigns one. */
export function toolCall(name: string, args: object | string = {}, id = ''): ContentBlock {
  return { type: 'tool-call', id: CallId(id), name, arguments: typeof args === 'string' ? args : JSON.stringify(args) }
}

export function say(text: string, options?: ReplyOptions): StreamChunk[] {
  return reply([{ type: 'text', text }], options)
}

export function callTool(name: string, args?: object | string, id?: string): StreamChunk[] {
  return reply([toolCall(name, args, id)])
}

/** A request that fails, as with `failWith('RATE_LIMIT')`. */
export function failWith(code: string, message: string = `Scripted ${code} failure.`): StreamChunk[] {
  return [{ type: 'finish', reason: { kind: 'error', failure: { code, message } } }]
}

export interface ScriptedModelOptions {
  contextWindow?: number
}

/** A model that follows a script, and keeps the requests that it got. Its retries do not wait. */
export class ScriptedModel extends LlmAdapter {
  readonly requests: GenerateOptions[] = []
  readonly #script: Script
  readonly #contextWindow: number | undefined

  constructor(script: Script, { contextWindow }: ScriptedModelOptions = {}) {
    super()
    this.#script = script
    this.#contextWindow = contextWindow
  }

  async *stream(request: GenerateOptions): AsyncIterable<StreamChunk> {
    const number = this.requests.push(request)
    const next = typeof this.#script === 'function' ? this.#script : this.#script[number - 1]
    if (!next) throw new LlmError(`The script has no reply for request ${number}.`, 'SCRIPT_EXHAUSTED')
    yield* typeof next === 'function' ? await next(request) : next
  }

  override providerRetryPolicy(): RetryPolicy {
    return resolveRetryPolicy({ backoff: { initialDelayMs: 0 } })
  }

  override async resolveModel(provider: string, model: string): Promise<LlmResolvedModelInfo> {
    const contextWindow = this.#contextWindow
    return { provider, id: model, name: model, ...(contextWindow && { context: { contextWindow } }) }
  }
}
