import type { Message } from '@dsh-keel/dsh-llm'
import { toExchange, type Exchange, type Part, type Speech } from '../wire/exchange.ts'
import type { CallIds } from '../wire/names.ts'
import type { PiBlock, PiModel, ReplayState } from './types.ts'

const NO_USAGE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, totalTokens: 0 }

/** The messages as pi-ai takes them. */
export function historyOf(messages: readonly Message[], route: string, model: PiModel, ids: CallIds): object[] {
  const groups: Message[][] = []
  for (const message of messages) {
    if (message.role === 'assistant' || groups.length === 0) groups.push([])
    groups.at(-1)!.push(message)
  }
  return groups.flatMap((group) => {
    const { assistant, calls, inputs } = toExchange(group, ids, { inputModalities: modalitiesOf(model) })
    const results = calls.map(({ id, name, result, isError }) => ({
      role: 'toolResult',
      toolCallId: id,
      toolName: name,
      content: result.map(partOf),
      isError,
    }))
    const said = inputs.map((parts) => ({ role: 'user', content: parts.map(partOf) }))
    const reply = assistant ? [replyOf(assistant, route, model)] : []
    return [...reply, ...results, ...said].map((message) => ({ ...message, timestamp: 0 }))
  })
}

export function modalitiesOf({ input }: PiModel): ('text' | 'image')[] {
  return input.includes('image') ? ['text', 'image'] : ['text']
}

/** pi-ai sends reasoning back only to the model that it came from, which it tells by `provider` and `model`. */
function replyOf(
  { message: { source }, blocks }: NonNullable<Exchange['assistant']>,
  route: string,
  model: PiModel,
): object {
  const isOwn = source.kind === 'model' && source.provider === route && source.model === model.id
  const kept = isOwn ? (source.replayState as ReplayState | undefined)?.signatures : undefined
  const signatures = kept?.length === blocks.length ? kept : undefined
  return {
    role: 'assistant',
    content: blocks.map((block, index) => ({ ...signatures?.[index], ...blockOf(block) })),
    api: model.api,
    provider: signatures ? model.provider : 'another',
    model: model.id,
    usage: NO_USAGE,
    stopReason: blocks.some(({ type }) => type === 'call') ? 'toolUse' : 'stop',
  }
}

function blockOf(block: Speech): PiBlock {
  if (block.type === 'text') return { type: 'text', text: block.text }
  if (block.type === 'reasoning') return { type: 'thinking', thinking: block.text }
  return { type: 'toolCall', id: block.id, name: block.name, arguments: JSON.parse(block.arguments) }
}

function partOf(part: Part): object {
  return part.type === 'text' ? part : { type: 'image', data: part.data, mimeType: part.mediaType }
}
