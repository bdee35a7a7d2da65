// How images get into a message. This file is loaded when a message first has one.
import { readFile, stat } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Context } from '@deepseek-ai/cordis'
import { AttachmentError, isImagePath, type AttachmentStore, type ImageInput } from '@dsh-keel/dsh-attachment'
import { placesOf } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import type { ImageBlock, TextBlock } from '@dsh-keel/dsh-llm'

/** A word as a terminal types a dragged file, or as `@` completion does: in quotes, or with its spaces escaped. */
const WORD = /(?<![^ \t\n(])(@?)(?:"((?:[^"\\\n]|\\.)+)"|'((?:'\\''|[^'\n])+)'|((?:\\.|[^ \t\n\\])+))/g

/**
 * Stores the images of a message: the files that are named, and the existing image files that the text mentions as
 * `@path` or by an absolute path.
 */
export async function attachFiles(
  ctx: Context,
  cwd: string,
  files: readonly string[],
  text: string,
): Promise<ImageBlock[]> {
  const places = placesOf(ctx)
  const paths = new Set(files.map((file) => resolve(places.cwd, expandTilde(file, places.userHome))))
  for (const mention of ctx.get('attachments') ? mentionsIn(text) : []) {
    const path = resolve(cwd, expandTilde(mention, places.userHome))
    if ((await stat(path).catch(() => undefined))?.isFile()) paths.add(path)
  }
  if (paths.size === 0) return []
  const store = storeOf(ctx)
  const inputs: ImageInput[] = []
  for (const path of paths) inputs.push(await readImageFile(path, store.imageLimits.maxImageBytes))
  return (await store.saveImages(inputs)).map((attachment) => ({ type: 'image', attachment }))
}

/** Stores the images that a program gave inline, as `attachment.data` in base64, and puts references in their place. */
export async function storeInline(
  ctx: Context,
  blocks: readonly (TextBlock | ImageBlock)[],
): Promise<(TextBlock | ImageBlock)[]> {
  const inline = blocks.filter(
    (block): block is ImageBlock => block?.type === 'image' && typeof block.attachment?.data === 'string',
  )
  const inputs = inline.map(({ attachment: { data, name } }) => ({ data: Buffer.from(data!, 'base64'), name }))
  const refs = (await ctx.get('attachments')?.saveImages(inputs)) ?? []
  return blocks.map((block) => {
    const attachment = refs[inline.indexOf(block as ImageBlock)]
    return attachment ? { type: 'image', attachment } : block
  })
}

function mentionsIn(text: string): string[] {
  const words = [...text.matchAll(WORD)].flatMap(([, at, double, single, bare]) => {
    const unescaped =
      (double ?? bare?.replace(/[.,;:!?)]+$/, ''))?.replace(/\\(.)/g, '$1') ?? single!.replaceAll("'\\''", "'")
    const path = /^file:\/\/(?:localhost)?\//.test(unescaped) ? pathOfUrl(unescaped) : unescaped
    return at || /^~?\//.test(path) ? path : []
  })
  // Some terminals paste a dragged path as it is, spaces and all.
  const lines = text.split('\n').flatMap((line) => /^\/.*?\.(?:png|jpe?g|webp|gif)(?!\S)/i.exec(line.trim()) ?? [])
  return [...words, ...lines].filter(isImagePath)
}

function pathOfUrl(url: string): string {
  try {
    return fileURLToPath(url)
  } catch {
    return url
  }
}

async function readImageFile(path: string, maxBytes: number): Promise<ImageInput> {
  const stats = await stat(path).catch(() => undefined)
  if (!stats?.isFile()) throw new AttachmentError(`There is no image file ${path}.`, 'ATTACHMENT_NOT_FOUND')
  if (stats.size > maxBytes) {
    throw new AttachmentError(
      `${path} has ${stats.size} bytes, and the limit is ${maxBytes}. Scale it down.`,
      'IMAGE_TOO_LARGE',
    )
  }
  return { data: await readFile(path), name: basename(path) }
}

function storeOf(ctx: Context): AttachmentStore {
  const store = ctx.get('attachments')
  if (store) return store
  throw new AttachmentError(
    'This configuration takes no images. Add the row @deepseek-ai/dsh-attachment-local.',
    'NO_ATTACHMENTS',
  )
}
