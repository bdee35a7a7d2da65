import { isRecord } from '@dsh-keel/dsh-common'
import { textOf, type Message } from '@dsh-keel/dsh-llm'
import type { Call, Exchange, ImageSupport, Part, Speech } from '../wire/exchange.ts'
import { PromptEncoder } from '../wire/prompt.ts'

type Item = Record<string, unknown>

/**
 * A reply's `replayState`: for each kind of block, in order, what its item held besides the block's own content.
 * That is the whole item for reasoning, `id` and `phase` for text, and `id` for a call.
 */
export interface ResponsesReplayState {
  items: Record<Speech['type'], Item[]>
}

export interface ResponsesDialect extends ImageSupport {
  imageDetail?: string
  /** Whether this model wrote the message, and so can read its encrypted reasoning. */
  isOwn(message: Message): boolean
}

/** An encoder of Responses API prompts for one model. */
export function responsesPrompt(dialect: ResponsesDialect): PromptEncoder {
  return new PromptEncoder({
    images: dialect,
    // Left unset, `strict` would make every optional argument a required one.
    tools: (tools) => tools.map((tool) => ({ type: 'function', ...tool, strict: false })),
    messages: (exchange) => [
      ...outputItems(exchange, dialect),
      ...exchange.calls.map((call) => resultItem(call, dialect)),
      ...exchange.inputs.map((parts) => ({ type: 'message', role: 'user', content: contentOf(parts, dialect) })),
    ],
  })
}

function outputItems({ assistant }: Exchange, dialect: ResponsesDialect): Item[] {
  if (!assistant) return []
  const kept = dialect.isOwn(assistant.message) ? keptItems(assistant.message) : undefined
  // Nothing is stored at the provider, so reasoning can go back only if it came with its content. The provider ties
  // the ids of the other items to that reasoning, and refuses them without it.
  const withReasoning = kept?.reasoning.every(carriesContent) ?? false
  const seen = { text: 0, reasoning: 0, call: 0 }
  const items = assistant.blocks.flatMap((block): Item[] => {
    const own = kept?.[block.type][seen[block.type]++]
    const id = withReasoning ? own?.id : undefined
    if (block.type === 'reasoning') return withReasoning && own ? [own] : []
    if (block.type === 'call') {
      return [{ type: 'function_call', id, call_id: block.id, name: block.name, arguments: block.arguments }]
    }
    const content = [{ type: 'output_text', text: block.text, annotations: [] }]
    return [{ type: 'message', id, role: 'assistant', status: 'completed', phase: own?.phase, content }]
  })
  // Reasoning must be followed by what it led to, which a reply that hit the output limit may lack.
  return items.slice(0, items.findLastIndex(({ type }) => type !== 'reasoning') + 1)
}

function keptItems({ source }: Message): ResponsesReplayState['items'] | undefined {
  const state = source.kind === 'model' ? source.replayState : undefined
  return isRecord(state) && isRecord(state.items) ? (state.items as ResponsesReplayState['items']) : undefined
}

function carriesContent({ encrypted_content: encrypted, content }: Item): boolean {
  return Boolean(encrypted) || (Array.isArray(content) && content.length > 0)
}

function resultItem({ id, result }: Call, dialect: ResponsesDialect): Item {
  const isText = result.every((part) => part.type === 'text')
  return {
    type: 'function_call_output',
    call_id: id,
    output: isText ? textOf(result, '\n') : contentOf(result, dialect),
  }
}

function contentOf(parts: Part[], { imageDetail: detail = 'auto' }: ResponsesDialect): Item[] {
  return parts.map((part) =>
    part.type === 'text'
      ? { type: 'input_text', text: part.text }
      : { type: 'input_image', image_url: `data:${part.mediaType};base64,${part.data}`, detail },
  )
}
