import { digest, listOf, signThinking, type Fields, type Protocol, type WireRequest } from './request.ts'
import { REDACTED_DATA } from './rules-messages.ts'
import { encryptReasoning } from './rules-responses.ts'
import { signCall, vendorOf } from './rules-vendors.ts'

/** What the model says. The server streams it in the request's protocol. */
export interface ModelReply {
  text?: string
  reasoning?: string
  /** Anthropic only: a redacted block follows the reasoning. */
  redacted?: boolean
  /** String arguments are sent as they are. */
  calls?: readonly { name: string; arguments?: object | string; id?: string }[]
  /** The protocol's own word, such as `length`. By default the reply ends normally. */
  finish?: string
}

export interface ReplyContext {
  protocol: Protocol
  request: WireRequest
  /** Makes call ids unique. */
  number: number
  promptTokens: number
  cachedTokens: number
}

/** A server-sent event's data. */
export type WireEvent = Fields | string

/** The events that stream a reply. */
export function replyEvents(reply: ModelReply, context: ReplyContext): WireEvent[] {
  const calls = (reply.calls ?? []).map(({ name, arguments: args = {}, id }, index) => ({
    id: id ?? callId(name, index, context),
    name,
    json: typeof args === 'string' ? args : JSON.stringify(args),
  }))
  const outputTokens = Math.ceil(JSON.stringify(reply).length / 4)
  const write = { deepseek: chatEvents, openai: chatEvents, responses: responsesEvents, anthropic: messagesEvents }
  return write[context.protocol](reply, calls, outputTokens, context)
}

/** An id in the style of the model's provider. */
function callId(name: string, index: number, { request, number }: ReplyContext): string {
  const vendor = vendorOf(request)
  if (vendor === 'mistral') return digest(`${number} ${index}`).slice(0, 9)
  if (vendor !== 'kimi') return `call_${number}_${index}`
  return `functions.${name}:${listOf(request.messages).flatMap((message) => listOf(message.tool_calls)).length + index}`
}

interface Call {
  id: string
  name: string
  json: string
}

/** Two pieces, so that clients must join deltas. */
function halves(text = ''): string[] {
  const chars = [...text]
  const middle = Math.ceil(chars.length / 2)
  return [chars.slice(0, middle).join(''), chars.slice(middle).join('')].filter(Boolean)
}

function chatEvents(reply: ModelReply, calls: Call[], outputTokens: number, context: ReplyContext): WireEvent[] {
  const { protocol, promptTokens, cachedTokens } = context
  const field = protocol === 'deepseek' ? 'reasoning_content' : 'reasoning'
  const signed = (name: string, index: number): Fields =>
    vendorOf(context.request) === 'gemini' && index === 0
      ? { extra_content: { google: { thought_signature: signCall(name) } } }
      : {}
  const deltas = [
    { role: 'assistant', content: null, [field]: '' },
    ...halves(reply.reasoning).map((text) =>
      vendorOf(context.request) === 'mistral'
        ? { content: [{ type: 'thinking', thinking: [{ type: 'text', text }] }] }
        : { content: null, [field]: text },
    ),
    ...halves(reply.text).map((content) => ({ content, [field]: null })),
    ...calls.flatMap(({ id, name, json }, index) => [
      { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' }, ...signed(name, index) }] },
      ...halves(json).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ]
  const usage = {
    prompt_tokens: promptTokens,
    completion_tokens: outputTokens,
    prompt_tokens_details: { cached_tokens: cachedTokens },
    ...(protocol === 'deepseek' && {
      prompt_cache_hit_tokens: cachedTokens,
      prompt_cache_miss_tokens: promptTokens - cachedTokens,
    }),
  }
  const finish = reply.finish ?? (calls.length > 0 ? 'tool_calls' : 'stop')
  return [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: finish }] },
    { choices: [], usage },
    '[DONE]',
  ]
}

