import { existsSync, readFileSync } from 'node:fs'
import type { Price } from '@dsh-keel/dsh-llm'

/**
 * How a request turns reasoning on and off. `adaptive` and `budget` are the two forms of Anthropic's Messages API.
 * The others are forms of chat completions, named for the provider that began each. `openai` is the usual one.
 */
export type ThinkingStyle = 'adaptive' | 'budget' | 'openai' | 'openrouter' | 'deepseek' | 'zai' | 'qwen' | 'together'

export interface CatalogModel {
  id: string
  name: string
  /** Other ids under which the provider serves it. */
  aliases?: string[]
  contextWindow: number
  maxOutputTokens: number
  inputModalities: ('text' | 'image')[]
  price?: Price
  /** From the least to the most. A model that does not reason has none. */
  efforts: string[]
  thinking?: ThinkingStyle
  /** Reasoning can only be turned on or off, so no effort may be named. */
  refusesEffort?: boolean
  refusesTemperature?: boolean
  /** The signature of its thinking covers the whole conversation before it. */
  bindsThinking?: boolean
  /** Every assistant message must carry `reasoning_content`, even if it is empty. */
  needsReasoningContent?: boolean
}

/** The files never change, so every host in the process can share what has been read. */
const loaded = new Map<string, readonly CatalogModel[]>()

/** A provider's models, or none if the catalogue does not have it. Its file is read on first use. */
export function catalogModels(provider: string): readonly CatalogModel[] {
  let models = loaded.get(provider)
  if (!models) {
    const file = new URL(`../assets/${encodeURIComponent(provider)}.json`, import.meta.url)
    models = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as CatalogModel[]) : []
    loaded.set(provider, models)
  }
  return models
}

/** One model. A dated snapshot that has no entry, such as `gpt-5.2-2025-12-11`, gets that of its undated name. */
export function catalogModel(provider: string, id: string): CatalogModel | undefined {
  const find = (name: string): CatalogModel | undefined =>
    catalogModels(provider).find((model) => model.id === name || model.aliases?.includes(name))
  return find(id) ?? find(id.replace(/[-@]\d{4}-?\d\d-?\d\d$/, ''))
}
