import { isRecord } from '@dsh-keel/dsh-common'
import type { Message } from '@dsh-keel/dsh-llm'
import { PromptEncoder, type Call, type Exchange, type ImageSupport, type Part } from '@dsh-keel/dsh-llm-http'

/** What proves a reasoning block to be the model's own: a signature, or the data of a redacted block. */
export interface Seal {
  signature?: string
  data?: string
}

/** A reply's `replayState`: one seal for each of its reasoning blocks. */
export interface ReplayState {
  seals: Seal[]
}

export interface MessagesDialect extends ImageSupport {
  /** The `cache_control` mark, if caching is on. */
  cacheControl: object | undefined
  /** Whether to ask for a call's arguments as they are written. */
  streamsInput: boolean
  /** Whether this model will accept the message's thinking. */
  acceptsThinkingOf(message: Message): boolean
}

interface WireBlock {
  type: string
  [key: string]: unknown
}

/** An encoder of Messages prompts for one model. */
export function messagesPrompt(dialect: MessagesDialect): PromptEncoder {
  return new PromptEncoder({
    images: dialect,
    tools: (tools) => {
      const eager = dialect.streamsInput && { eager_input_streaming: true }
      const wire = tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: parameters,
        ...eager,
      }))
      return markLast(wire, dialect.cacheControl)
    },
    messages: (exchange, last) => {
      const said = assistantBlocks(exchange, dialect)
      // Inputs stay separate messages, which the API joins, so a later one never changes what was already sent.
      const contents = [exchange.calls.map(resultBlock), ...exchange.inputs.map((parts) => parts.map(partBlock))]
      const inputs = contents.filter((content) => content.length > 0)
      if (last) inputs.push(markLast(inputs.pop()!, dialect.cacheControl))
      return [
        ...(said.length > 0 ? [{ role: 'assistant', content: said }] : []),
        ...inputs.map((content) => ({ role: 'user', content })),
      ]
    },
  })
}

function markLast<T extends object>(items: T[], mark: object | undefined): T[] {
  return items.with(-1, { ...items.at(-1)!, cache_control: mark })
}

function assistantBlocks({ assistant }: Exchange, dialect: MessagesDialect): WireBlock[] {
  if (!assistant) return []
  const seals = dialect.acceptsThinkingOf(assistant.message) ? sealsOf(assistant.message) : []
  let reasoningBlocks = 0
  const blocks = assistant.blocks.flatMap((block): WireBlock | [] => {
    if (block.type === 'text') return block.text.trim() ? { type: 'text', text: block.text } : []
    if (block.type === 'call') {
      return { type: 'tool_use', id: block.id, name: block.name, input: JSON.parse(block.arguments) }
    }
    const { signature, data } = seals[reasoningBlocks++] ?? {}
    if (data) return { type: 'redacted_thinking', data }
    return signature ? { type: 'thinking', thinking: block.text, signature } : []
  })
  // A message may not end with thinking, as one that hit the output limit does.
  return blocks.slice(0, blocks.findLastIndex(({ type }) => type === 'text' || type === 'tool_use') + 1)
}

function sealsOf({ source }: Message): Seal[] {
  const state = source.kind === 'model' ? source.replayState : undefined
  return isRecord(state) && Array.isArray(state.seals) ? state.seals : []
}

function resultBlock({ id, result, isError }: Call): WireBlock {
  // An error result may hold only text.
  const content = result.map((part) =>
    isError && part.type === 'image' ? { type: 'text', text: '[Image not shown]' } : partBlock(part),
  )
  return { type: 'tool_result', tool_use_id: id, content, ...(isError && { is_error: true }) }
}

function partBlock(part: Part): WireBlock {
  if (part.type === 'text') return { type: 'text', text: part.text }
  return { type: 'image', source: { type: 'base64', media_type: part.mediaType, data: part.data } }
}
