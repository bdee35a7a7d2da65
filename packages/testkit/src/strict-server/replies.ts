import { signThinking, type Fields, type Protocol, type WireRequest } from './request.ts'
import { REDACTED_DATA } from './rules-messages.ts'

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
    id: id ?? `call_${context.number}_${index}`,
    name,
    json: typeof args === 'string' ? args : JSON.stringify(args),
  }))
  const outputTokens = Math.ceil(JSON.stringify(reply).length / 4)
  return (context.protocol === 'anthropic' ? messagesEvents : chatEvents)(reply, calls, outputTokens, context)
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
  const deltas = [
    { role: 'assistant', content: null, [field]: '' },
    ...halves(reply.reasoning).map((text) => ({ content: null, [field]: text })),
    ...halves(reply.text).map((content) => ({ content, [field]: null })),
    ...calls.flatMap(({ id, name, json }, index) => [
      { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] },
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
