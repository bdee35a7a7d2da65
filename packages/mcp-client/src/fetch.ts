import { proxyFor } from '@dsh-keel/dsh-common/proxy'
import type { FetchLike } from '@modelcontextprotocol/client'
import { Agent, fetch, Pool, ProxyAgent, type Dispatcher } from 'undici'

/** Node's own `fetch` gives up on a silent response after 300 seconds, whatever the call's time-out is. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 }
/** A proxy agent does not pass its own time-outs on to its connections for plain HTTP. */
const factory = (origin: string | URL, options: object): Pool => new Pool(origin, { ...options, ...NO_TIMEOUTS })

/** A `fetch` that goes through the proxies that `env` names, and a function that ends its connections. */
export function openFetch(env: NodeJS.ProcessEnv): { fetch: FetchLike; destroy(): Promise<void> } {
  const direct = new Agent(NO_TIMEOUTS)
  const proxies = new Map<string, Dispatcher>()
  const dispatcherFor = async (url: URL): Promise<Dispatcher> => {
    const uri = (await proxyFor(url, env))?.href
    // A destroyed agent refuses the request, where a new one would be left open.
    if (!uri || direct.destroyed) return direct
    // Plain HTTP is handed to the proxy, since many tunnel only to port 443.
    if (!proxies.has(uri)) proxies.set(uri, new ProxyAgent({ uri, proxyTunnel: false, factory }))
    return proxies.get(uri)!
  }
  return {
    fetch: async (url, init) =>
      (await fetch(url, { ...(init as object), dispatcher: await dispatcherFor(new URL(url)) })) as unknown as Response,
    destroy: async () => void (await Promise.all([direct, ...proxies.values()].map((agent) => agent.destroy()))),
  }
}
