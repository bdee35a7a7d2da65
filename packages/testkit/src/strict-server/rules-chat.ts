import { fieldsOf, listOf, type Fields, type Reject, type WireRequest } from './request.ts'
import { checkVendor } from './rules-vendors.ts'

/** Rules 5 to 12 and 22 to 25, of chat completions. */
export function checkChat(protocol: 'deepseek' | 'openai', request: WireRequest, reject: Reject): void {
  const messages = listOf(request.messages)
  checkPairing(messages, reject)
  if (request.stream_options != null && request.stream !== true) reject(7, 'stream_options needs stream')
  for (const message of messages) if (message.role === 'assistant') checkAssistant(message, reject)
  if (protocol === 'deepseek') checkDeepSeek(request, messages, reject)
  else checkOpenAi(request, messages, reject)
}

function checkPairing(messages: Fields[], reject: Reject): void {
  const answered = new Set<unknown>()
  let pending: unknown[] = []
  const settle = (): void => {
    if (pending.length > 0) reject(5, `no tool message directly follows the calls ${pending.join(', ')}`)
  }
  for (const { role, tool_calls: calls, tool_call_id: id } of messages) {
    if (role !== 'tool') {
      settle()
      pending = listOf(calls).map((call) => call.id)
      continue
    }
    if (!id) reject(6, 'a tool message lacks tool_call_id')
    else if (answered.has(id)) reject(6, `the tool_call_id ${id} repeats`)
    else if (!pending.includes(id)) reject(6, `the tool message ${id} answers no pending call`)
    answered.add(id)
    if (pending.includes(id)) pending.splice(pending.indexOf(id), 1)
  }
  settle()
}

function checkAssistant({ content, tool_calls: given }: Fields, reject: Reject): void {
  const calls = listOf(given)
  if (Array.isArray(given) && calls.length === 0) reject(7, 'tool_calls must not be empty')
  if (content == null && calls.length === 0) reject(8, 'an assistant message needs content or tool_calls')
  for (const call of calls) {
    if (!isJsonText(fieldsOf(call.function).arguments)) reject(9, `the arguments of ${call.id} are not JSON`)
  }
}

function isJsonText(text: unknown): boolean {
  try {
    return typeof text === 'string' && JSON.parse(text) !== undefined
  } catch {
    return false
  }
}

function checkDeepSeek(request: WireRequest, messages: Fields[], reject: Reject): void {
  if (fieldsOf(request.thinking).type !== 'disabled') {
    const lacking = messages.some((m) => m.role === 'assistant' && typeof m.reasoning_content !== 'string')
    if (request.tools != null && lacking) reject(10, 'reasoning_content must be passed back in thinking mode')
    const choice = request.tool_choice ?? 'auto'
    if (choice !== 'auto' && choice !== 'none') reject(10, 'thinking mode does not support this tool_choice')
  }
  if (messages.some(({ role }) => role === 'developer')) reject(11, 'unknown role "developer"')
  const maxTokens = request.max_tokens ?? 1
  if (!Number.isInteger(maxTokens) || Number(maxTokens) < 1 || Number(maxTokens) > 393_216) {
    reject(11, 'max_tokens must be from 1 to 393216')
  }
  if (request.reasoning_effort === 'off') reject(11, 'unknown reasoning_effort "off"')
  if (listOf(request.stop).length > 16) reject(11, 'stop takes at most 16 sequences')
  if (fieldsOf(request.response_format).type === 'json_schema') reject(11, 'response_format json_schema is unavailable')
}

function checkOpenAi(request: WireRequest, messages: Fields[], reject: Reject): void {
  for (const { id } of messages.flatMap((message) => listOf(message.tool_calls))) {
    if (String(id).length > 40) reject(12, `the call id ${id} has more than 40 characters`)
  }
  if (listOf(request.tools).length > 128) reject(12, 'tools takes at most 128 entries')
  checkVendor(request, reject)
}
