import { isRecord } from '@dsh-keel/dsh-common'
import type { ContentBlock, ImageBlock, Message, ReasoningBlock, TextBlock, ToolCallBlock } from '@dsh-keel/dsh-llm'
import type { ModelConfig } from '../config.ts'
import { parseJson, toJson } from './json.ts'
import { wireName, type CallIds } from './names.ts'

const IMAGE_TYPES = /^image\/(?:png|jpeg|gif|webp)$/

export type ImageSupport = Pick<ModelConfig, 'inputModalities' | 'imageMaxBytes'>

export interface ImagePart {
  type: 'image'
  mediaType: string
  /** Base64. */
  data: string
}

/** Text that is not blank, or an image that the model can see. */
export type Part = TextBlock | ImagePart

/** A call with its result. The id and name are portable, and `arguments` is the JSON text of an object. */
export interface Call {
  type: 'call'
  id: string
  name: string
  arguments: string
  /** Never empty. */
  result: Part[]
  isError: boolean
}

/** One block of what the model said. */
export type Speech = TextBlock | ReasoningBlock | Call

/** An assistant message and all that follows it up to the next, in a form that every provider accepts. */
export interface Exchange {
  /** Absent at the start of a history. */
  assistant?: { message: Message; blocks: Speech[] }
  calls: Call[]
  /** The user messages, which go after the results. None is empty, and there is one at least if there is no call. */
  inputs: Part[][]
}

const text = (value: string): TextBlock => ({ type: 'text', text: value })

/** Repairs whatever a plugin, another adapter or an imported log left in these messages. */
export function toExchange(messages: readonly Message[], ids: CallIds, images: ImageSupport): Exchange {
  const message = messages[0]?.role === 'assistant' ? messages[0] : undefined
  const unanswered: { id: string; call: Call }[] = []
  const blocks = (message?.content ?? []).map((block): Speech => {
    if (block.type === 'text' || block.type === 'reasoning') return block
    if (block.type !== 'tool-call') return text(describe(block))
    const call = toCall(block, ids)
    unanswered.push({ id: block.id, call })
    return call
  })
  const calls = unanswered.map(({ call }) => call)

  const inputs: Part[][] = []
  for (const { content } of messages.slice(message ? 1 : 0)) {
    const parts = content.flatMap((block) => {
      const index = block.type === 'tool-result' ? unanswered.findIndex(({ id }) => id === block.toolCallId) : -1
      if (block.type !== 'tool-result' || index < 0) return toParts(block, images)
      const { call } = unanswered.splice(index, 1)[0]!
      const result = block.content.flatMap((item) => toParts(item, images))
      call.result = result.length > 0 ? result : [text('(no output)')]
      call.isError = block.isError === true
      return []
    })
    if (parts.length > 0) inputs.push(parts)
  }
  if (calls.length + inputs.length === 0) inputs.push([text('(no message)')])
  return { assistant: message && { message, blocks }, calls, inputs }
}

function toCall(block: ToolCallBlock, ids: CallIds): Call {
  return {
    type: 'call',
    id: ids.claim(block.id, block.name),
    name: wireName(block.name),
    arguments: objectArguments(block.arguments),
    result: [text('Error: no result was recorded for this call, so its outcome is unknown.')],
    isError: true,
  }
}

/** The model's own spelling is kept where possible, since a provider's cache holds that. */
function objectArguments(json: string): string {
  const value = parseJson(json)
  if (!isRecord(value)) return '{}'
  return /\\ud[89a-f]/i.test(json) ? toJson(value) : json
}

function toParts(block: ContentBlock, images: ImageSupport): Part[] {
  switch (block.type) {
    case 'text':
    case 'reasoning':
      return block.text.trim() ? [text(block.text)] : []
    case 'image':
      return [toImage(block, images)]
    case 'tool-result':
      return [text('[The result of an earlier tool call]'), ...block.content.flatMap((item) => toParts(item, images))]
    default:
      return [text(describe(block))]
  }
}

function toImage({ attachment }: ImageBlock, { inputModalities, imageMaxBytes = Infinity }: ImageSupport): Part {
  const { mediaType = '', data, name } = attachment ?? {}
  const notShown = (reason: string): Part => text(`[Image${name ? ` ${name}` : ''} not shown: ${reason}]`)
  if (inputModalities?.includes('image') === false) return notShown('this model takes only text')
  if (typeof data !== 'string' || !data) return notShown('its data is not available')
  if (!IMAGE_TYPES.test(mediaType)) return notShown('it is not PNG, JPEG, GIF or WebP')
  if (Buffer.byteLength(data, 'base64') > imageMaxBytes) return notShown(`it is larger than ${imageMaxBytes} bytes`)
  return { type: 'image', mediaType, data }
}

/** Stands in for a block that has no place in its message. */
function describe(block: ContentBlock): string {
  return `[A block of type ${block.type} is not shown]`
}
