import { estimateTokens, textOf, type GenerateOptions, type Message, type ToolSchema } from '@dsh-keel/dsh-llm'
import { toExchange, type Exchange, type ImageSupport } from './exchange.ts'
import { toJson } from './json.ts'
import { CallIds, type CallIdStyle } from './names.ts'
import { wireTools } from './tools.ts'

/** Allows for text that takes more tokens than we estimate. */
const ESTIMATE_MARGIN = 1.25
/** What a chat template adds: roles, call ids and separators. */
const MESSAGE_OVERHEAD_TOKENS = 16

/** How one protocol writes a prompt for one model. Each function must give the same output for the same input. */
export interface PromptFormat {
  images: ImageSupport
  callIds?: CallIdStyle
  tools(tools: ToolSchema[]): object[]
  /** At least one wire message. `last` marks the exchange that ends the request. */
  messages(exchange: Exchange, last: boolean): object[]
}

export interface Prompt {
  system: string
  /** A JSON array, if there are tools. */
  tools: Buffer | undefined
  /** Pieces that make up the elements of a JSON array. */
  messages: Buffer[]
  estimatedTokens: number
  /** The registered name behind each tool name on the wire. */
  toolNames: ReadonlyMap<string, string>
  /** The call ids that the history has taken. */
  ids: CallIds
}

interface EncodedTools {
  json: Buffer
  tokens: number
  names: Map<string, string>
}

/** The exchanges of one history that can no longer change, as bytes. */
class Transcript {
  readonly messages: Message[] = []
  readonly ids: CallIds
  tokens = 0
  #bytes = Buffer.alloc(0)
  #length = 0

  constructor(idStyle: CallIdStyle | undefined) {
    this.ids = new CallIds(idStyle)
  }

  /** Stays valid after later appends, so a request in flight needs no copy. */
  get bytes(): Buffer {
    return this.#bytes.subarray(0, this.#length)
  }

  append(messages: readonly Message[], json: string): void {
    const needed = this.#length + Buffer.byteLength(json)
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.bytes], needed * 2)
    this.#length += this.#bytes.write(json, this.#length)
    this.tokens += tokensOf(messages)
    for (const message of messages) this.messages.push(message)
  }

  isStartOf(messages: readonly Message[]): boolean {
    const own = this.messages
    return messages[own.length]?.role === 'assistant' && own.every((message, index) => message === messages[index])
  }
}

/**
 * Serialises prompts in one format. Messages are frozen and shared between requests, so a history
 * that only grew is recognised by identity, and just its new end is serialised.
 */
export class PromptEncoder {
  readonly #format: PromptFormat
  readonly #tools = new WeakMap<readonly ToolSchema[], EncodedTools>()
  /**
   * The outer key is a history's first message, so that an entry is freed with its session. Forks and side requests
   * start with the same message, so the inner key is the session and the purpose of the request.
   */
  readonly #transcripts = new WeakMap<Message, Map<string, Transcript>>()

  constructor(format: PromptFormat) {
    this.#format = format
  }

  encode(options: GenerateOptions): Prompt {
    const { system, messages } = splitSystem(options)
    const transcript = this.#transcriptOf(options, messages)
    const open = messages.slice(transcript.messages.length)
    const ids = new CallIds(transcript.ids)
    const tools = options.tools?.length ? this.#encodeTools(options.tools) : undefined
    return {
      system,
      tools: tools?.json,
      messages: [transcript.bytes, Buffer.from(this.#encodeExchange(open, ids, true))],
      estimatedTokens: estimateTokens(system) + (tools?.tokens ?? 0) + transcript.tokens + tokensOf(open),
      toolNames: tools?.names ?? new Map(),
      ids,
    }
  }

  /** Drops what is kept of a history, for a format that will now write it differently. */
  forget(options: GenerateOptions): void {
    const [first] = splitSystem(options).messages
    if (first) this.#transcripts.delete(first)
  }

  /** All exchanges but the last, which may still grow. */
  #transcriptOf({ sessionId, purpose }: GenerateOptions, messages: readonly Message[]): Transcript {
    const [first] = messages
    if (!first) return new Transcript(this.#format.callIds)
    const byRequester = this.#transcripts.get(first) ?? new Map<string, Transcript>()
    this.#transcripts.set(first, byRequester)
    const requester = `${sessionId} ${purpose}`
    const kept = byRequester.get(requester)
    const transcript = kept?.isStartOf(messages) ? kept : new Transcript(this.#format.callIds)
    byRequester.delete(requester)

    let frozen = true
    const close = (end: number): void => {
      const exchange = messages.slice(transcript.messages.length, end)
      frozen &&= exchange.every(Object.isFrozen)
      transcript.append(exchange, `${this.#encodeExchange(exchange, transcript.ids, false)},`)
    }
    for (let index = transcript.messages.length + 1; index < messages.length; index++) {
      if (messages[index]!.role === 'assistant') close(index)
    }
    // A plugin's own message objects may change between requests.
    if (frozen) byRequester.set(requester, transcript)
    return transcript
  }

  #encodeExchange(messages: readonly Message[], ids: CallIds, last: boolean): string {
    return toJson(this.#format.messages(toExchange(messages, ids, this.#format.images), last)).slice(1, -1)
  }

  #encodeTools(schemas: readonly ToolSchema[]): EncodedTools {
    const kept = this.#tools.get(schemas)
    if (kept) return kept
    const { tools, names } = wireTools(schemas)
    const json = toJson(this.#format.tools(tools))
    const encoded = { json: Buffer.from(json), tokens: estimateTokens(json), names }
    if (Object.isFrozen(schemas)) this.#tools.set(schemas, encoded)
    return encoded
  }
}

/** A JSON request: `fields`, then the prompt's tools and messages. `lead` is a message to put first. */
export function requestBody(
  fields: { model: string; [key: string]: unknown },
  prompt: Prompt,
  lead?: object,
  messagesKey = 'messages',
): Buffer[] {
  return [
    Buffer.from(toJson(fields).slice(0, -1)),
    ...(prompt.tools ? [Buffer.from(',"tools":'), prompt.tools] : []),
    Buffer.from(`,"${messagesKey}":[${lead ? `${toJson(lead)},` : ''}`),
    ...prompt.messages,
    Buffer.from(']}'),
  ]
}

/**
 * Lowers an output limit so that it fits in the window beside the prompt. It stops at a size that
 * still holds a useful reply: an overflow error leads to compaction, while a cut reply ends the turn.
 */
export function fitOutput(
  wanted: number,
  prompt: Pick<Prompt, 'estimatedTokens'>,
  contextWindow: number | undefined,
): number {
  const room = contextWindow === undefined ? Infinity : contextWindow - prompt.estimatedTokens * ESTIMATE_MARGIN
  const useful = Math.min(8192, (contextWindow ?? Infinity) / 8)
  return Math.max(1, Math.floor(Math.min(wanted, Math.max(room, useful))))
}

/** System messages at the start join the system prompt. Later ones stay in place, as user text. */
function splitSystem({ system = '', messages }: GenerateOptions): { system: string; messages: readonly Message[] } {
  let count = 0
  while (messages[count]?.role === 'system') count++
  const texts = [system, ...messages.slice(0, count).map(({ content }) => textOf(content, '\n'))]
  return {
    system: texts.filter((text) => text.trim()).join('\n\n'),
    messages: count ? messages.slice(count) : messages,
  }
}

function tokensOf(messages: readonly Message[]): number {
  return messages.reduce((sum, { content }) => sum + MESSAGE_OVERHEAD_TOKENS + estimateTokens(content), 0)
}
