import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { direct } from '@dsh-keel/dsh-common'
import { estimateTokens, type ToolSchema } from '@dsh-keel/dsh-llm'
import type {} from '@dsh-keel/dsh-system-prompt'
import { CALL_SCHEMA, translateCalls } from './indirect.ts'
import { loadedTools, SEARCH_TOOL, searchSchema, searchTool } from './search.ts'

export interface Config {
  /** More tools to load on demand. A name may end in `*`. */
  onDemand: string[]
  /** Tools to list in every request, however they are marked. */
  always: string[]
  /** How much room the tools marked `when-many` may take before they are loaded on demand. */
  maxTokens: number
}

export const name = 'tools-on-demand'
export const inject: string[] = ['llm', 'systemPrompt', 'tools']
export const Config: Schema<Partial<Config>, Config> = Schema.object({
  onDemand: Schema.array(Schema.string()),
  always: Schema.array(Schema.string()),
  maxTokens: Schema.natural().default(10_000),
})

const matches = (patterns: readonly string[], tool: string): boolean =>
  patterns.some((pattern) => (pattern.endsWith('*') ? tool.startsWith(pattern.slice(0, -1)) : tool === pattern))

/** Leaves the tools that are marked `onDemand` out of requests, and offers `tool_search` in their place. */
export function apply(ctx: Context, config: Config): void {
  const { tools } = ctx
  const registry = direct(tools)
  const sizes = new WeakMap<ToolSchema, number>()
  const tokensOf = (schemas: readonly ToolSchema[]): number =>
    schemas.reduce((sum, schema) => {
      if (!sizes.has(schema)) sizes.set(schema, estimateTokens(JSON.stringify(schema)))
      return sum + sizes.get(schema)!
    }, 0)

  const onDemandAmong = (schemas: readonly ToolSchema[], agent: Agent | undefined): ToolSchema[] => {
    const marked = (mark: true | 'when-many'): ToolSchema[] =>
      schemas.filter(({ name }) => {
        if (name === SEARCH_TOOL || matches(config.always, name)) return false
        return (matches(config.onDemand, name) || registry.get(name, agent)?.onDemand) === mark
      })
    const optional = marked('when-many')
    return [...marked(true), ...(tokensOf(optional) > config.maxTokens ? optional : [])]
  }

  const search = searchTool((agent) => onDemandAmong(tools.schemas(agent), agent), tokensOf)
  let isRegistered = false
  const select = (schemas: readonly ToolSchema[], agent: Agent | undefined): readonly ToolSchema[] => {
    const onDemand = onDemandAmong(schemas, agent)
    if (onDemand.length > 0 && !isRegistered && !tools.get(SEARCH_TOOL)) {
      // Until some tool needs them, neither the search nor the translation exists.
      isRegistered = true
      tools.register(search)
      ctx.llm.wrapAdapters(translateCalls())
    }
    // An agent that may not search, such as a subagent with a list of allowed tools, gets all its tools at once.
    if (registry.get(SEARCH_TOOL, agent) !== search) return schemas

    const loaded = loadedTools(agent)
    const waiting = new Set(onDemand.filter(({ name }) => !loaded?.includes(name)))
    const listed = schemas.filter((schema) => schema.name !== SEARCH_TOOL && !waiting.has(schema))
    return waiting.size === 0 ? listed : [...listed, searchSchema([...waiting]), ...(loaded ? [CALL_SCHEMA] : [])]
  }

  // From one step to the next the tools seldom change. An unchanged tool is the same object, and so is what is loaded.
  const lastChoices = new WeakMap<Agent, { inputs: readonly unknown[]; chosen: readonly ToolSchema[] }>()
  ctx.systemPrompt.selectTools((schemas, { agent }) => {
    if (!agent) return select(schemas, agent)
    const inputs = [loadedTools(agent), ...schemas]
    const last = lastChoices.get(agent)
    if (last?.inputs.length === inputs.length && last.inputs.every((input, at) => input === inputs[at]))
      return last.chosen
    const chosen = select(schemas, agent)
    lastChoices.set(agent, { inputs, chosen })
    return chosen
  })
}
