import { isRecord } from '@dsh-keel/dsh-common'
import { LlmError } from '@dsh-keel/dsh-llm'
import type { ProviderClient } from '@dsh-keel/dsh-llm-http'

export interface ListedModel {
  id: string
  contextWindow: number | undefined
  takesImages: boolean
}

/** What a server says about its models. */
export class Catalog {
  readonly #client: ProviderClient
  #models: ListedModel[] | undefined
  #hasNoList = false

  constructor(client: ProviderClient) {
    this.#client = client
  }

  /** The models of `/models`, which is asked until it names one. Undefined if the server has no such route. */
  async list(signal?: AbortSignal): Promise<ListedModel[] | undefined> {
    if (this.#models || this.#hasNoList) return this.#models
    const answer = await this.#client.lookUp('models', signal).catch((error: unknown) => {
      if (error instanceof LlmError && (error.failure.status === 404 || error.failure.status === 405)) return undefined
      throw error
    })
    const models = entriesOf(answer, 'data')?.flatMap((entry) => (typeof entry.id === 'string' ? toModel(entry) : []))
    this.#hasNoList = !models
    if (models?.length) this.#models = models
    return models
  }

  /** A model's entry, if the list has been fetched. */
  find(id: string): ListedModel | undefined {
    return this.#models?.find((model) => model.id === id)
  }

  /** The window with which Ollama is running a model. It is unknown until the model is loaded. */
  async ollamaWindow(id: string, signal?: AbortSignal): Promise<number | undefined> {
    const running = entriesOf(await this.#client.lookUp('../api/ps', signal), 'models')
    return windowOf(running?.find(({ name }) => name === id || name === `${id}:latest`)?.context_length)
  }
}

function toModel(entry: Record<string, unknown>): ListedModel {
  const { id, max_model_len: vllm, context_length: openRouter, meta, architecture } = entry
  // llama.cpp also lists `n_ctx_train`, which is not the window that it was started with.
  const contextWindow = windowOf(vllm ?? openRouter ?? (isRecord(meta) ? meta.n_ctx : undefined))
  const modalities = isRecord(architecture) ? architecture.input_modalities : undefined
  return { id: String(id), contextWindow, takesImages: Array.isArray(modalities) && modalities.includes('image') }
}

function entriesOf(answer: unknown, key: string): Record<string, unknown>[] | undefined {
  if (!isRecord(answer) || !(key in answer)) return undefined
  const list = answer[key]
  return Array.isArray(list) ? list.filter(isRecord) : []
}

function windowOf(value: unknown): number | undefined {
  return typeof value === 'number' && value > 0 ? value : undefined
}
