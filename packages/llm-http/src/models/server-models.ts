import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isRecord, writeFileAtomic } from '@dsh-keel/dsh-common'
import { LlmError } from '@dsh-keel/dsh-llm'
import type { ProviderClient } from '../http/client.ts'
import { readListing, type ListedModel } from './listing.ts'

/** What a server has said about its models: in this run, or in an answer that `refresh` saved. */
export class ServerModels {
  readonly #client: ProviderClient
  #live: ListedModel[] | undefined
  #saved: ListedModel[] | undefined
  #hasNoList = false

  constructor(client: ProviderClient) {
    this.#client = client
  }

  /** The latest answer. This contacts no server. */
  get known(): readonly ListedModel[] {
    return this.#live ?? (this.#saved ??= this.#readSaved())
  }

  /** The server's list, which is asked for until it names a model. It is undefined if the server has none. */
  async ask(signal?: AbortSignal): Promise<ListedModel[] | undefined> {
    if (this.#live || this.#hasNoList) return this.#live
    const route = this.#client.service.modelsRoute ?? 'models'
    const answer = await this.#client.lookUp(route, signal).catch((error: unknown) => {
      if (error instanceof LlmError && (error.failure.status === 404 || error.failure.status === 405)) return undefined
      throw error
    })
    const models = readListing(answer)
    this.#hasNoList = !models
    if (models?.length) this.#live = models
    return models
  }

  /** Asks again, and saves the answer for later runs. */
  async refresh(signal?: AbortSignal): Promise<void> {
    this.#live = undefined
    this.#hasNoList = false
    const models = await this.ask(signal)
    if (!models) throw new LlmError(`${this.#client.service.name} has no list of models to ask for.`, 'NO_MODEL')
    await writeFileAtomic(this.#file, JSON.stringify({ server: this.#client.address, models }))
  }

  get #file(): string {
    const { places, service } = this.#client
    return join(places.home, 'cache', 'models', `${encodeURIComponent(service.id ?? service.name)}.json`)
  }

  #readSaved(): ListedModel[] {
    try {
      const { server, models } = JSON.parse(readFileSync(this.#file, 'utf8'))
      // The answer of one server says nothing of another that the provider was pointed at since.
      return server === this.#client.address ? models.filter(isRecord) : []
    } catch {
      // The file is only a cache. If it is missing or damaged, the catalogue serves.
      return []
    }
  }
}
