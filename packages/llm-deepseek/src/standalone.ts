// The adapter for a plugin that serves DeepSeek under a name of its own, with its own settings and key.
import { Context } from '@deepseek-ai/cordis'
import {
  LlmAdapter,
  type GenerateOptions,
  type LlmModelInfo,
  type LlmProviderInfo,
  type LlmResolvedModelInfo,
  type RetryPolicy,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import { DeepSeekHttpAdapter, SERVICE } from './adapter.ts'
import { Config } from './config.ts'

export type AdapterOptions = Config & { apiKeyEnv: string; baseURL: string }

export interface AdapterSources {
  /** It is asked for each request, so a change of settings holds at once. */
  options(): AdapterOptions
  resolveApiKey(options: AdapterOptions): Promise<string>
}

interface Environment {
  get(name: string): { value: string; source?: string } | undefined
}

/** Checks the row's config, and fills in the address and the name of the key. */
export function resolveAdapterOptions(config: Config = {}, environment?: Environment): AdapterOptions {
  const checked = Config(structuredClone(config))
  const variable = environment?.get(SERVICE.baseURLEnv!)
  // A repository's .env must not choose where the user's key is sent.
  const fromEnvironment = variable?.source === 'project-env' ? undefined : variable?.value
  const baseURL = checked.baseURL ?? (fromEnvironment || SERVICE.baseURL!)
  return { ...checked, baseURL, apiKeyEnv: checked.apiKeyEnv ?? SERVICE.apiKeyEnv! }
}

export class DeepSeekAdapter extends LlmAdapter {
  private readonly sources: AdapterSources
  private latest: { settings: string; adapter: DeepSeekHttpAdapter } | undefined

  constructor(sources: AdapterSources) {
    super()
    this.sources = sources
  }

  stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    return this.current().stream(options)
  }

  override providerInfo(provider: string): LlmProviderInfo {
    return { id: provider, name: SERVICE.name }
  }

  override providerRetryPolicy(): RetryPolicy {
    return this.current().providerRetryPolicy()
  }

  override listModels(provider: string): Promise<readonly LlmModelInfo[]> {
    return this.current().listModels(provider)
  }

  override resolveModel(provider: string, model: string, signal?: AbortSignal): Promise<LlmResolvedModelInfo> {
    return this.current().resolveModel(provider, model, signal)
  }

  /** Keel's adapter takes its key from `ctx.credentials`, so it gets a context in which that asks the plugin. */
  private current(): DeepSeekHttpAdapter {
    const options = this.sources.options()
    const settings = JSON.stringify(options)
    if (this.latest?.settings !== settings) {
      const ctx = new Context()
      const resolve = async (): Promise<object> => ({ value: await this.sources.resolveApiKey(options), source: 'env' })
      ctx.provide('credentials', { resolve } as never)
      this.latest = { settings, adapter: new DeepSeekHttpAdapter(ctx, options) }
    }
    return this.latest.adapter
  }
}
