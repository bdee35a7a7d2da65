import type { KnownModel } from '@dsh-keel/dsh-llm-http'

/** Tokens of input, for the families whose limit is published. */
const WINDOWS: readonly (readonly [RegExp, number])[] = [
  [/^gpt-4o/, 128_000],
  [/^gpt-4\.1/, 1_047_576],
  [/^o[34]/, 200_000],
  [/^gpt-5(?:\.[12])?(?:-(?:mini|nano))?(?:-\d{4}-\d\d-\d\d)?$/, 272_000],
]

export interface OpenAiTraits {
  /** Refuses `temperature` and `stop`. */
  reasons: boolean
  /** On chat completions it takes tools only with reasoning off. */
  toolsExcludeReasoning: boolean
}

/** What the id of one of OpenAI's own models implies. Undefined for any other model. */
export function traitsOf(id: string): OpenAiTraits | undefined {
  if (/^o\d/.test(id)) return { reasons: true, toolsExcludeReasoning: false }
  const match = /^gpt-(\d)(?:\.(\d+))?/.exec(id)
  if (!match) return undefined
  const version = Number(match[1]) * 100 + Number(match[2] ?? 0)
  return { reasons: version >= 500, toolsExcludeReasoning: version >= 504 }
}

export function knownModel(id: string): KnownModel {
  return {
    contextWindow: WINDOWS.find(([family]) => family.test(id))?.[1],
    inputModalities: /^(?:gpt-(?:4o|4\.1|[5-9])|o3(?!-mini)|o4)/.test(id) ? ['text', 'image'] : ['text'],
  }
}
