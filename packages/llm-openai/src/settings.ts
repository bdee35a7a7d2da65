// The fields of a request that say how to reason, in each provider's form.
import type { Model } from '@dsh-keel/dsh-llm-http'

/** For chat completions. With no effort, the model keeps its default. */
export function chatReasoning(provider: string, model: Model, effort: string | undefined): object {
  if (effort === undefined) return {}
  const on = effort !== 'off'
  const named = on && !model.refusesEffort ? { reasoning_effort: effort } : {}
  switch (provider === 'openrouter' ? provider : model.thinking) {
    case 'openrouter':
      return { reasoning: { effort: on ? effort : 'none' } }
    case 'deepseek':
    case 'zai':
      return { thinking: { type: on ? 'enabled' : 'disabled' }, ...named }
    case 'qwen':
      return { enable_thinking: on, ...named }
    case 'together':
      return { reasoning: { enabled: on }, ...named }
    default:
      return on || model.refusesEffort ? named : { reasoning_effort: 'none' }
  }
}

/**
 * For the Responses API. A model that the catalogue lacks is taken to reason, since its reasoning would otherwise be
 * lost between steps. `summarises` asks for a summary, which is all that a person can read of it.
 */
export function responsesReasoning(model: Model, effort: string | undefined, summarises: boolean): object {
  if (model.efforts?.length === 0) return {}
  const summary = summarises && effort !== 'off' && (effort || model.efforts) ? 'auto' : undefined
  return {
    include: ['reasoning.encrypted_content'],
    ...((effort || summary) && { reasoning: { effort: effort === 'off' ? 'none' : effort, summary } }),
  }
}
