import type { ContentBlock } from '@dsh-keel/dsh-llm'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'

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
