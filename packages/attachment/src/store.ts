// The work behind `ctx.attachments`. It is loaded with the first image.
import type { Context } from '@deepseek-ai/cordis'
import { byteStoreOf, idOf } from './file-store.ts'
import { forRequest, forStorage, inspect, type Image } from './image.ts'
import {
  AttachmentError,
  type ImageBudget,
  type ImageInput,
  type ImageLimits,
  type ImageRef,
  type StoredImage,
} from './index.ts'

export async function prepare(input: ImageInput, limits: ImageLimits): Promise<StoredImage> {
  return withRef(await forStorage(inspect(input, limits), input.name), input.name)
}

export async function save(ctx: Context, { ref, data }: StoredImage): Promise<ImageRef> {
  await byteStoreOf(ctx).put(ref.attachmentId, data)
  return ref
}

export async function read(ctx: Context, ref: ImageRef): Promise<StoredImage> {
  const data = await byteStoreOf(ctx).get(ref.attachmentId)
  const subject = `The stored image ${ref.name ?? ref.attachmentId}`
  if (!data) throw new AttachmentError(`${subject} is missing. Attach it again.`, 'ATTACHMENT_NOT_FOUND')
  if (idOf(data) !== ref.attachmentId)
    throw new AttachmentError(`${subject} is damaged. Attach it again.`, 'ATTACHMENT_CORRUPT')
  return { ref, data }
}

/** A copy of an image, which need not be stored, that a model with this budget takes. */
export async function fit({ data, name }: ImageInput, budget: ImageBudget, limits: ImageLimits): Promise<StoredImage> {
  return withRef(await forRequest(inspect({ data, name }, limits), budget, name), name)
}

function withRef({ data, mediaType, width, height }: Image, name: string | undefined): StoredImage {
  return {
    ref: { attachmentId: idOf(data), mediaType, bytes: data.length, width, height, ...(name && { name }) },
    data,
  }
}
