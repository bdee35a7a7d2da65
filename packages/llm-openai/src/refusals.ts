// The workarounds that a model can turn out to need, each with the refusal that calls for it.

export type Workaround =
  | 'alternateRoles'
  | 'mistralIds'
  | 'noStreamOptions'
  | 'signatures'
  | 'noReasoningWithTools'
  | 'maxCompletionTokens'
  | 'noTemperature'
  | 'noSummary'
  | 'noReasoning'
  | 'responses'
  | 'chatOnly'

type Refusals = Partial<Record<Workaround, RegExp>>

const NO_TEMPERATURE =
  /(?:unsupported|invalid|not support|only).{0,60}temperature|temperature.{0,60}(?:not support|only)/i

export const CHAT_REFUSALS: Refusals = {
  alternateRoles: /roles must alternate|Unexpected role '\w+' after role/i,
  mistralIds: /with a length of 9/,
  noStreamOptions: /stream_options/,
  signatures: /missing a .?thought_signature/,
  noReasoningWithTools: /Function tools with reasoning_effort are not supported/,
  maxCompletionTokens: /Use 'max_completion_tokens' instead/,
  noTemperature: NO_TEMPERATURE,
}

export const RESPONSES_REFUSALS: Refusals = {
  noSummary: /verified to generate reasoning summaries|reasoning\.summary/,
  noReasoning: /Encrypted content is not supported/i,
  noTemperature: NO_TEMPERATURE,
}

/** These apply only where neither the provider nor the settings fix the protocol. */
export const WANTS_RESPONSES: Refusals = { responses: /\/v1\/responses/ }
export const LACKS_RESPONSES: Refusals = { chatOnly: /answered (?:404|405|501)/ }

/** Encrypted reasoning can be read only by the account that it was made for. */
export const REASONING_REFUSED: RegExp = /encrypted content .{0,100}could not be|Items are not persisted/i
