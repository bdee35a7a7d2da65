import { clip, errorMessage } from '@dsh-keel/dsh-common'
import { ToolArgsError, type ToolExecution } from '@dsh-keel/dsh-tools'
import type { WebRuntime } from '../index.ts'
import type { WebSearchResult, WebSearchSource } from '../types.ts'

const MAX_QUERIES = 4
const MAX_SOURCES = 8
const MAX_FIELD_CHARS = 1000

/** Runs the queries of one `web_search` call, and takes sources from each in turn. It fails only if all of them do. */
export async function searchAll(
  web: WebRuntime,
  given: readonly string[],
  exec: ToolExecution,
): Promise<WebSearchResult> {
  const queries = [...new Set(given.map((query) => query.trim()))]
  if (queries.length === 0 || queries.length > MAX_QUERIES || queries.includes('')) {
    throw new ToolArgsError([`queries must be 1 to ${MAX_QUERIES} strings that are not empty`])
  }
  const outcomes = await Promise.allSettled(
    queries.map((query) => web.search({ query, maxResults: MAX_SOURCES }, exec.signal, exec)),
  )
  const results = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []))
  if (results.length === 0) throw (outcomes[0] as PromiseRejectedResult).reason

  const byUrl = new Map<string, WebSearchSource>()
  for (let rank = 0; rank < MAX_SOURCES; rank++) {
    for (const source of results.flatMap(({ sources }) => sources[rank] ?? [])) {
      if (!byUrl.has(source.url)) byUrl.set(source.url, tidy(source))
    }
  }
  const texts = outcomes.map((outcome, index) =>
    outcome.status === 'fulfilled'
      ? outcome.value.content
      : `The query ${JSON.stringify(queries[index])} failed: ${errorMessage(outcome.reason)}`,
  )
  const content = texts.filter(Boolean).join('\n\n')
  const truncated = byUrl.size > MAX_SOURCES || results.some((result) => result.truncated)
  return { ...(content && { content }), sources: [...byUrl.values()].slice(0, MAX_SOURCES), truncated }
}

/** Keeps each field on one line, so that a result cannot pass for several. */
function tidy({ url, title, snippet, publishedAt }: WebSearchSource): WebSearchSource {
  const line = (text: string): string => clip(String(text).replace(/\s+/g, ' ').trim(), MAX_FIELD_CHARS)
  return {
    url: url.replace(/\s/g, encodeURIComponent),
    ...(title && { title: line(title) }),
    ...(snippet && { snippet: line(snippet) }),
    ...(publishedAt && { publishedAt: line(publishedAt) }),
  }
}
