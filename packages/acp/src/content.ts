// Turns the content of a prompt into a message, and text into content that an editor shows as it is.
import { fileURLToPath } from 'node:url'
import type { ContentBlock, ToolCallContent } from '@agentclientprotocol/sdk'
import { isImagePath } from '@dsh-keel/dsh-attachment'
import { usageError } from '@dsh-keel/dsh-common'
import { inputOf, type Conversation, type Input } from '@dsh-keel/dsh-conversation'
import type { ImageBlock } from '@dsh-keel/dsh-llm'

/** A resource is named where the person mentioned it, and its text, if the editor sent that, follows the message. */
export async function inputFrom(chat: Conversation, prompt: readonly ContentBlock[]): Promise<Input> {
  let text = ''
  const attached: string[] = []
  const images: ImageBlock[] = []
  const imageFiles: string[] = []
  const addWords = (words: string): void => void (text += /\S$/.test(text) && /^\S/.test(words) ? ` ${words}` : words)
  const addImage = (data: string): void => void images.push({ type: 'image', attachment: { data } } as ImageBlock)

  for (const block of prompt) {
    if (block.type === 'text') addWords(block.text)
    else if (block.type === 'image') addImage(block.data)
    else if (block.type === 'audio') throw usageError('Keel does not take audio. Send text, images or files.')
    else if (block.type === 'resource_link') {
      const name = nameOf(block.uri)
      addWords(name)
      if (name.startsWith('/') && isImagePath(name)) imageFiles.push(name)
    } else {
      const { resource } = block
      const name = nameOf(resource.uri)
      addWords(name)
      if ('text' in resource) attached.push(`The content of ${name}:\n${fenced(resource.text)}`)
      else if (resource.mimeType?.startsWith('image/')) addImage(resource.blob)
      else if (!name.startsWith('/')) throw usageError(`${name} is binary data. Save it to a file, and name that.`)
    }
  }
  return inputOf([text, ...attached].join('\n\n'), [...images, ...(await chat.attach('', imageFiles))])
}

/** A local file's path, with the lines that the editor selected. Any other address stays as it is. */
function nameOf(uri: string): string {
  try {
    return fileURLToPath(uri) + new URL(uri).hash
  } catch {
    return uri
  }
}

/** Editors draw text as Markdown. Inside a fence that it cannot close, it stays text. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text.replace(/\n$/, '')}\n${fence}`
}

/** Markdown as a part of a tool call, or no part if it is empty. */
export function markdown(text: string | undefined): ToolCallContent[] {
  return text ? [{ type: 'content', content: { type: 'text', text } }] : []
}

export function verbatim(text: string | undefined): ToolCallContent[] {
  return markdown(text && fenced(text))
}
