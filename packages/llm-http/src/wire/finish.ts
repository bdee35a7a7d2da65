import { clip } from '@dsh-keel/dsh-common'
import { CONTEXT_WINDOW_EXCEEDED_CODE, LlmError } from '@dsh-keel/dsh-llm'

const words = (text: string): Set<string> => new Set(text.split(' '))

// The protocols share one table, since gateways pass on the word of the provider behind them.
const COMPLETE = words('stop tool_calls function_call end_turn tool_use stop_sequence eos eos_token completed')
const TRUNCATED = words('length max_tokens max_output_tokens')
const FILTERED = words('content_filter refusal sensitive safety')
const OVERFLOWED = words('model_context_window_exceeded model_length')
/** The same request may well succeed next time. */
const GIVEN_UP = words(
  'error abort aborted insufficient_system_resource network_error pause_turn schema_enforcement_failed malformed_function_call',
)

/**
 * Whether the output limit cut the reply, going by the provider's word for why the model stopped.
 * @throws LlmError for any word that does not mean a finished or a cut reply, also one that is new to us.
 */
export function isTruncated(reason: string): boolean {
  const word = reason.toLowerCase()
  if (COMPLETE.has(word) || TRUNCATED.has(word)) return TRUNCATED.has(word)
  if (FILTERED.has(word)) {
    throw new LlmError(`The model refused, or a content filter stopped the reply (${word}).`, 'CONTENT_FILTER')
  }
  if (OVERFLOWED.has(word)) throw new LlmError('The reply filled the context window.', CONTEXT_WINDOW_EXCEEDED_CODE)
  if (GIVEN_UP.has(word)) throw new LlmError(`The provider gave up the reply (${word}).`, 'SERVER')
  const message = `The reply ended for a reason that Keel does not know, ${JSON.stringify(clip(reason, 100))}, so it may be incomplete and is not used.`
  throw new LlmError(message, 'PROVIDER_ERROR')
}

/** The error for a stream that ends without the provider saying why. It is retried. */
export function unfinishedReply(): LlmError {
  return new LlmError('The reply broke off before the model had finished.', 'TRANSPORT')
}
