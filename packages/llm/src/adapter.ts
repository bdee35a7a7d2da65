import type { Price } from './prices.ts'
import type { GenerateOptions, LlmModelInfo, LlmProviderInfo, LlmResolvedModelInfo, StreamChunk } from './protocol.ts'
import type { RetryPolicy } from './retry.ts'

/** Speaks to one kind of model provider. Only `stream` is required. */
export abstract class LlmAdapter {
  /** Makes one attempt, honours `options.signal`, and ends with `usage` and then `finish`. */
  abstract stream(options: GenerateOptions): AsyncIterable<StreamChunk>

  providerInfo(provider: string): LlmProviderInfo {
    return { id: provider, name: provider }
  }

  /** Undefined selects the default policy. */
  providerRetryPolicy(_provider: string): RetryPolicy | undefined {
    return undefined
  }

  /** Advisory: a model that is not listed can still be asked for. */
  async listModels(_provider: string): Promise<readonly LlmModelInfo[]> {
    return []
  }

  async resolveModel(provider: string, model: string, _signal?: AbortSignal): Promise<LlmResolvedModelInfo> {
    return { provider, id: model, name: model }
  }

  /** What the model costs, if that is known. It must not contact the provider. */
  modelPrice?(provider: string, model: string): Price | undefined

  /** Asks the provider for its models, and keeps the answer for later runs. */
  refreshModels?(provider: string, signal?: AbortSignal): Promise<void>

  /**
   * Tries a key with a request that costs nothing. It resolves to false if the provider offers no such request.
   * @throws LlmError `AUTH` if the provider refuses the key.
   */
  checkApiKey?(provider: string, key: string, signal?: AbortSignal): Promise<boolean>
}

/** Headers that name the harness to a provider. They say nothing about the user or the machine. */
export function attributionHeaders(): Record<string, string> {
  return { 'user-agent': 'dsh-keel' }
}
