// Turns the entries of pi-ai's provider data into ours.
import type { Price } from '@dsh-keel/dsh-llm'
import type { CatalogModel, ThinkingStyle } from '../src/index.ts'

/** The file of pi-ai's data that describes each of our providers. */
export const SOURCES: Readonly<Record<string, string>> = {
  anthropic: 'anthropic',
  azure: 'azure',
  bedrock: 'amazon-bedrock',
  'deepseek-official': 'deepseek',
  gemini: 'google',
  groq: 'groq',
  kimi: 'moonshotai',
  minimax: 'minimax',
  mistral: 'mistral',
  openai: 'openai',
  openrouter: 'openrouter',
  qwen: 'qwen-token-plan',
  together: 'together',
  vertex: 'google-vertex',
  xai: 'xai',
  zai: 'zai',
}

/**
 * The source describes Qwen as a subscription, with no prices. Vercel's gateway charges Alibaba's international list
 * prices for Alibaba's own models, so they are taken from its file.
 */
const PRICE_SOURCES: Readonly<Record<string, { file: string; prefix: string }>> = {
  qwen: { file: 'vercel-ai-gateway', prefix: 'alibaba/' },
}

/** DeepSeek still serves these earlier names, which the source does not list. */
const ALIASES: Readonly<Record<string, string[]>> = {
  'deepseek-official/deepseek-flash': ['deepseek-v4-flash', 'deepseek-v4-flash-vision-exp'],
}

const STYLES = new Set<unknown>(['deepseek', 'zai', 'qwen', 'together'])

type Rates = Required<Omit<Price, 'tiers'>>

interface SourceModel {
  type: string
  id: string
  name: string
  api: string
  reasoning: boolean
  input: string[]
  contextWindow: number
  maxTokens: number
  cost: Rates & { tiers?: (Rates & { inputTokensAbove: number })[] }
  /** An effort that maps to null is refused. */
  thinkingLevelMap?: Record<string, string | null>
  compat?: Record<string, unknown>
}

/** A source file: models by API, then by key. */
export type SourceFile = Record<string, Record<string, SourceModel>>

/** @throws if the source has changed its format, so that a release never ships an empty or garbled catalogue. */
export function convert(provider: string, read: (file: string) => SourceFile): CatalogModel[] {
  const entriesOf = (file: string): SourceModel[] => Object.values(read(file)).flatMap((byKey) => Object.values(byKey))
  const prices = PRICE_SOURCES[provider]
  const costs = new Map(prices && entriesOf(prices.file).map(({ id, cost }) => [id, cost]))
  const models = entriesOf(SOURCES[provider]!)
    .filter(({ type }) => type === 'chat')
    .map((model) => toModel(provider, { ...model, cost: costs.get(`${prices?.prefix}${model.id}`) ?? model.cost }))
  if (models.length === 0) throw new Error(`The source has no chat models for ${provider}.`)
  return models.sort((a, b) => (a.id < b.id ? -1 : 1))
}

function toModel(provider: string, model: SourceModel): CatalogModel {
  const { id, name, contextWindow, maxTokens, compat = {} } = model
  if (!id || !(contextWindow > 0 && maxTokens > 0) || typeof model.cost?.input !== 'number') {
    throw new Error(`The source's entry for ${provider}/${id} lacks a window, an output limit or a cost.`)
  }
  const isResponses = model.api.endsWith('responses') && provider !== 'xai'
  return {
    id,
    name,
    aliases: ALIASES[`${provider}/${id}`],
    contextWindow,
    maxOutputTokens: maxTokens,
    inputModalities: model.input.includes('image') ? ['text', 'image'] : ['text'],
    price: priceOf(model),
    efforts: effortsOf(model),
    thinking: model.reasoning ? styleOf(provider, model) : undefined,
    refusesEffort: (model.reasoning && compat.supportsReasoningEffort === false) || undefined,
    refusesTemperature: compat.supportsTemperature === false || (isResponses && model.reasoning) || undefined,
    bindsThinking: (provider === 'anthropic' && compat.supportsMidConvoEffort === true) || undefined,
    needsReasoningContent: compat.requiresReasoningContentOnAssistantMessages === true || undefined,
  }
}

/** The source writes 0 or less where it has no price, as for a subscription. Only a model named free is taken to be. */
function priceOf({ id, cost }: SourceModel): Price | undefined {
  if (!(cost.input > 0 || cost.output > 0 || id.endsWith(':free'))) return undefined
  const rates = ({ input, output, cacheRead, cacheWrite }: Rates): Price => ({
    input,
    output,
    cacheRead: cacheRead || undefined,
    cacheWrite: cacheWrite || undefined,
  })
  const tiers = cost.tiers?.map((tier) => ({ aboveTokens: tier.inputTokensAbove, ...rates(tier) }))
  return { ...rates(cost), tiers: tiers?.sort((a, b) => a.aboveTokens - b.aboveTokens) }
}

/** The usual efforts count unless the source rules them out, and the rarer ones only if it names them. */
function effortsOf({ reasoning, thinkingLevelMap: map = {} }: SourceModel): string[] {
  if (!reasoning) return []
  const usual = ['off', 'low', 'medium', 'high']
  return ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'].filter((effort) =>
    usual.includes(effort) ? map[effort] !== null : Boolean(map[effort]),
  )
}

function styleOf(provider: string, { id, api, compat = {}, thinkingLevelMap }: SourceModel): ThinkingStyle | undefined {
  if (provider === 'openrouter') return undefined
  if (api === 'anthropic-messages') return compat.forceAdaptiveThinking ? 'adaptive' : 'budget'
  // On Bedrock, the source marks the Claude models that think adaptively only by giving them the effort `max`.
  if (provider === 'bedrock' && id.includes('claude')) return thinkingLevelMap?.max ? 'adaptive' : 'budget'
  if (compat.thinkingConfig === 'budget' && provider === 'vertex') return 'budget'
  return STYLES.has(compat.thinkingFormat) ? (compat.thinkingFormat as ThinkingStyle) : undefined
}
