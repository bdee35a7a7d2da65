// https://api-dashboard.search.brave.com/api-reference/web/search/get
import { isRecord, placesOf } from '@dsh-keel/dsh-common'
import { resolveCredential } from '@dsh-keel/dsh-credentials'
import type { RequestScope } from '../http/client.ts'
import { WebError, type WebSearchRequest, type WebSearchResult } from '../types.ts'
import { callApi, sourcesOf } from './api.ts'

const KEY_NAME = 'BRAVE_API_KEY'
const MAX_COUNT = 20

export async function search(
  scope: RequestScope,
  baseURL: string,
  request: WebSearchRequest,
): Promise<WebSearchResult> {
  const key = await resolveCredential(KEY_NAME, placesOf(scope.ctx))
  if (!key) throw new WebError(`Brave Search needs a key. Set ${KEY_NAME}.`, 'WEB_PROVIDER_CONFIGURED_UNAVAILABLE')
  const count = String(Math.min(request.maxResults || MAX_COUNT, MAX_COUNT))
  const checkKey = `The user should check ${KEY_NAME}.`
  const { web } = await callApi(scope, {
    service: 'Brave Search',
    baseURL,
    path: '/res/v1/web/search',
    query: { q: request.query, count, text_decorations: 'false' },
    headers: { 'x-subscription-token': key.value },
    advice: {
      401: checkKey,
      403: checkKey,
      422: `A query may have 400 characters and 50 words. If this one fits, the user should check ${KEY_NAME}.`,
      429: "The plan's rate limit was reached. Send one query at a time.",
    },
  })
  const results = isRecord(web) ? web.results : []
  return { sources: sourcesOf(results, { snippet: 'description', publishedAt: 'page_age' }), truncated: false }
}
