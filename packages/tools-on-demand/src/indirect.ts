// A tool that is found after the first load is called through `tool_call`, so that the list of tools need not change
// again. That name exists only on the wire: the log, the rules, the guards and the front ends see the real tool.
import { deepFreeze, isRecord } from '@dsh-keel/dsh-common'
import {
  parseCallArguments,
  type AdapterWrapper,
  type ContentBlock,
  type Message,
  type StreamChunk,
  type ToolCallBlock,
  type ToolSchema,
} from '@dsh-keel/dsh-llm'

export const CALL_TOOL = 'tool_call'

export const CALL_SCHEMA: ToolSchema = deepFreeze({
  name: CALL_TOOL,
  description: 'Call a tool that tool_search described and that is not in your list of tools.',
  parameters: {
    type: 'object',
    properties: {
      name: { type: 'string' },
      arguments: { type: 'object', additionalProperties: true, description: 'As the parameters of that tool say.' },
    },
    required: ['name', 'arguments'],
  },
})

export function translateCalls(): AdapterWrapper {
  // Adapters reuse their work on a message that is the same object, so each is translated once for each list of tools.
  const translations = new WeakMap<readonly ToolSchema[], WeakMap<Message, Message>>()
  return (options, send) => {
    const { tools } = options
    if (!tools?.some(({ name, description }) => name === CALL_TOOL && description === CALL_SCHEMA.description))
      return send(options)
    if (!translations.has(tools)) translations.set(tools, new WeakMap())
    const known = translations.get(tools)!
    const messages = options.messages.map((message) => {
      if (message.role !== 'assistant') return message
      if (!known.has(message)) known.set(message, toIndirect(message, tools))
      return known.get(message)!
    })
    return toDirect(send(Object.freeze({ ...options, messages: Object.freeze(messages) })))
  }
}

function toIndirect(message: Message, tools: readonly ToolSchema[]): Message {
  const isUnlisted = (block: ContentBlock): block is ToolCallBlock =>
    block.type === 'tool-call' && !tools.some(({ name }) => name === block.name)
  if (!message.content.some(isUnlisted)) return message
  const content = message.content.map((block) =>
    isUnlisted(block)
      ? {
          ...block,
          name: CALL_TOOL,
          arguments: JSON.stringify({ name: block.name, arguments: parseCallArguments(block.arguments) }),
        }
      : block,
  )
  return deepFreeze({ ...message, content })
}

/** Holds back the pieces of a `tool_call` until it is whole, since the real name is among its arguments. */
async function* toDirect(chunks: AsyncIterable<StreamChunk>): AsyncIterable<StreamChunk> {
  const held = new Map<number, ToolCallBlock>()
  const asDelta = (index: number, { id, name, arguments: argumentsDelta }: ToolCallBlock): StreamChunk => ({
    type: 'tool-call-delta',
    index,
    id,
    name,
    argumentsDelta,
  })
  for await (const chunk of chunks) {
    if (chunk.type === 'tool-call-delta' && (chunk.name === CALL_TOOL || held.has(chunk.index))) {
      const start = held.get(chunk.index)?.arguments ?? ''
      held.set(chunk.index, {
        type: 'tool-call',
        id: chunk.id,
        name: CALL_TOOL,
        arguments: start + chunk.argumentsDelta,
      })
      // An empty piece shows that the stream is alive.
      yield { type: 'tool-call-delta', index: chunk.index, id: chunk.id, argumentsDelta: '' }
    } else if (chunk.type === 'block-end' && chunk.block.type === 'tool-call' && chunk.block.name === CALL_TOOL) {
      const block = unwrap(chunk.block)
      held.delete(chunk.index)
      yield asDelta(chunk.index, block)
      yield { ...chunk, block }
    } else {
      // An adapter need not end its blocks.
      if (chunk.type === 'finish') for (const [index, call] of held) yield asDelta(index, unwrap(call))
      yield chunk
    }
  }
}

function unwrap(call: ToolCallBlock): ToolCallBlock {
  const given = parseCallArguments(call.arguments)
  if (!isRecord(given) || typeof given.name !== 'string' || !given.name) return call
  // Some models write the inner arguments as JSON text.
  const args = typeof given.arguments === 'string' ? given.arguments : JSON.stringify(given.arguments ?? {})
  return { ...call, name: given.name, arguments: args }
}
