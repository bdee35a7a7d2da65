// What the stock search providers share.
import { isRecord } from '@dsh-keel/dsh-common'
import { get, parseUrl, type RequestScope } from '../http/client.ts'
import { WebError, type WebSearchSource } from '../types.ts'

export interface ApiRequest {
  service: string
  baseURL: string
  path: string
  query: Record<string, string>
  headers?: Record<string, string>
  /** What the user can do about a failure, by its HTTP status. */
  advice: Record<number, string>
}

/** The user chose the service's address, so its name may lead into the user's own network. */
const OWN_NETWORK = ['10.0.0.0/8', '100.64.0.0/10', '172.16.0.0/12', '192.168.0.0/16', '[fc00::]/7', '127.0.0.1']

/** Calls a service that the user set up, so nobody is asked. No redirect is followed, since a key must not go elsewhere. */
export async function callApi(scope: RequestScope, request: ApiRequest): Promise<Record<string, unknown>> {
  const { service, baseURL, path, query, headers, advice } = request
  const url = parseUrl(`${baseURL.replace(/\/$/, '')}${path}?${new URLSearchParams(query)}`)
  const port = url.port || (url.protocol === 'https:' ? 443 : 80)
  const { statusCode, bytes } = await get({ ...scope, limits: { ...scope.limits, maxRedirects: 0 } }, url, {
    headers: { accept: 'application/json', ...headers },
    allowHosts: [url.hostname, ...OWN_NETWORK].map((host) => `${host}:${port}`),
  })
  const failure = (problem: string): WebError =>
    new WebError(`${service} at ${url.host} ${problem}`, 'WEB_PROVIDER_ERROR')
  if (statusCode !== 200) throw failure(`answered HTTP ${statusCode}. ${advice[statusCode] ?? ''}`.trim())
  const answer: unknown = await new Response(bytes.toString()).json().catch(() => undefined)
  if (!isRecord(answer)) throw failure('did not answer with a JSON object. Check its address.')
  return answer
}

/** Reads a service's list of results, given its names for the two fields in which services differ. */
export function sourcesOf(results: unknown, keys: { snippet: string; publishedAt: string }): WebSearchSource[] {
  return (Array.isArray(results) ? results : []).filter(isRecord).flatMap((result) => {
    const [url, title, snippet, publishedAt] = ['url', 'title', keys.snippet, keys.publishedAt].map((key) =>
      typeof result[key] === 'string' ? result[key] : undefined,
    )
    return url ? { url, ...(title && { title }), ...(snippet && { snippet }), ...(publishedAt && { publishedAt }) } : []
  })
}