function responsesEvents(reply: ModelReply, calls: Call[], outputTokens: number, context: ReplyContext): WireEvent[] {
  const { request, number, promptTokens, cachedTokens } = context
  const { reasoning, text, finish } = reply
  const reasoningId = `rs_${number}`
  const idOf = (name: string): string => (reasoning === undefined ? name : `${name}_after_${reasoningId}`)
  const items: [start: Fields, deltaType: string, text: string, end: Fields][] = []
  if (reasoning !== undefined) {
    const isAsked = Array.isArray(request.include) && request.include.includes('reasoning.encrypted_content')
    const encrypted = isAsked ? encryptReasoning(reasoningId, request.model) : null
    const end = { summary: reasoning ? [{ type: 'summary_text', text: reasoning }] : [], encrypted_content: encrypted }
    // The encrypted content of an item that has only begun is incomplete.
    const start = { type: 'reasoning', id: reasoningId, summary: [], encrypted_content: encrypted?.slice(0, 12) }
    items.push([start, 'reasoning_summary_text', reasoning, end])
  }
  if (text) {
    const phase = calls.length > 0 ? 'commentary' : 'final_answer'
    const start = { type: 'message', id: idOf(`msg_${number}`), role: 'assistant', phase, content: [] }
    items.push([start, 'output_text', text, { content: [{ type: 'output_text', text, annotations: [] }] }])
  }
  for (const [index, { id, name, json }] of calls.entries()) {
    const start = { type: 'function_call', id: idOf(`fc_${number}_${index}`), call_id: id, name, arguments: '' }
    items.push([start, 'function_call_arguments', json, { arguments: json }])
  }

  const status = finish ? 'incomplete' : 'completed'
  const usage = {
    input_tokens: promptTokens,
    input_tokens_details: { cached_tokens: cachedTokens },
    output_tokens: outputTokens,
  }
  const output = items.map(([start, , , end]) => ({ ...start, ...end }))
  return [
    { type: 'response.created', response: { status: 'in_progress', output: [], error: null } },
    ...items.flatMap(([item, deltaType, whole], index) => [
      { type: 'response.output_item.added', output_index: index, item },
      ...halves(whole).map((delta) => ({
        type: `response.${deltaType}.delta`,
        output_index: index,
        item_id: item.id,
        delta,
      })),
      { type: 'response.output_item.done', output_index: index, item: output[index] },
    ]),
    {
      type: `response.${status}`,
      response: { status, output, usage, incomplete_details: finish ? { reason: finish } : null },
    },
  ]
}

function messagesEvents(reply: ModelReply, calls: Call[], outputTokens: number, context: ReplyContext): WireEvent[] {
  const { request, promptTokens, cachedTokens } = context
  const deltas = (type: string, key: string, text?: string): Fields[] =>
    halves(text).map((piece) => ({ type, [key]: piece }))
  const blocks: [start: Fields, ...deltas: Fields[]][] = []
  if (reply.reasoning !== undefined) {
    const signature = { type: 'signature_delta', signature: signThinking(reply.reasoning, request) }
    blocks.push([
      { type: 'thinking', thinking: '' },
      ...deltas('thinking_delta', 'thinking', reply.reasoning),
      signature,
    ])
  }
  if (reply.redacted) blocks.push([{ type: 'redacted_thinking', data: REDACTED_DATA }])
  if (reply.text) blocks.push([{ type: 'text', text: '' }, ...deltas('text_delta', 'text', reply.text)])
  for (const { id, name, json } of calls) {
    blocks.push([{ type: 'tool_use', id, name, input: {} }, ...deltas('input_json_delta', 'partial_json', json)])
  }

  const usage = { input_tokens: promptTokens - cachedTokens, cache_read_input_tokens: cachedTokens, output_tokens: 1 }
  return [
    { type: 'message_start', message: { role: 'assistant', content: [], usage } },
    { type: 'ping' },
    ...blocks.flatMap(([block, ...pieces], index) => [
      { type: 'content_block_start', index, content_block: block },
      ...pieces.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: reply.finish ?? (calls.length > 0 ? 'tool_use' : 'end_turn') },
      usage: { input_tokens: null, output_tokens: outputTokens },
    },
    { type: 'message_stop' },
  ]
}
