import { once } from 'node:events'
import { createRequire } from 'node:module'
import { Worker } from 'node:worker_threads'
import { imageMeta } from 'image-meta'
import { AttachmentError, type ImageBudget, type ImageInput, type ImageLimits } from './index.ts'

/** The longest side that Anthropic takes in a request with many images, and the least of the providers that we know. */
const MAX_SIDE = 2000
/** Anthropic allows 5 MB for one image in base64, which is a third larger than the bytes. */
const MAX_BYTES = 3.5 * 2 ** 20
const CONVERT_TIMEOUT_MS = 120_000
const MEDIA_TYPES: Readonly<Record<string, string>> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  webp: 'image/webp',
  gif: 'image/gif',
}

export interface Image {
  data: Uint8Array
  mediaType: string
  width: number
  height: number
  /** The EXIF orientation, for a photo that is stored on its side. */
  orientation?: number
}

/** Reads the header only, so that a small file that claims a billion pixels is refused before it is decoded. */
export function inspect({ data, mediaType: claimed, name }: ImageInput, limits: ImageLimits): Image {
  const refuse = (problem: string, code: string): never => {
    throw new AttachmentError(`${name ?? 'The image'} ${problem}.`, code)
  }
  if (data.length > limits.maxImageBytes) {
    refuse(`has ${data.length} bytes, and the limit is ${limits.maxImageBytes}. Scale it down`, 'IMAGE_TOO_LARGE')
  }
  const {
    type = '',
    width,
    height,
    orientation,
  } = headerOf(data) ?? refuse('is not a PNG, JPEG, WebP or GIF image', 'INVALID_IMAGE')
  const mediaType =
    MEDIA_TYPES[type] ??
    refuse(`is of the type ${type}. Convert it to PNG, JPEG, WebP or GIF`, 'UNSUPPORTED_IMAGE_TYPE')
  if (claimed !== undefined && claimed !== mediaType) refuse(`is ${mediaType}, not ${claimed}`, 'IMAGE_TYPE_MISMATCH')
  if (!(width > 0 && height > 0)) refuse('has no pixels', 'INVALID_IMAGE')
  if (width * height > limits.maxImagePixels || Math.max(width, height) > limits.maxImageDimension) {
    const limit = `${limits.maxImagePixels} pixels and ${limits.maxImageDimension} a side`
    refuse(`is ${width}×${height}, and the limit is ${limit}. Crop it or scale it down`, 'IMAGE_TOO_LARGE')
  }
  return { data, mediaType, width, height, orientation }
}

function headerOf(data: Uint8Array): ReturnType<typeof imageMeta> | undefined {
  try {
    return imageMeta(data)
  } catch {
    return undefined
  }
}

/** The image as it is stored: decoded once to prove that it is whole, and scaled only if a provider would refuse it. */
export async function forStorage(image: Image, name: string | undefined): Promise<Image> {
  if (!fits(image, {})) return convert(image, {}, name)
  await runWorker({ data: image.data, checkOnly: true }, name)
  return image
}

/** The image within one model's budget, as PNG or JPEG, since some providers take nothing else. */
export async function forRequest(image: Image, budget: ImageBudget, name: string | undefined): Promise<Image> {
  const isCommonType = image.mediaType === 'image/png' || image.mediaType === 'image/jpeg'
  return isCommonType && fits(image, budget) ? image : convert(image, budget, name)
}

const bytesAllowed = ({ maxBytes = Infinity }: ImageBudget): number => Math.min(maxBytes, MAX_BYTES)

function scaleFor({ width, height }: Image, { maxPixels = Infinity }: ImageBudget): number {
  return Math.min(1, MAX_SIDE / Math.max(width, height), Math.sqrt(maxPixels / (width * height)))
}

function fits(image: Image, budget: ImageBudget): boolean {
  return scaleFor(image, budget) === 1 && image.data.length <= bytesAllowed(budget) && (image.orientation ?? 1) <= 1
}

async function convert(image: Image, budget: ImageBudget, name: string | undefined): Promise<Image> {
  const scale = scaleFor(image, budget)
  // The small addend keeps a side that is exactly at the limit from being rounded down past it.
  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.floor(side * scale + 1e-6)))
  const maxBytes = bytesAllowed(budget)
  const converted = await runWorker(
    { ...image, width, height, maxBytes, preferJpeg: image.mediaType === 'image/jpeg' },
    name,
  )
  if (converted) return converted
  throw new AttachmentError(`${name ?? 'The image'} cannot be made as small as ${maxBytes} bytes.`, 'IMAGE_TOO_LARGE')
}

async function runWorker(job: object, name: string | undefined): Promise<Image | undefined> {
  const library = createRequire(import.meta.url).resolve('@silvia-odwyer/photon-node')
  // The library prints its panics, so the worker's output is kept from the terminal.
  const options = { workerData: { ...job, library }, execArgv: [], env: {}, stdout: true, stderr: true }
  const worker = new Worker(new URL('../assets/convert.cjs', import.meta.url), options)
  try {
    return (await once(worker, 'message', { signal: AbortSignal.timeout(CONVERT_TIMEOUT_MS) }))[0]
  } catch (cause) {
    const message = `${name ?? 'The image'} cannot be decoded. It may be damaged or cut short: save it again.`
    throw new AttachmentError(message, 'INVALID_IMAGE', { cause })
  } finally {
    await worker.terminate()
  }
}
