import { HarnessError } from '@dsh-keel/dsh-common'
import type { ToolExecution } from '@dsh-keel/dsh-tools'

/** A failure to search or fetch. Its code starts with `WEB_`. */
export class WebError extends HarnessError {
  override name = 'WebError'
}

export interface WebSearchRequest {
  query: string
  maxResults?: number
}

export interface WebSearchSource {
  url: string
  title?: string
  snippet?: string
  publishedAt?: string
}

export interface WebSearchResult {
  /** An answer in prose, from a provider that writes one. */
  content?: string
  sources: WebSearchSource[]
  truncated: boolean
}

export interface WebFetchRequest {
  url: string
}

export interface WebFetchResult {
  /** The address after redirects. */
  url: string
  statusCode: number
  body: { kind: 'html' | 'text'; content: string }
  truncated: boolean
}

/** The tool call on whose behalf a request is made. Its session's grants apply, and its user can be asked. */
export interface WebCaller extends Pick<ToolExecution, 'agent' | 'callId' | 'name'> {
  /** Sees a redirect to another host before it is followed, and resolves to the reason if it must not be. */
  refuseRedirect?(url: URL): Promise<string | undefined>
}

export interface WebProvider {
  readonly id: string
  /** Whether it is set up. This must be cheap, and must not use the network. */
  available(): boolean
}

export interface WebSearchProvider extends WebProvider {
  search(request: WebSearchRequest, signal?: AbortSignal, caller?: WebCaller): Promise<WebSearchResult>
}

export interface WebFetchProvider extends WebProvider {
  fetch(request: WebFetchRequest, signal?: AbortSignal, caller?: WebCaller): Promise<WebFetchResult>
}

export interface WebLimits {
  /** The size of a response, once decompressed. */
  maxBytes: number
  /** The time for a request with its redirects. The wait for a person's answer is not counted. */
  timeoutMs: number
  maxRedirects: number
}
