import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { peek } from '@dsh-keel/dsh-common'
import { isAgentLoopRequest, type GenerateOptions, type SendRequest, type StreamChunk } from '@dsh-keel/dsh-llm'
import type {} from '@dsh-keel/dsh-session'
import { ImageFinder } from './finder.ts'
import {
  AttachmentStore,
  type ImageBudget,
  type ImageInput,
  type ImageLimits,
  type ImageRef,
  type StoredImage,
} from './index.ts'
import type { ImageSender } from './sender.ts'

export type Config = Omit<ImageLimits, 'mediaTypes'>

const limit = (value: number): Schema<number> => Schema.natural().min(1).default(value)

/** The stock `ctx.attachments`. It also gives each request's images to the adapter, fitted to the model. */
export class LocalAttachmentStore extends AttachmentStore {
  static Config: Schema<Partial<Config>, Config> = Schema.object({
    /** A larger image file is refused. */
    maxImageBytes: limit(32 * 2 ** 20),
    /** A message with more images is refused. */
    maxImagesPerMessage: limit(20),
    /** A message whose images are larger together is refused. */
    maxMessageImageBytes: limit(100 * 2 ** 20),
    /** An image with more pixels is refused. */
    maxImagePixels: limit(64_000_000),
    /** An image with a longer side, in pixels, is refused. */
    maxImageDimension: limit(65_535),
  })

  readonly imageLimits: ImageLimits
  /** `saveImages` validates before it saves, and this spares it a second decoding. */
  private readonly validated = new WeakMap<ImageInput, StoredImage>()
  /** The plugin's own context. `this.ctx` is the caller's, which may see other services. */
  private readonly own: { ctx: Context }

  constructor(ctx: Context, config: Partial<Config> = {}) {
    super(ctx)
    this.own = { ctx }
    const mediaTypes = ['image/png', 'image/jpeg', 'image/webp', 'image/gif']
    this.imageLimits = Object.freeze({ ...LocalAttachmentStore.Config(config), mediaTypes })
    ctx.inject(['llm'], (inner) => sendImages(inner, this))
  }

  async validateImage(input: ImageInput): Promise<void> {
    const { prepare } = await import('./store.ts')
    this.validated.set(input, await prepare(input, this.imageLimits))
  }

  async saveImage(input: ImageInput): Promise<ImageRef> {
    const { prepare, save } = await import('./store.ts')
    const image = this.validated.get(input) ?? (await prepare(input, this.imageLimits))
    this.validated.delete(input)
    return save(this.own.ctx, image)
  }

  async readImage(ref: ImageRef, signal?: AbortSignal): Promise<StoredImage> {
    signal?.throwIfAborted()
    return (await import('./store.ts')).read(this.own.ctx, ref)
  }

  override async readImageRequest(ref: ImageRef, budget: ImageBudget = {}): Promise<StoredImage> {
    const { data } = await this.readImage(ref)
    return (await import('./store.ts')).fit({ data, name: ref.name }, budget, this.imageLimits)
  }
}

/** A request without images goes straight to its adapter, and loads nothing more. */
function sendImages(ctx: Context, store: AttachmentStore): void {
  const finder = new ImageFinder()
  let sender: Promise<ImageSender> | undefined
  async function* withImages(
    options: GenerateOptions,
    indexes: readonly number[],
    send: SendRequest,
  ): AsyncIterable<StreamChunk> {
    sender ??= import('./sender.ts').then(({ ImageSender }) => new ImageSender(ctx, store))
    yield* (await sender).send(options, indexes, send)
  }
  ctx.llm.wrapAdapters((options, send) => {
    // Only the loop's own request is sure to hold the session's history as it is.
    const session = isAgentLoopRequest(options) ? peek(ctx, 'sessions')?.get(options.sessionId!) : undefined
    const indexes = finder.find(options.messages, session?.surface.replaceGeneration)
    return indexes.length === 0 ? send(options) : withImages(options, indexes, send)
  })
}

export default LocalAttachmentStore
