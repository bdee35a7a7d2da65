// The routes that plugins add to the page's server. Nothing here listens: the page's server asks for a match.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import { Service, type Context } from '@deepseek-ai/cordis'
import { HarnessError } from '@dsh-keel/dsh-common'
import { ApiProxy } from './api-proxy.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    webServer: WebServer
    /** The other names by which the server can be reached. It has none, since it binds loopback only. */
    webRuntime: { readonly lanAddresses: string[]; readonly trustedHosts: string[] }
    connection: Connection
  }
}

export type RouteHandler = (request: IncomingMessage, response: ServerResponse) => unknown
export type UpgradeHandler = (request: IncomingMessage, socket: Duplex, head: Buffer) => unknown
/** Resolves to `{ ok: true, value }` or `{ ok: false, error }`. */
export type ChannelHandler = (endpoint: string, payload: unknown, signal: AbortSignal) => unknown
type Handler = RouteHandler | UpgradeHandler | ChannelHandler

export interface WebRoute {
  /** A prefix matches whole segments: `/notes` takes `/notes/1`, and not `/notes2`. It is the default. */
  kind?: 'exact' | 'prefix'
  path: string
  handler: RouteHandler
}

/** `ctx.webServer`. Each registration returns what undoes it, and also ends with the calling plugin. */
export class WebServer extends Service {
  readonly host: string = '127.0.0.1'
  /** It is 0 in a profile that has no page, where routes are accepted and never called. */
  port: number = 0
  private readonly handlers = new Map<string, Handler>()
  readonly taps: Set<(html: string) => string> = new Set()

  constructor(ctx: Context) {
    super(ctx, 'webServer')
    ctx.provide('webRuntime', { lanAddresses: [], trustedHosts: [] })
    void new Connection(ctx)
    void new ApiProxy(ctx)
  }

  register({ kind = 'prefix', path, handler }: WebRoute): () => void {
    if ((kind !== 'exact' && kind !== 'prefix') || !path?.startsWith('/'))
      throw new TypeError('A route needs the kind "exact" or "prefix", and a path that starts with "/".')
    return this.add(`${kind} route ${kind === 'prefix' ? path.replace(/\/$/, '') : path}`, handler)
  }

  registerUpgrade({ path, handler }: { path: string; handler: UpgradeHandler }): () => void {
    return this.add(`upgrade route ${path}`, handler)
  }

  /** Gets the requests that no route takes. */
  registerFallback(handler: RouteHandler): () => void {
    return this.add('fallback route', handler)
  }

  /** Changes the page's HTML. Anyone may load that, so it must hold no secret. */
  tapIndex(tap: (html: string) => string): () => void {
    const { taps } = this
    return this.ctx.effect(() => (taps.add(tap), () => void taps.delete(tap)), 'index tap')
  }

  /** The exact route, or else the one with the longest prefix, or else the fallback. */
  routeFor(path: string): RouteHandler | undefined {
    const keys = [...this.handlers.keys()].filter((key) => `prefix route ${path}/`.startsWith(`${key}/`))
    const [longest = 'fallback route'] = keys.sort((a, b) => b.length - a.length)
    return (this.handlers.get(`exact route ${path}`) ?? this.handlers.get(longest)) as RouteHandler | undefined
  }

  upgradeFor(path: string): UpgradeHandler | undefined {
    return this.handlers.get(`upgrade route ${path}`) as UpgradeHandler | undefined
  }

  registerChannel(name: string, handler: ChannelHandler): () => void {
    return this.add(`channel ${name}`, handler)
  }

  channelFor(name: string): ChannelHandler | undefined {
    return this.handlers.get(`channel ${name}`) as ChannelHandler | undefined
  }

  private add(key: string, handler: Handler): () => void {
    const { handlers } = this
    if (handlers.has(key)) throw new HarnessError(`The ${key} is already registered.`, 'DUPLICATE_ROUTE')
    return this.ctx.effect(() => (handlers.set(key, handler), () => void handlers.delete(key)), key)
  }
}

/** `ctx.connection`: channels that a browser half reaches with `connection.rpc.call`. They end with the calling plugin. */
export class Connection extends Service {
  constructor(ctx: Context) {
    super(ctx, 'connection')
  }

  get rpc(): { handle(channel: string, handler: ChannelHandler): () => void } {
    const { ctx } = this
    return { handle: (channel, handler) => ctx.get('webServer')!.registerChannel(channel, handler) }
  }
}

export default WebServer
