import type { ContentBlock } from '@dsh-keel/dsh-llm'

/** The elements in which `read` and `write` answer. */
export function envelope(path: string, content: string): ContentBlock[] {
  return [{ type: 'text', text: `<path>${path}</path>\n<type>file</type>\n<content>\n${content}\n</content>` }]
}

/** What {@link envelope} was given as content, or undefined if a plugin has rewritten the result. */
export function contentOf(text: string): string | undefined {
  return /^<path>.*?<\/path>\n<type>file<\/type>\n<content>\n(.*)\n<\/content>$/s.exec(text)?.[1]
}
