import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { Dispatcher, placesOf } from '@dsh-keel/dsh-common'
import { Providers } from './providers.ts'
import type {
  WebCaller,
  WebFetchProvider,
  WebFetchRequest,
  WebFetchResult,
  WebLimits,
  WebSearchProvider,
  WebSearchRequest,
  WebSearchResult,
} from './types.ts'

export * from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    web: WebRuntime
  }

  interface Events {
    /** A search provider came or went. */
    'web/providers-changed'(): void
  }
}

export interface WebConfig extends WebLimits {
  /** The id of the search provider to use. */
  searchProvider?: string
  /** The id of the provider that fetches pages. Keel's own is `http`. */
  fetchProvider?: string
  /** The address of your SearXNG server. */
  searxngURL?: string
  /** The address of Brave's search API. */
  braveURL: string
}

const HTTP_URL = /^https?:\/\/\S+$/

/** `ctx.web`: searches the web and fetches pages, through providers that plugins can add. */
export class WebRuntime extends Service {
  static Config: Schema<Partial<WebConfig>, WebConfig> = Schema.object({
    searchProvider: Schema.string(),
    fetchProvider: Schema.string(),
    searxngURL: Schema.string().pattern(HTTP_URL),
    braveURL: Schema.string().pattern(HTTP_URL).default('https://api.search.brave.com'),
    /** The most that is read of one page. */
    maxBytes: Schema.natural().min(1).default(5_000_000),
    /** How long one page may take. */
    timeoutMs: Schema.number().min(1).default(30_000),
    /** How many redirects are followed. */
    maxRedirects: Schema.natural().default(5),
  })

  /** The ids of the chosen providers. Plugins may assign them. */
  searchProviderId: string | undefined
  fetchProviderId: string | undefined
  private readonly events: Dispatcher
  private readonly searchers: Providers<WebSearchProvider>
  private readonly fetchers: Providers<WebFetchProvider>
  private readonly httpFetcher: WebFetchProvider

  constructor(ctx: Context, given: Partial<WebConfig> = {}) {
    super(ctx, 'web')
    this.events = new Dispatcher(ctx)
    const config = WebRuntime.Config(given)
    const { env } = placesOf(ctx)
    this.searchProviderId = config.searchProvider ?? env.DSH_WEB_SEARCH_PROVIDER
    this.fetchProviderId = config.fetchProvider ?? env.DSH_WEB_FETCH_PROVIDER

    const searxngURL = config.searxngURL ?? env.SEARXNG_URL?.trim() ?? ''
    this.searchers = new Providers<WebSearchProvider>('search', [
      {
        id: 'searxng',
        available: () => searxngURL !== '',
        search: async (request, signal, caller) =>
          (await import('./search/searxng.ts')).search({ ctx, limits: config, signal, caller }, searxngURL, request),
      },
      {
        id: 'brave',
        // The credentials file is read only for a search, so a key that is kept there needs the provider to be chosen.
        available: () => this.searchProviderId === 'brave' || Boolean(env.BRAVE_API_KEY?.trim()),
        search: async (request, signal, caller) =>
          (await import('./search/brave.ts')).search({ ctx, limits: config, signal, caller }, config.braveURL, request),
      },
    ])
    this.httpFetcher = {
      id: 'http',
      available: () => true,
      fetch: async ({ url }, signal, caller) =>
        (await import('./http/fetch.ts')).fetchPage({ ctx, limits: config, signal, caller }, url),
    }
    this.fetchers = new Providers('fetch', [this.httpFetcher])
  }

  registerSearchProvider(provider: WebSearchProvider): () => void {
    return this.ctx.effect(() => {
      const remove = this.searchers.add(provider)
      this.events.broadcast('web/providers-changed')
      return () => {
        remove()
        this.events.broadcast('web/providers-changed')
      }
    }, 'web search provider')
  }

  registerFetchProvider(provider: WebFetchProvider): () => void {
    return this.ctx.effect(() => this.fetchers.add(provider), 'web fetch provider')
  }

  /** Whether there is a provider to search with. */
  canSearch(): boolean {
    return this.searchers.hasAny(this.searchProviderId)
  }

  async search(request: WebSearchRequest, signal?: AbortSignal, caller?: WebCaller): Promise<WebSearchResult> {
    const result = await this.searchers.pick(this.searchProviderId).search(request, signal, caller)
    const sources = result.sources.slice(0, request.maxResults)
    return { ...result, sources, truncated: Boolean(result.truncated) || sources.length < result.sources.length }
  }

  async fetch(request: WebFetchRequest, signal?: AbortSignal, caller?: WebCaller): Promise<WebFetchResult> {
    const provider = this.fetchers.pick(this.fetchProviderId)
    if (provider !== this.httpFetcher && caller) {
      // A plugin's provider makes its own connections, so the address that the model gave is judged here.
      const { requireAllowed } = await import('./http/client.ts')
      await requireAllowed({ ctx: this.ctx, signal, caller }, request.url)
    }
    return provider.fetch(request, signal, caller)
  }
}

export default WebRuntime
