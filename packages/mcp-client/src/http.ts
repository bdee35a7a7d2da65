import {
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type FetchLike,
  type Transport,
} from '@modelcontextprotocol/client'
import { Agent, fetch } from 'undici'
import type { Config } from './config.ts'
import { savedLogin } from './oauth.ts'

/** The transport to a remote server, and a function that ends its connections. */
export function httpTransport(config: Config, home: string): { transport: Transport; destroy(): Promise<void> } {
  // Node's own `fetch` gives up on a silent response after 300 seconds, whatever the call's time-out is.
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 })
  const hasOwnKey = Object.keys(config.headers).some((name) => name.toLowerCase() === 'authorization')
  const options = {
    requestInit: { headers: config.headers },
    fetch: ((url, init) => fetch(url, { ...(init as object), dispatcher }) as unknown) as FetchLike,
    authProvider: hasOwnKey ? undefined : savedLogin(config, home),
    onInsufficientScope: 'throw' as const,
  }
  const Kind = config.transport === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport
  return { transport: new Kind(new URL(config.url!), options), destroy: () => dispatcher.destroy() }
}
