import type { Context } from '@deepseek-ai/cordis'
import { clip, deepFreeze, errorMessage } from '@dsh-keel/dsh-common'
import {
  failureOf,
  type ContentBlock,
  type GenerateOptions,
  type ImageBlock,
  type LlmFailure,
  type LlmResolvedModelInfo,
  type Message,
  type SendRequest,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import { SessionId, type Session } from '@dsh-keel/dsh-session'
import type { AttachmentStore, ImageRef } from './index.ts'
import { fit } from './store.ts'

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    /** A provider took a request only without these images, so later requests to this model leave them out too. */
    'attachment/refused': { provider: string; model: string; images: string[]; reason: string }
  }
}

const MAX_REQUEST_IMAGES = 100
/** Counted in base64. It leaves room for the text within 20 MB, the least that a provider allows for a request. */
const MAX_REQUEST_CHARS = 16_000_000
const MAX_REASON_CHARS = 300
const TOO_MANY = 'a request has room for only the latest images. Read it again if you need it'
/** How Groq, Bedrock, Mistral, Azure, vLLM and others say that a request has too many images. */
const COUNT_REFUSED = /too many images|number of images|at most \d+ image|image count|\d+ images, exceeding/i

/** One image in one message. */
interface Slot {
  /** The message's id and the image's place in it, which stay the same through resume and fork. */
  key: string
  messageIndex: number
  block: ImageBlock
}

/** What the adapter gets for each image: the image with its bytes, or a line of text. */
type Plan = Map<Slot, ContentBlock>

/** What is kept between the requests of one session to one model. */
interface History {
  session: Session | undefined
  route: string
  /** The provider's reason, by the key of each image that it refused. */
  refused: Map<string, string>
  /** The most images that a request may hold, once the provider has said so. */
  maxImages?: number
  /** The warnings that the user has had. */
  warned: Set<string>
  /** The blocks and the messages of the last request. Adapters reuse their work on a message that is the same object. */
  blocks: Map<string, ContentBlock>
  messages: WeakMap<Message, { blocks: ContentBlock[]; message: Message }>
}

/** Sends a request that holds images, so that no image can make it fail for good. */
export class ImageSender {
  readonly #ctx: Context
  readonly #store: AttachmentStore
  readonly #histories = new WeakMap<Session, History>()

  constructor(ctx: Context, store: AttachmentStore) {
    this.#ctx = ctx
    this.#store = store
  }

  send(options: GenerateOptions, indexes: readonly number[], send: SendRequest): AsyncIterable<StreamChunk> {
    const { sessionId } = options
    const session = sessionId === undefined ? undefined : this.#ctx.get('sessions')?.get(SessionId(sessionId))
    return this.#send(options, indexes, send, this.#historyOf(session, options))
  }

