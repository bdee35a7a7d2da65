import { checkChat } from './rules-chat.ts'
import { checkMessages } from './rules-messages.ts'
import { checkResponses } from './rules-responses.ts'
import { countTokens, fieldsOf, listOf, promptParts, type Protocol, type Reject, type WireRequest } from './request.ts'

const DEFAULT_CONTEXT_WINDOW = 1_048_576

export interface Violation {
  /** From 1 to 25, as the documentation numbers them. */
  rule: number
  message: string
}

export interface CheckOptions {
  /** In tokens of four characters. */
  contextWindow?: number
  /** With lower-case names. Only `anthropic-beta` matters. */
  headers?: Record<string, unknown>
}

/** Every rule that a request body breaks. It needs no server. */
export function checkRequest(protocol: Protocol, request: WireRequest, options: CheckOptions = {}): Violation[] {
  const violations: Violation[] = []
  const reject: Reject = (rule, message) => void violations.push({ rule, message })

  if (!isWellFormed(request)) reject(1, 'a string holds a lone surrogate')
  checkTools(protocol, request, reject)
  if (listOf(protocol === 'responses' ? request.input : request.messages).length === 0)
    reject(4, 'messages must not be empty')
  if (protocol === 'anthropic') checkMessages(request, String(options.headers?.['anthropic-beta'] ?? ''), reject)
  else if (protocol === 'responses') checkResponses(request, reject)
  else checkChat(protocol, request, reject)
  const overflow = overflowOf(protocol, request, options.contextWindow)
  if (overflow) reject(4, overflow)
  return violations
}

/** The provider's message for a request that does not fit. */
export function overflowOf(
  protocol: Protocol,
  request: WireRequest,
  window: number = DEFAULT_CONTEXT_WINDOW,
): string | undefined {
  const prompt = countTokens(promptParts(request))
  if (protocol === 'anthropic') {
    return prompt > window ? `prompt is too long: ${prompt} tokens > ${window} maximum` : undefined
  }
  if (protocol === 'responses')
    return prompt > window ? 'Your input exceeds the context window of this model.' : undefined
  const output = Number(request.max_tokens ?? (protocol === 'openai' ? request.max_completion_tokens : 0) ?? 0)
  if (prompt + output <= window) return undefined
  const asked = `${prompt + output} tokens (${prompt} in the messages, ${output} in the completion)`
  return `This model's maximum context length is ${window} tokens. However, you requested ${asked}.`
}

function isWellFormed(value: unknown): boolean {
  if (typeof value === 'string') return value.isWellFormed()
  if (typeof value !== 'object' || value === null) return true
  return Object.entries(value).every(([key, item]) => key.isWellFormed() && isWellFormed(item))
}

function checkTools(protocol: Protocol, request: WireRequest, reject: Reject): void {
  const names = new Set<unknown>()
  for (const entry of listOf(request.tools)) {
    const tool = protocol === 'anthropic' || protocol === 'responses' ? entry : fieldsOf(entry.function)
    const { name } = tool
    if (typeof name !== 'string' || !/^[a-zA-Z0-9_-]{1,64}$/.test(name)) reject(2, `invalid tool name "${name}"`)
    if (names.has(name)) reject(2, `the tool name "${name}" repeats`)
    names.add(name)

    const schema = fieldsOf(protocol === 'anthropic' ? tool.input_schema : tool.parameters)
    if (schema.type !== 'object') reject(3, `the schema of "${name}" must have type "object"`)
    const combinator = ['oneOf', 'anyOf', 'allOf'].find((key) => key in schema)
    if (combinator) reject(3, `the schema of "${name}" has ${combinator} at its root`)
  }
}
