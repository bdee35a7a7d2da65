import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-attachment'
import { errorMessage, isRecord, sameJson } from '@dsh-keel/dsh-common'
import { parseCallArguments, type ContentBlock, type ImageBlock } from '@dsh-keel/dsh-llm'
import type { ContentBlock as McpItem } from '@modelcontextprotocol/client'

/** An item as the server sent it. One that holds an image also says where that was stored. */
type Item = McpItem & { attachment?: ImageBlock['attachment'] }

/** The value of a call. */
export interface McpValue {
  content: Item[]
  structuredContent?: unknown
}

/** Stores the images among some items. One that cannot be stored becomes a line that says why. */
export async function storeImages(ctx: Context, items: readonly McpItem[]): Promise<Item[]> {
  const attachments = ctx.get('attachments')
  const stored: Item[] = []
  for (const item of items) {
    const image = imageIn(item)
    try {
      // Servers often name the wrong type, so the bytes decide.
      const attachment = image && ((await attachments?.saveImage({ data: Buffer.from(image.data, 'base64') })) ?? image)
      stored.push(attachment ? { ...item, attachment } : item)
    } catch (error) {
      stored.push({ type: 'text', text: `[Image not shown: ${errorMessage(error)}]` })
    }
  }
  return stored
}

function imageIn(item: McpItem): { mediaType: string; data: string } | undefined {
  if (item.type === 'image') return { mediaType: item.mimeType, data: item.data }
  if (item.type !== 'resource' || !('blob' in item.resource) || !item.resource.mimeType?.startsWith('image/'))
    return undefined
  return { mediaType: item.resource.mimeType, data: item.resource.blob }
}

/** What the model reads of a result. The structured part is left out only where the text already holds it. */
export function renderResult({ content, structuredContent }: McpValue): ContentBlock[] {
  const texts = content.flatMap((item) => (item.attachment ? [] : textOfItem(item)))
  const images = content.flatMap(({ attachment }): ContentBlock[] =>
    attachment ? [{ type: 'image', attachment }] : [],
  )
  const repeats = (value: unknown): boolean =>
    texts.some((text) => text === value || sameJson(parseCallArguments(text), value))
  // Servers often wrap their text in an object of one key, such as `result`.
  const fields = isRecord(structuredContent) ? Object.values(structuredContent) : []
  const isRepeated =
    repeats(structuredContent) ||
    (fields.length === 1 &&
      (repeats(fields[0]) ||
        sameJson(
          fields[0],
          content.map(({ attachment: _stored, ...item }) => item),
        )))
  if (structuredContent !== undefined && !isRepeated) texts.push(JSON.stringify(structuredContent))
  return [{ type: 'text', text: texts.join('\n') || (images.length > 0 ? '(image)' : '(no output)') }, ...images]
}

function textOfItem(item: McpItem): string {
  switch (item.type) {
    case 'text':
      return item.text
    case 'resource':
      return 'text' in item.resource ? item.resource.text : `[binary resource ${item.resource.uri}]`
    case 'resource_link':
      return `[resource ${item.name}: ${item.uri}]`
    default:
      return `[${item.mimeType} ${item.type}, not shown]`
  }
}
