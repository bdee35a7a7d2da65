import { clip, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type { LlmFailure } from './protocol.ts'

export const CONTEXT_WINDOW_EXCEEDED_CODE = 'CONTEXT_WINDOW_EXCEEDED'
export const EMPTY_RESPONSE_CODE = 'EMPTY_RESPONSE'
export const QUOTA_EXCEEDED_CODE = 'QUOTA'

const MAX_MESSAGE_CHARS = 8000

export interface LlmErrorOptions extends ErrorOptions, Omit<LlmFailure, 'message' | 'code'> {}

/** Thrown by an adapter, it becomes the stream's error finish. */
export class LlmError extends HarnessError {
  readonly failure: LlmFailure

  constructor(message: string, code: string, options: LlmErrorOptions = {}) {
    super(message, code, options)
    this.failure = cleanFailure({ ...options, message, code })
  }
}

/** How providers word an overflow. */
const OVERFLOW = [
  /context_length_exceeded|maximum context length/i, // OpenAI, DeepSeek, Mistral, OpenRouter and vLLM
  /exceed_context_size_error|exceeds? (?:the )?(?:available )?context (?:window|size|limit)/i, // llama.cpp and OpenAI
  /prompt (?:is )?too long|prompt exceeds max length/i, // Anthropic, z.ai and Ollama
  /input token count.{0,40}exceeds the maximum/i, // Gemini
  /maximum prompt length is/i, // xAI
  /input is too long for requested model/i, // Bedrock
  /(?:longer|greater) than the (?:model'?s )?context length/i, // Together and LM Studio
  /exceeded model token limit/i, // Kimi
  /range of input length should be/i, // Qwen
  /context window exceed(?:s limit|ed)/i, // MiniMax and LiteLLM
  /reduce the length of the messages/i, // Groq
  /exceeds the maximum allowed input length/i, // Some providers behind OpenRouter
]
const OUT_OF_CREDIT =
  /insufficient[_ ](?:quota|balance|credits)|billing_(?:error|hard_limit)|credit balance is too low/i

/** Whether a provider's error code or message says that the request was too long. Few have a status for it. */
export function isContextWindowExceededError(detail: string): boolean {
  return OVERFLOW.some((wording) => wording.test(detail))
}

/** Whether it says that the account has run out, which some providers report as a rate limit. */
export function isQuotaExceededError(detail: string): boolean {
  return OUT_OF_CREDIT.test(detail)
}

/** The failure that a thrown value stands for. A plain error gets the code `UNKNOWN`. */
export function failureOf(error: unknown): LlmFailure {
  if (!(error instanceof HarnessError)) return cleanFailure({ message: errorMessage(error) })
  // Not `instanceof LlmError`: with npm aliases a process can hold two copies of this package.
  return cleanFailure('failure' in error ? (error.failure as LlmFailure) : error)
}

/** Keeps the known, well-typed fields, so that a failure can always be logged. */
export function cleanFailure(failure: Partial<LlmFailure> | undefined): LlmFailure {
  const { message, code, status, providerRetryAfterMs, requestId } = failure ?? {}
  return {
    message: clip(String(message ?? 'The model request failed.'), MAX_MESSAGE_CHARS),
    code: typeof code === 'string' && code ? code : 'UNKNOWN',
    ...(Number.isFinite(status) && { status }),
    ...(Number.isFinite(providerRetryAfterMs) && { providerRetryAfterMs }),
    ...(typeof requestId === 'string' && { requestId }),
  }
}