  async *#send(
    options: GenerateOptions,
    indexes: readonly number[],
    send: SendRequest,
    history: History,
  ): AsyncIterable<StreamChunk> {
    const { provider, model, messages, signal } = options
    const slots = indexes.flatMap((messageIndex) => {
      const { id, content } = messages[messageIndex]!
      return imagesIn(content).map((block, place) => ({ key: `${id ?? messageIndex}/${place}`, messageIndex, block }))
    })
    const info = await this.#ctx.llm.resolveModelInfo(provider, model, signal)
    const plan = await this.#plan(slots, history, info, signal)
    const attempt = (blocks: Plan): AsyncIterable<StreamChunk> =>
      send(Object.freeze({ ...options, messages: applyPlan(messages, blocks, history) }))

    const shown = slots.filter((slot) => plan.get(slot)!.type === 'image')
    if (shown.length === 0) return yield* attempt(plan)
    const isSuspect = (failure: LlmFailure): boolean => mayBeAboutImages(failure, info)
    const failure = yield* unlessRefused(() => attempt(plan), isSuspect)
    if (!failure) return

    const maxImages = statedMaxImages(failure.message, shown.length)
    if (maxImages) {
      history.maxImages = maxImages
      return yield* this.#send(options, indexes, send, history)
    }

    const reason = `the provider refused it (${clip(failure.message, MAX_REASON_CHARS)})`
    for (const suspects of suspectsAmong(shown, messages)) {
      const without: Plan = new Map([...plan, ...suspects.map((slot) => [slot, note(slot, reason)] as const)])
      const remember = (): void => {
        const images = suspects.map(({ key }) => key)
        for (const key of images) history.refused.set(key, reason)
        history.session?.append('attachment/refused', { provider, model, images, reason })
        const names = suspects.map(({ block }) => block.attachment.name ?? 'an image').join(', ')
        this.#ctx.logger.warn('%s', `The model does not see ${names}: ${reason}.`)
      }
      if (!(yield* unlessRefused(() => attempt(without), isSuspect, remember))) return
    }
    // It fails without any image too, so the images were not the cause.
    yield { type: 'finish', reason: { kind: 'error', failure } }
  }

  #historyOf(session: Session | undefined, { provider, model }: GenerateOptions): History {
    const route = `${provider}/${model}`
    const kept = session && this.#histories.get(session)
    if (kept?.route === route) return kept
    const refusals = (session?.eventsOfType('attachment/refused') ?? [])
      .filter(({ data }) => data.provider === provider && data.model === model)
      .flatMap(({ data }) => data.images.map((key) => [key, data.reason] as const))
    const history: History = {
      session,
      route,
      refused: new Map(refusals),
      warned: new Set(),
      blocks: new Map(),
      messages: new WeakMap(),
    }
    if (session) this.#histories.set(session, history)
    return history
  }

  async #plan(slots: Slot[], history: History, info: LlmResolvedModelInfo, signal?: AbortSignal): Promise<Plan> {
    const isBlind = info.inputModalities?.includes('image') === false
    const wanted = slots.filter(({ key }) => !history.refused.has(key))
    const maxImages = history.maxImages ?? info.imageLimits?.maxImages ?? MAX_REQUEST_IMAGES
    const leftOut = new Set(wanted.slice(0, countTooOld(wanted, maxImages)))
    const cutsLatest = [...leftOut].at(-1)?.messageIndex === slots.at(-1)!.messageIndex
    if (isBlind) this.#warnOnce(history, `${history.route} takes only text, so it does not see the images.`)
    else if (cutsLatest)
      this.#warnOnce(history, `${history.route} cannot take so many images at once, so it sees only the last ones.`)
    const plan: Plan = new Map()
    for (const slot of slots) {
      signal?.throwIfAborted()
      const reason = isBlind
        ? 'this model takes only text'
        : (history.refused.get(slot.key) ?? (leftOut.has(slot) && TOO_MANY))
      const kept = history.blocks.get(slot.key)
      plan.set(slot, reason ? note(slot, reason) : kept?.type === 'image' ? kept : await this.#load(slot, info))
    }
    history.blocks = new Map([...plan].map(([{ key }, block]) => [key, block]))
    return plan
  }

  #warnOnce({ warned }: History, message: string): void {
    if (!warned.has(message)) this.#ctx.logger.warn('%s', message)
    warned.add(message)
  }

  /** Logs from before images were stored apart, and plugins' own blocks, hold the bytes inline and unchecked. */
  async #load(slot: Slot, { imageLimits: budget = {} }: LlmResolvedModelInfo): Promise<ContentBlock> {
    const { attachment = {} } = slot.block
    try {
      const { ref, data } =
        typeof attachment.data === 'string'
          ? await fit(
              { data: Buffer.from(attachment.data, 'base64'), name: attachment.name },
              budget,
              this.#store.imageLimits,
            )
          : await this.#store.readImageRequest(attachment as ImageRef, budget)
      // The id stays the stored image's, for an adapter that reads the store by itself.
      const { attachmentId = ref.attachmentId } = attachment
      return { type: 'image', attachment: { ...ref, attachmentId, data: Buffer.from(data).toString('base64') } }
    } catch (error) {
      return note(slot, errorMessage(error))
    }
  }
}

function imagesIn(content: readonly ContentBlock[]): ImageBlock[] {
  return content.flatMap((block) =>
    block.type === 'image' ? block : block.type === 'tool-result' ? imagesIn(block.content) : [],
  )
}

function note({ block }: Slot, reason: string): ContentBlock {
  const name = block.attachment?.name
  return { type: 'text', text: `[Image${name ? ` ${name}` : ''} not shown: ${reason}]` }
}

/**
 * How many of the oldest images to leave out. Each change here breaks the provider's cache, so when a limit is passed,
 * enough images go to get down to half of it.
 */
