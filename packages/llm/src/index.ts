export { assertNever, deepFreeze, errorChain, HarnessError, isHarnessError } from '@dsh-keel/dsh-common'
export * from './adapter.ts'
export * from './api-key.ts'
export * from './assembler.ts'
export * from './call.ts'
export type { LlmConfigurableProvider, LlmDiscoveredModel, LlmModelDiscoveryRequest } from './directory.ts'
export {
  CONTEXT_WINDOW_EXCEEDED_CODE,
  EMPTY_RESPONSE_CODE,
  failureOf,
  isContextWindowExceededError,
  isQuotaExceededError,
  LlmError,
  type LlmErrorOptions,
  QUOTA_EXCEEDED_CODE,
} from './failure.ts'
export * from './efforts.ts'
export * from './messages.ts'
export * from './prices.ts'
export * from './protocol.ts'
export type { Reply } from './reply.ts'
export * from './retry.ts'
export * from './runtime.ts'
export { LlmRuntime as default } from './runtime.ts'
export * from './tap.ts'
export { addUsage, estimateTokens, totalTokens } from './tokens.ts'
