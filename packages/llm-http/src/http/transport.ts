import type { Agent, ClientRequest, IncomingMessage, OutgoingHttpHeaders } from 'node:http'
import type { ConnectionOptions } from 'node:tls'
import { errorCode, errorMessage, onAbort, startIdleTimer, untilAborted } from '@dsh-keel/dsh-common'
import { LlmError } from '@dsh-keel/dsh-llm'
import { hostOf, proxyFor } from '@dsh-keel/dsh-common/proxy'

/** Long enough to outlast most tool calls, and shorter than the minute after which many gateways hang up. */
const POOL = { keepAlive: true, timeout: 50_000 }

/** How long a response may go on after its last event before we give up reusing its connection. */
const DRAIN_MS = 1000

/**
 * Node 24.24 resets a connection that has bytes waiting when a request gets it, and a quick handshake through a
 * tunnel looks like that. Nothing has been sent by then, so another is opened at once, up to this many times.
 */
const MAX_REOPENS = 4

export interface HttpRequest {
  url: URL
  headers: OutgoingHttpHeaders
  /** With a body the method is POST. The pieces are written in order, and are not copied. */
  body?: readonly Uint8Array[]
  idleTimeoutMs: number
  signal?: AbortSignal
}

export interface HttpResponse {
  status: number
  headers: IncomingMessage['headers']
  /** The body as it arrives. Whoever reads it must then call `close`. */
  text: AsyncIterable<string>
  /** `finished` says that the last event was read, so the connection may be kept. */
  close(finished: boolean): Promise<void>
}

/** HTTP with kept connections, proxies and an idle time-out. Node's HTTP modules load on the first request. */
export class Transport {
  readonly #agents = new Map<string, Promise<Agent>>()
  readonly #env: NodeJS.ProcessEnv