function countTooOld(slots: readonly Slot[], maxImages: number): number {
  const charsOf = ({ block: { attachment } }: Slot): number =>
    Math.min(attachment?.data?.length ?? (Number(attachment?.bytes ?? 0) * 4) / 3, MAX_REQUEST_CHARS / 3)
  let [start, chars] = [0, 0]
  for (const [end, slot] of slots.entries()) {
    chars += charsOf(slot)
    const exceeds = (share: number): boolean => end + 1 - start > maxImages * share || chars > MAX_REQUEST_CHARS * share
    if (!exceeds(1)) continue
    while (start < end && exceeds(slots[start]!.messageIndex === slot.messageIndex ? 1 : 0.5))
      chars -= charsOf(slots[start++]!)
  }
  return start
}

function applyPlan(messages: readonly Message[], plan: Plan, history: History): readonly Message[] {
  const blocksByMessage = new Map<number, ContentBlock[]>()
  for (const [{ messageIndex }, block] of plan)
    blocksByMessage.set(messageIndex, [...(blocksByMessage.get(messageIndex) ?? []), block])
  const result = [...messages]
  for (const [index, blocks] of blocksByMessage) {
    const original = messages[index]!
    const kept = history.messages.get(original)
    const isSame = kept?.blocks.every((block, place) => sameBlock(block, blocks[place]!))
    const message = isSame
      ? kept!.message
      : deepFreeze({ ...original, content: replaceImages(original.content, [...blocks]) })
    history.messages.set(original, { blocks, message })
    result[index] = message
  }
  return Object.freeze(result)
}

function sameBlock(a: ContentBlock, b: ContentBlock): boolean {
  return a === b || (a.type === 'text' && b.type === 'text' && a.text === b.text)
}

/** Takes the replacements from the front of `blocks`. */
function replaceImages(content: readonly ContentBlock[], blocks: ContentBlock[]): ContentBlock[] {
  return content.map((block) => {
    if (block.type === 'tool-result') return { ...block, content: replaceImages(block.content, blocks) }
    return block.type === 'image' ? blocks.shift()! : block
  })
}

/** The sets of images to try leaving out, in order: the older ones, those that are new in this step, and all. */
function suspectsAmong(shown: Slot[], messages: readonly Message[]): Slot[][] {
  const lastImage = shown.at(-1)!.messageIndex
  const lastReply = messages.findLastIndex(({ role }, index) => role === 'assistant' && index < lastImage)
  const older = shown.filter(({ messageIndex }) => messageIndex < lastReply)
  return older.length === 0 ? [shown] : [older, shown.slice(older.length), shown]
}

/** The limit that a refusal of `sent` images names. The message may also hold `sent` itself, and a status. */
function statedMaxImages(message: string, sent: number): number | undefined {
  if (!COUNT_REFUSED.test(message)) return undefined
  const numbers = (message.match(/(?<![\w.-])\d+(?![\w-]|\.\d)/g) ?? []).map(Number)
  return Math.max(0, ...numbers.filter((number) => number < sent)) || undefined
}

/**
 * Providers word these refusals in many ways, so every refusal of the request as such counts. A local server whose
 * model may have no vision can also just fail, when its chat template meets an image.
 */
function mayBeAboutImages({ code, message, status }: LlmFailure, { inputModalities }: LlmResolvedModelInfo): boolean {
  if (code === 'SERVER') return /image|multimodal/i.test(message) || (status === 500 && !inputModalities)
  return code === 'INVALID_REQUEST' || code === 'CONTENT_FILTER'
}

/** Passes a reply on, unless it begins with a refusal that an image may have caused. That is returned instead. */
async function* unlessRefused(
  open: () => AsyncIterable<StreamChunk>,
  isSuspect: (failure: LlmFailure) => boolean,
  onAccepted?: () => void,
): AsyncGenerator<StreamChunk, LlmFailure | undefined> {
  let started = false
  try {
    for await (const chunk of open()) {
      if (!started && chunk.type !== 'usage') {
        const failure = chunk.type === 'finish' && 'failure' in chunk.reason ? chunk.reason.failure : undefined
        if (failure && isSuspect(failure)) return failure
        started = true
        if (!failure) onAccepted?.()
      }
      yield chunk
    }
    return undefined
  } catch (error) {
    if (started || !isSuspect(failureOf(error))) throw error
    return failureOf(error)
  }
}
