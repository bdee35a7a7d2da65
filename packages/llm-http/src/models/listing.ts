import { isRecord } from '@dsh-keel/dsh-common'
import type { Price } from '@dsh-keel/dsh-llm'
import type { CatalogModel } from '@dsh-keel/dsh-llm-catalog'

/** What a server's list says of one model. A fact that it does not give is absent, and never undefined. */
export type ListedModel = Partial<CatalogModel> & { id: string }

type Fields = Record<string, unknown>

/** Reads the answer to `GET /models`. It is undefined if the answer is no list of models. */
export function readListing(answer: unknown): ListedModel[] | undefined {
  // Together answers with the bare list, and Ollama with `data: null` while it has no models.
  const entries = isRecord(answer) && 'data' in answer ? (answer.data ?? []) : answer
  if (!Array.isArray(entries)) return undefined
  return entries.flatMap((entry) => (isRecord(entry) && typeof entry.id === 'string' ? toModel(entry.id, entry) : []))
}

function toModel(id: string, entry: Fields): ListedModel {
  const at = (path: string): unknown =>
    path.split('.').reduce((node: unknown, key) => (isRecord(node) ? node[key] : undefined), entry)
  const count = (...paths: string[]): number | undefined =>
    paths.map(at).find((value): value is number => typeof value === 'number' && value > 0)

  // In order: vLLM, OpenRouter and others, Groq, Mistral, Anthropic and llama.cpp. llama.cpp also lists
  // `n_ctx_train`, which is not the window that it was started with.
  const contextWindow = count(
    'max_model_len',
    'context_length',
    'context_window',
    'max_context_length',
    'max_input_tokens',
    'meta.n_ctx',
  )
  const maxOutputTokens = count('max_tokens', 'max_completion_tokens', 'top_provider.max_completion_tokens')
  const modalities = at('architecture.input_modalities')
  const takesImages = Array.isArray(modalities)
    ? modalities.includes('image')
    : (at('capabilities.image_input.supported') ?? at('capabilities.vision'))
  const price = isRecord(entry.pricing) ? priceOf(entry.pricing) : undefined
  return {
    // Gemini lists `models/ID`, and takes the id alone.
    id: id.replace(/^models\/(?=gem)/, ''),
    ...(contextWindow && { contextWindow }),
    ...(maxOutputTokens && { maxOutputTokens }),
    ...(typeof takesImages === 'boolean' && { inputModalities: takesImages ? ['text', 'image'] : ['text'] }),
    ...(at('capabilities.thinking.types.adaptive.supported') === true && { thinking: 'adaptive' }),
    ...(price && { price }),
  }
}

/** OpenRouter gives dollars for one token, as text, and -1 for a price that varies. */
function priceOf(pricing: Fields): Price | undefined {
  const [input, output, cacheRead, cacheWrite] = ['prompt', 'completion', 'input_cache_read', 'input_cache_write'].map(
    (key) => (typeof pricing[key] === 'string' ? Number((Number(pricing[key]) * 1e6).toPrecision(10)) : Number.NaN),
  ) as [number, number, number, number]
  if (!(input >= 0 && output >= 0)) return undefined
  return { input, output, ...(cacheRead > 0 && { cacheRead }), ...(cacheWrite > 0 && { cacheWrite }) }
}
