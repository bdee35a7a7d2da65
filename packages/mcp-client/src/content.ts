import { isRecord } from '@dsh-keel/dsh-common'
import type { ContentBlock } from '@dsh-keel/dsh-llm'
import { ContentBlockSchema, type CallToolResult, type Result } from '@modelcontextprotocol/sdk/types.js'

/** A call's value. An item that is malformed, or of a type newer than the SDK, costs only itself. */
export function readResult({ content, structuredContent }: Result): CallToolResult {
  const items = [content ?? []].flat().map((item) => ContentBlockSchema.safeParse(item).data)
  return {
    content: items.map((item) => item ?? { type: 'text', text: '[content of an unknown form, not shown]' }),
    ...(isRecord(structuredContent) && { structuredContent }),
  }
}

/** What the model reads of an MCP result. */
export function renderResult({ content, structuredContent }: CallToolResult): ContentBlock[] {
  const texts = content.flatMap((item) => textOfItem(item) ?? [])
  const images = content.flatMap((item): ContentBlock[] =>
    item.type === 'image' ? [{ type: 'image', attachment: { mediaType: item.mimeType, data: item.data } }] : [],
  )
  const fallback = structuredContent ? JSON.stringify(structuredContent) : images.length > 0 ? '(image)' : '(no output)'
  return [{ type: 'text', text: texts.join('\n') || fallback }, ...images]
}

function textOfItem(item: CallToolResult['content'][number]): string | undefined {
  switch (item.type) {
    case 'text':
      return item.text
    case 'resource':
      return 'text' in item.resource ? item.resource.text : `[binary resource ${item.resource.uri}]`
    case 'resource_link':
      return `[resource ${item.name}: ${item.uri}]`
    case 'audio':
      return `[${item.mimeType} audio, not shown]`
    case 'image':
      return undefined
  }
}
