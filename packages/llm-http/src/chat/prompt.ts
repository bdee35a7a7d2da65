import { textOf, type Message } from '@dsh-keel/dsh-llm'
import type { Exchange, ImageSupport, Part } from '../wire/exchange.ts'
import { PromptEncoder } from '../wire/prompt.ts'

/** What differs between the servers that speak chat completions. */
export interface ChatDialect extends ImageSupport {
  imageDetail?: string
  /** Whether a user message may follow only the system prompt or an assistant message without calls. */
  alternatesRoles?: boolean
  /** The fields that carry an assistant message's reasoning back. */
  reasoningFields(reasoning: string, message: Message): object
}

/** An encoder of chat-completions prompts for one model. */
export function chatPrompt(dialect: ChatDialect): PromptEncoder {
  return new PromptEncoder({
    images: dialect,
    tools: (tools) => tools.map((tool) => ({ type: 'function', function: tool })),
    messages: (exchange) => [...assistantMessage(exchange, dialect), ...inputMessages(exchange, dialect)],
  })
}

function assistantMessage({ assistant, calls }: Exchange, dialect: ChatDialect): object[] {
  if (!assistant) return []
  const joined = (type: 'text' | 'reasoning'): string =>
    assistant.blocks.map((block) => (block.type === type ? block.text : '')).join('')
  const toolCalls = calls.map(({ id, name, arguments: json }) => ({
    id,
    type: 'function',
    function: { name, arguments: json },
  }))
  return [
    {
      role: 'assistant',
      content: joined('text'),
      ...dialect.reasoningFields(joined('reasoning'), assistant.message),
      ...(calls.length > 0 && { tool_calls: toolCalls }),
    },
  ]
}

/** A tool message holds only text, so the tools' images follow all the results in a user message. */
function inputMessages({ calls, inputs }: Exchange, dialect: ChatDialect): object[] {
  const results = calls.map(({ id, result }) => ({
    role: 'tool',
    tool_call_id: id,
    content: plainText(result) || '(the image follows)',
  }))
  const images = calls.flatMap(({ id, result }): Part[] => {
    const own = result.filter((part) => part.type === 'image')
    return own.length > 0 ? [{ type: 'text', text: `Images from tool call ${id}:` }, ...own] : []
  })
  const said = images.length > 0 ? [images, ...inputs] : inputs
  if (!dialect.alternatesRoles || said.length === 0) {
    return [...results, ...said.map((parts) => userMessage(parts, dialect))]
  }
  const bridge = results.length > 0 ? [{ role: 'assistant', content: '(no reply yet)' }] : []
  return [...results, ...bridge, userMessage(said.flat(), dialect)]
}

function userMessage(parts: Part[], { imageDetail: detail }: ChatDialect): object {
  // Some servers take only a string.
  if (parts.every((part) => part.type === 'text')) return { role: 'user', content: plainText(parts) }
  const content = parts.map((part) =>
    part.type === 'text'
      ? part
      : { type: 'image_url', image_url: { url: `data:${part.mediaType};base64,${part.data}`, detail } },
  )
  return { role: 'user', content }
}

function plainText(parts: Part[]): string {
  const texts = parts.filter((part) => part.type === 'text')
  return textOf(texts, '\n')
}
