import type { Agent } from '@dsh-keel/dsh-agent'
import { clip } from '@dsh-keel/dsh-common'
import type { ToolSchema } from '@dsh-keel/dsh-llm'
import type {} from '@dsh-keel/dsh-session'
import { defineTool, type ToolDefinition } from '@dsh-keel/dsh-tools'
import { CALL_TOOL } from './indirect.ts'

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    /** All the on-demand tools that requests list from here on. */
    'tools/loaded': { names: string[] }
  }
}

export const SEARCH_TOOL = 'tool_search'

const DESCRIPTION = 'Load more tools. Give their names, or words for what you need to do.'
const QUERY = { type: 'string', description: 'Tool names or keywords, separated by spaces.' } as const
const MAX_MATCHES = 8
const MAX_NAMED_TOOLS = 40
const MAX_EXAMPLES_CHARS = 200
/** If all the waiting tools are as small as this, the first search loads them all and no second one is needed. */
const LOAD_ALL_TOKENS = 4000

export function loadedTools(agent: Agent | undefined): readonly string[] | undefined {
  return agent?.session?.latest('tools/loaded')?.data.names
}

/** The search tool as one agent's request lists it, with what there is to find. */
export function searchSchema(waiting: readonly ToolSchema[]): ToolSchema {
  const names = waiting.map(({ name }) => name).sort()
  return {
    name: SEARCH_TOOL,
    description: `${DESCRIPTION} Not loaded yet: ${names.length > MAX_NAMED_TOOLS ? summarise(names) : names.join(', ')}.`,
    parameters: { type: 'object', properties: { query: QUERY }, required: ['query'] },
  }
}

/** Folds the names that share a prefix such as `mcp__github__` into one entry with a count and some examples. */
function summarise(names: readonly string[]): string {
  const groups = new Map<string, string[]>()
  for (const name of names) {
    const prefix = /^.+?__.+?__/.exec(name)?.[0] ?? name
    if (!groups.has(prefix)) groups.set(prefix, [])
    groups.get(prefix)!.push(name.slice(prefix.length))
  }
  return [...groups]
    .map(([prefix, ends]) =>
      ends.length === 1 ? prefix + ends[0] : `${prefix}* (${ends.length}: ${clip(ends.join(' '), MAX_EXAMPLES_CHARS)})`,
    )
    .join(', ')
}

export function searchTool(
  onDemandOf: (agent: Agent | undefined) => ToolSchema[],
  tokensOf: (schemas: readonly ToolSchema[]) => number,
): ToolDefinition {
  return defineTool({
    name: SEARCH_TOOL,
    description: DESCRIPTION,
    parameters: { query: { ...QUERY, required: true } },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute({ query }, { agent }) {
      const candidates = onDemandOf(agent)
      const found = rank(candidates, query)
      if (found.length === 0)
        return `No tool matches. There are: ${summarise(candidates.map(({ name }) => name).sort())}.`

      if (agent && canStillLoad(agent)) {
        const chosen = tokensOf(candidates) <= LOAD_ALL_TOKENS ? candidates : found
        const names = [...new Set([...(loadedTools(agent) ?? []), ...chosen.map(({ name }) => name)])]
        agent.session.append('tools/loaded', { names })
      }
      const loaded = loadedTools(agent) ?? []
      const line = (schema: ToolSchema): string =>
        loaded.includes(schema.name)
          ? `${schema.name} is loaded: call it directly.`
          : `Call this through ${CALL_TOOL}: ${JSON.stringify(schema)}`
      return found.map(line).join('\n')
    },
    presentCall: ({ query }) => ({ card: 'generic', title: `Find tools: ${query}`, kind: 'search' }),
  })
}

/** The list of tools starts every request, so changing it breaks the provider's cache. It may change in one step only. */
function canStillLoad({ session }: Agent): boolean {
  const loadedAt = session.latest('tools/loaded')?.seq
  return loadedAt === undefined || loadedAt > (session.latest('request/header')?.seq ?? -1)
}

/** Words in lower case, without a plural's `s`. Names such as `getIssue` and `get_issue` give the same ones. */
function wordsOf(text: string): Set<string> {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  return new Set(words.map((word) => word.replace(/(?<=..)s$/, '')))
}

/** The tools that the query names, or else the best matches. A rare word counts for more, and so does a word in the name. */
function rank(tools: readonly ToolSchema[], query: string): ToolSchema[] {
  const terms = query.split(/[\s,]+/).filter(Boolean)
  const named = tools.filter(({ name }) => terms.includes(name))
  if (named.length > 0 && named.length >= terms.length) return named

  const entries = tools.map((tool) => ({
    tool,
    name: wordsOf(tool.name),
    text: wordsOf(`${tool.name} ${tool.description}`),
    score: 0,
  }))
  for (const word of wordsOf(query)) {
    const hits = entries.filter(({ text }) => text.has(word))
    for (const hit of hits) hit.score += Math.log(1 + entries.length / hits.length) * (hit.name.has(word) ? 3 : 1)
  }
  const best = entries.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)
  return [...new Set([...named, ...best.slice(0, MAX_MATCHES).map(({ tool }) => tool)])]
}
