// Opens connections and sends requests to a destination that has been allowed, directly or through the user's proxy.
import { once } from 'node:events'
import { request, type ClientRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http'
import { connect, isIP, type LookupFunction, type Socket } from 'node:net'
import { unescape } from 'node:querystring'
import type { SecureContextOptions } from 'node:tls'
import { authorityOf, destinationOf, type Destination } from './hosts.ts'

/** Finds the addresses of a name. */
export type Resolver = (name: string) => Promise<string[]>

/** An allowed destination, and the way there. */
export interface Route extends Destination {
  /** The addresses that passed the check. The name is not resolved again, so it cannot change its answer. */
  readonly addresses: readonly string[]
  /** The user's own proxy, if the environment names one for this destination. */
  readonly proxy?: URL | undefined
}

export interface RequestOptions {
  readonly method?: string | undefined
  readonly headers?: OutgoingHttpHeaders | undefined
  readonly tls?: (SecureContextOptions & { rejectUnauthorized?: boolean }) | undefined
  readonly signal?: AbortSignal | undefined
}

const CONNECT_TIMEOUT_MS = 30_000
/** After this, Node drops an address for the next one. Its own 250 ms are too few for a far host or a busy machine. */
const ADDRESS_TIMEOUT_MS = 2000

/** A stream of bytes to the destination. */
export async function openTunnel(route: Route): Promise<Socket> {
  const { host, port, addresses, proxy } = route
  if (!proxy) {
    const entries = addresses.map((address) => ({ address, family: isIP(address) }))
    const lookup: LookupFunction = (_name, _options, done) => done(null, entries)
    // Node skips the lookup for a host that is an address, so it is given a name that stands for all of them.
    const name = isIP(host) ? 'destination' : host
    const inTurn = { autoSelectFamily: true, autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT_MS }
    return ready(connect({ host: name, port, lookup, ...inTurn, allowHalfOpen: true }), 'connect')
  }

  const socket = await connectToProxy(proxy)
  const path = authorityOf(route)
  const headers = { host: path, ...proxyLogin(proxy) }
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end()
  const [{ statusCode }, , head] = await once(asking, 'connect', {
    signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS),
  }).catch((error) => {
    asking.on('error', () => {}).destroy()
    throw error
  })
  if (statusCode === 200) return (socket.unshift(head), socket)
  socket.destroy()
  throw new Error(`your proxy ${proxy.host} answered ${statusCode}`)
}

/** Starts an HTTP or HTTPS request. The caller writes its body. */
export async function startRequest(route: Route, url: URL, options: RequestOptions): Promise<ClientRequest> {
  const { method, signal } = options
  // Plain HTTP is handed to the user's proxy as it is, since many tunnel only to port 443.
  const via = url.protocol === 'http:' ? route.proxy : undefined
  const plain = await (via ? connectToProxy(via) : openTunnel(route))
  const socket = url.protocol === 'https:' ? await secure(plain, route.host, options.tls) : plain
  const path = `${via ? url.origin : ''}${url.pathname}${url.search}`
  const headers = { ...options.headers, host: url.host, ...(via && proxyLogin(via)) }
  try {
    return request({ method, path, headers, signal, createConnection: () => socket })
  } catch (error) {
    socket.destroy()
    throw error
  }
}

/** The response to a request. A failure after that shows in the response's own stream. */
export function responseTo(sent: ClientRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => sent.on('response', resolve).on('error', reject))
}

export function basicLogin(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`
}

function proxyLogin({ username, password }: URL): OutgoingHttpHeaders {
  return username || password ? { 'proxy-authorization': basicLogin(unescape(username), unescape(password)) } : {}
}

async function connectToProxy(proxy: URL): Promise<Socket> {
  const to = destinationOf(proxy)
  if (!to) throw new Error(`the address of your proxy, ${proxy.host}, is not valid`)
  const socket = await ready(connect({ ...to, allowHalfOpen: true }), 'connect')
  return proxy.protocol === 'https:' ? secure(socket, to.host) : socket
}

async function secure(socket: Socket, host: string, options?: RequestOptions['tls']): Promise<Socket> {
  const tls = await import('node:tls')
  try {
    return await ready(
      tls.connect({ ...options, socket, host, ...(!isIP(host) && { servername: host }) }),
      'secureConnect',
    )
  } catch (error) {
    socket.destroy()
    throw error
  }
}

async function ready(socket: Socket, event: string): Promise<Socket> {
  const timer = setTimeout(() => socket.destroy(new Error('the connection timed out')), CONNECT_TIMEOUT_MS).unref()
  // An error that comes before the caller has its own listener must not end the process.
  socket.on('error', () => {})
  await once(socket, event).finally(() => clearTimeout(timer))
  return socket.setNoDelay()
}
