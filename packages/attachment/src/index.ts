import { Service, type Context } from '@deepseek-ai/cordis'
import { HarnessError, type Branded } from '@dsh-keel/dsh-common'

declare module '@deepseek-ai/cordis' {
  interface Context {
    attachments: AttachmentStore
  }
}

export type AttachmentId = Branded<'AttachmentId'>
export const AttachmentId = (id: string): AttachmentId => id as AttachmentId

export class AttachmentError extends HarnessError {}

/** What a log holds of an image: the `attachment` of an `image` block. */
export type ImageRef = {
  attachmentId: AttachmentId
  mediaType: string
  bytes: number
  width: number
  height: number
  name?: string
}

export interface ImageInput {
  data: Uint8Array
  /** If it is given, the bytes must be of this type. */
  mediaType?: string
  name?: string
}

export interface StoredImage {
  ref: ImageRef
  data: Uint8Array
}

export interface ImageLimits {
  maxImageBytes: number
  maxImagesPerMessage: number
  maxMessageImageBytes: number
  maxImagePixels: number
  maxImageDimension: number
  mediaTypes: readonly string[]
}

/** How large an image one model takes. */
export interface ImageBudget {
  maxPixels?: number
  maxBytes?: number
}

/** The bytes of images by id. Provide the service `keelAttachmentBytes` to keep them somewhere other than in files. */
export interface ByteStore {
  /** Resolves once the bytes are durable. Storing an id again only renews its `savedAt`. */
  put(id: AttachmentId, data: Uint8Array): Promise<void>
  get(id: AttachmentId): Promise<Uint8Array | undefined>
  /** When the id was last stored, in milliseconds since 1970. */
  savedAt(id: AttachmentId): Promise<number | undefined>
  remove(id: AttachmentId): Promise<void>
}

/** `ctx.attachments`: keeps images out of the log, which holds a reference to each. */
export abstract class AttachmentStore extends Service {
  abstract readonly imageLimits: ImageLimits

  constructor(ctx: Context) {
    super(ctx, 'attachments')
  }

  /** Throws what `saveImage` would, and stores nothing. */
  abstract validateImage(input: ImageInput): Promise<void>

  abstract saveImage(input: ImageInput): Promise<ImageRef>

  abstract readImage(ref: ImageRef, signal?: AbortSignal): Promise<StoredImage>

  /** A copy to send to a model. A store that cannot scale gives the image as it is. */
  readImageRequest(ref: ImageRef, _budget?: ImageBudget): Promise<StoredImage> {
    return this.readImage(ref)
  }

  /** The images of one message. If one is refused, none is stored. */
  async saveImages(inputs: readonly ImageInput[]): Promise<ImageRef[]> {
    checkMessageLimits(inputs, this.imageLimits)
    for (const input of inputs) await this.validateImage(input)
    const refs: ImageRef[] = []
    for (const input of inputs) refs.push(await this.saveImage(input))
    return refs
  }
}

function checkMessageLimits(inputs: readonly ImageInput[], limits: ImageLimits): void {
  if (inputs.length > limits.maxImagesPerMessage) {
    const message = `A message takes at most ${limits.maxImagesPerMessage} images, and this one has ${inputs.length}. Send them in several messages.`
    throw new AttachmentError(message, 'TOO_MANY_IMAGES')
  }
  if (inputs.reduce((sum, { data }) => sum + data.length, 0) > limits.maxMessageImageBytes) {
    const message = `The images of a message may have ${limits.maxMessageImageBytes} bytes together. Send them in several messages.`
    throw new AttachmentError(message, 'IMAGE_TOO_LARGE')
  }
}

/** Whether a file's name says that it is an image of a type that can be attached. */
export function isImagePath(path: string): boolean {
  return /\.(?:png|jpe?g|webp|gif)$/i.test(path)
}

export default AttachmentStore
