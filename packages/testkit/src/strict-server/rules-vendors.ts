// What single providers add to chat completions. The model's id says whose rules apply.
import { digest, fieldsOf, listOf, type Fields, type Reject, type WireRequest } from './request.ts'

const FOREIGN_SIGNATURE = 'skip_thought_signature_validator'

export type Vendor = 'gemini' | 'mistral' | 'kimi' | 'claude'

export function vendorOf({ model }: WireRequest): Vendor | undefined {
  if (/^(?:mis|magis|devs|codes|minis)tral/.test(String(model))) return 'mistral'
  return /gemini|kimi|claude/.exec(String(model).toLowerCase())?.[0] as Vendor | undefined
}

/** 5.4 for `gpt-5.4-mini`, and 0 for a model that is not OpenAI's. */
export function gptVersion({ model }: WireRequest): number {
  return Number(/^gpt-(\d+(?:\.\d)?)/.exec(String(model))?.[1] ?? 0)
}

/** The thought signature that the server gives to the first call of a Gemini reply. */
export function signCall(name: unknown): string {
  return `signature.${digest(String(name))}`
}

/** Rules 22 to 25. */
export function checkVendor(request: WireRequest, reject: Reject): void {
  const messages = listOf(request.messages)
  const calls = messages.flatMap((message) => listOf(message.tool_calls))
  const vendor = vendorOf(request)
  if (gptVersion(request) >= 5) checkOpenAiReasoning(request, reject)
  if (vendor === 'gemini') checkGemini(messages, reject)
  else if (calls.some((call) => 'extra_content' in call)) reject(23, 'extra_content: Extra inputs are not permitted')
  if (vendor === 'mistral') checkMistral(request, messages, calls, reject)
  if (vendor === 'kimi') checkKimi(calls, reject)
}

function checkOpenAiReasoning(request: WireRequest, reject: Reject): void {
  const version = gptVersion(request)
  // From 5.6 a model reasons unless it is told not to.
  const reasons = (request.reasoning_effort ?? (version >= 5.6 ? 'medium' : 'none')) !== 'none'
  if (version >= 5.4 && reasons && request.tools) {
    const fix = "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
    reject(
      22,
      `Function tools with reasoning_effort are not supported for ${request.model} in /v1/chat/completions. ${fix}`,
    )
  }
  if ('max_tokens' in request) reject(22, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
  if (reasons && (request.temperature ?? 1) !== 1) reject(22, "Unsupported value: 'temperature' supports only 1.")
}

/** Only the calls since the last user message are checked, and of each message's calls only the first. */
function checkGemini(messages: Fields[], reject: Reject): void {
  for (const message of messages.slice(messages.findLastIndex(({ role }) => role === 'user') + 1)) {
    const [call] = listOf(message.tool_calls)
    if (!call) continue
    const signature = fieldsOf(fieldsOf(call.extra_content).google).thought_signature
    if (!signature) reject(23, 'Function call is missing a thought_signature in functionCall parts.')
    else if (signature !== FOREIGN_SIGNATURE && signature !== signCall(fieldsOf(call.function).name)) {
      reject(23, 'Corrupted thought signature.')
    }
  }
}

function checkMistral(request: WireRequest, messages: Fields[], calls: Fields[], reject: Reject): void {
  for (const { id } of calls) {
    if (!/^[a-zA-Z0-9]{9}$/.test(String(id)))
      reject(24, `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`)
  }
  if ('stream_options' in request) reject(24, 'stream_options: Extra inputs are not permitted')
  for (const [index, message] of messages.entries()) {
    if ('reasoning_content' in message) reject(24, 'reasoning_content: Extra inputs are not permitted')
    if (message.role === 'user' && messages[index - 1]?.role === 'tool')
      reject(24, "Unexpected role 'user' after role 'tool'")
  }
}

/** Kimi itself takes any id, and then stops making proper calls. Here that is an error, so that a test sees it. */
function checkKimi(calls: Fields[], reject: Reject): void {
  for (const { id, function: called } of calls) {
    const [, name] = /^functions\.(.+):\d+$/.exec(String(id)) ?? []
    if (name !== fieldsOf(called).name) reject(25, `the call id ${id} is not of the form functions.NAME:N`)
  }
}
