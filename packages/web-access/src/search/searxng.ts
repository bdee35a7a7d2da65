// https://docs.searxng.org/dev/search_api
import type { RequestScope } from '../http/client.ts'
import { WebError, type WebSearchRequest, type WebSearchResult } from '../types.ts'
import { callApi, sourcesOf } from './api.ts'

export async function search(
  scope: RequestScope,
  address: string,
  { query }: WebSearchRequest,
): Promise<WebSearchResult> {
  const { results, unresponsive_engines: failures } = await callApi(scope, {
    service: 'SearXNG',
    baseURL: address.replace(/\/search\/?$/, ''),
    path: '/search',
    query: { q: query, format: 'json' },
    advice: { 403: 'The user must add "json" to search.formats in its settings.yml.' },
  })
  const sources = sourcesOf(results, { snippet: 'content', publishedAt: 'publishedDate' })
  // SearXNG answers 200 when its engines fail, and that must not read as "nothing was found".
  if (sources.length === 0 && Array.isArray(failures) && failures.length > 0) {
    const reasons = failures.map((failure) => [failure].flat().join(': ')).join('; ')
    throw new WebError(`SearXNG found nothing, and some of its engines failed (${reasons}).`, 'WEB_PROVIDER_ERROR')
  }
  return { sources, truncated: false }
}
