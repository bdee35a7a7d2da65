import { textOf, type Message } from '@dsh-keel/dsh-llm'
import type { Exchange, ImageSupport, Part } from '../wire/exchange.ts'
import type { CallIdStyle } from '../wire/names.ts'
import { PromptEncoder } from '../wire/prompt.ts'

interface ChatMessage {
  role: string
  content: string | object[]
}

/** What differs between the servers that speak chat completions. */
export interface ChatDialect extends ImageSupport {
  imageDetail?: string
  /** Whether a user message may follow only the system prompt or an assistant message without calls. */
  alternatesRoles?: boolean
  /** The fields that carry an assistant message's reasoning back. */
  reasoningFields(reasoning: string, message: Message): object
  /** The `extra_content` of an assistant message's call, by its position. */
  callExtra?(message: Message, index: number): unknown
  callIds?: CallIdStyle
  /** The `cache_control` mark, for a model that caches only what is marked. */
  cacheControl?: object
}

/** An encoder of chat-completions prompts for one model. */
export function chatPrompt(dialect: ChatDialect): PromptEncoder {
  return new PromptEncoder({
    images: dialect,
    callIds: dialect.callIds,
    tools: (tools) => tools.map((tool) => ({ type: 'function', function: tool })),
    messages: (exchange, last) => {
      const inputs = inputMessages(exchange, dialect)
      const { cacheControl: mark } = dialect
      // Only a part can carry the mark. Earlier messages keep that form, so that the prompt only ever grows.
      const markable =
        mark && inputs.map((input, index) => inParts(input, last && index === inputs.length - 1 ? mark : undefined))
      return [...assistantMessage(exchange, dialect), ...(markable ?? inputs)]
    },
  })
}

/** The message with its content as a list of parts, the last of which has the cache mark if one is given. */
export function inParts(message: ChatMessage, mark: object | undefined): ChatMessage {
  const parts = typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content
  return { ...message, content: parts.with(-1, { ...parts.at(-1), cache_control: mark }) }
}

function assistantMessage({ assistant, calls }: Exchange, dialect: ChatDialect): object[] {
  if (!assistant) return []
  const joined = (type: 'text' | 'reasoning'): string =>
    assistant.blocks.map((block) => (block.type === type ? block.text : '')).join('')
  const toolCalls = calls.map(({ id, name, arguments: json }, index) => ({
    id,
    type: 'function',
    function: { name, arguments: json },
    extra_content: dialect.callExtra?.(assistant.message, index),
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
function inputMessages({ calls, inputs }: Exchange, dialect: ChatDialect): ChatMessage[] {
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

function userMessage(parts: Part[], { imageDetail: detail }: ChatDialect): ChatMessage {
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