  /** `env` holds the proxy settings. */
  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env
  }

  /** @throws LlmError `TRANSPORT` or `TIMEOUT`, as does reading the body. An abort throws its reason. */
  async send(wanted: HttpRequest, reopens: number = MAX_REOPENS): Promise<HttpResponse> {
    const { url, headers, body, idleTimeoutMs, signal } = wanted
    const proxy = await proxyFor(url, this.#env)
    const peer = proxy ? `${url.host} (through the proxy ${proxy.host})` : url.host
    const length = body && { 'content-length': body.reduce((sum, piece) => sum + piece.length, 0) }
    const request = await this.#open(url, proxy, body ? 'POST' : 'GET', { ...headers, ...length })
    const responded = new Promise<IncomingMessage>((resolve, reject) => {
      request.on('response', resolve).on('error', reject)
    })

    const stop = new AbortController()
    const idle = startIdleTimer(idleTimeoutMs, () => {
      stop.abort(new LlmError(`${peer} sent nothing for ${idleTimeoutMs} ms (streamIdleTimeoutMs).`, 'TIMEOUT'))
    })
    onAbort(stop.signal, () => request.destroy())
    // Otherwise the proxy's refusal would pass for the provider's answer.
    request.on('proxyConnect', ({ statusCode: status }: { statusCode: number }) => {
      if (status === 200) return
      const message = `Cannot reach ${peer}: the proxy answered ${status}. Check HTTPS_PROXY and NO_PROXY.`
      stop.abort(new LlmError(message, status >= 500 ? 'TRANSPORT' : 'PROXY_REFUSED'))
    })
    const unlink = onAbort(signal, () => stop.abort(signal?.reason))
    const release = (): void => {
      idle.cancel()
      unlink()
    }
    const explain = (what: string, error: unknown): unknown =>
      stop.signal.aborted ? stop.signal.reason : networkError(`${what} ${peer}`, error)

    let response: IncomingMessage
    try {
      for (const piece of body ?? []) request.write(piece)
      request.end()
      // A request that still waits for a proxy's tunnel reports nothing when it is destroyed.
      response = await untilAborted(responded, stop.signal)
    } catch (error) {
      release()
      const wasNeverSent = !request.socket && !stop.signal.aborted && errorCode(error) === 'ECONNRESET'
      if (wasNeverSent && reopens > 0) return this.send(wanted, reopens - 1)
      throw explain('Cannot reach', error)
    }
    idle.touch()

    async function* read(): AsyncIterable<string> {
      try {
        for await (const text of response.setEncoding('utf8').iterator({ destroyOnReturn: false })) {
          idle.touch()
          yield text
        }
        stop.signal.throwIfAborted()
      } catch (error) {
        throw explain('Lost the connection to', error)
      }
    }
    const close = async (finished: boolean): Promise<void> => {
      release()
      if (response.destroyed) return
      if (!finished) return void request.destroy()
      const timer = setTimeout(() => request.destroy(), DRAIN_MS).unref()
      const closed = new Promise((resolve) => response.on('close', resolve).resume()).then(() => clearTimeout(timer))
      // If the end is already here, this takes a moment and frees the connection for the very next request.
      if (response.complete) await closed
    }
    return { status: response.statusCode ?? 0, headers: response.headers, text: read(), close }
  }

  async close(): Promise<void> {
    const agents = [...this.#agents.values()]
    this.#agents.clear()
    for (const agent of agents) (await agent).destroy()
  }

  async #open(url: URL, proxy: URL | undefined, method: string, headers: OutgoingHttpHeaders): Promise<ClientRequest> {
    // HTTPS is tunnelled. Plain HTTP is handed to the proxy, since many tunnel only to port 443.
    const tunnel = url.protocol === 'https:' ? proxy : undefined
    const first = proxy && !tunnel ? proxy : url
    const http = process.getBuiltinModule(first.protocol === 'https:' ? 'node:https' : 'node:http')

    const key = tunnel?.href ?? first.protocol
    if (!this.#agents.has(key))
      this.#agents.set(key, tunnel ? tunnelAgent(tunnel) : Promise.resolve(new http.Agent(POOL)))
    const agent = await this.#agents.get(key)

    if (tunnel) return http.request(url, { method, headers, agent, ...(await identityCheck(url)) })
    if (first === url) return http.request(url, { method, headers, agent })
    return http.request(first.origin, {
      method,
      agent,
      path: url.origin + url.pathname + url.search,
      auth: loginOf(url),
      headers: { ...headers, host: url.host, ...proxyAuthorization(first) },
    })
  }
}

function networkError(what: string, error: unknown): LlmError {
  const message = `${what}: ${errorMessage(error)}`
  const code = errorCode(error) ?? ''
  // Trying again would not change a certificate.
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    return new LlmError(`${message}. To trust a private authority, set NODE_EXTRA_CA_CERTS.`, 'UNTRUSTED_CERTIFICATE')
  }
  return new LlmError(code === 'ECONNREFUSED' ? `${message}. Is the server running?` : message, 'TRANSPORT')
}

async function tunnelAgent(proxy: URL): Promise<Agent> {
  const { HttpsProxyAgent } = await import('https-proxy-agent')
  return new HttpsProxyAgent(proxy, POOL)
}

/** The tunnel agent would check the certificate of a bare IP address against `localhost`. */
async function identityCheck(url: URL): Promise<Pick<ConnectionOptions, 'checkServerIdentity'>> {
  const { checkServerIdentity } = await import('node:tls')
  return { checkServerIdentity: (_host, certificate) => checkServerIdentity(hostOf(url), certificate) }
}

function loginOf({ username, password }: URL): string | undefined {
  return username || password ? decodeURIComponent(`${username}:${password}`) : undefined
}

function proxyAuthorization(proxy: URL): OutgoingHttpHeaders {
  const login = loginOf(proxy)
  return login ? { 'proxy-authorization': `Basic ${Buffer.from(login).toString('base64')}` } : {}
}
