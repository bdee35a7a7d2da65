import { once } from 'node:events'
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { errorMessage } from '@dsh-keel/dsh-common'
import { replyEvents, type ModelReply, type WireEvent } from './replies.ts'
import { countTokens, fieldsOf, promptParts, type Protocol, type WireRequest } from './request.ts'
import { checkRequest, overflowOf, type Violation } from './rules.ts'
import { vendorOf } from './rules-vendors.ts'

const ROUTES = new Map<string | undefined, Protocol>([
  ['/chat/completions', 'deepseek'],
  ['/v1/chat/completions', 'openai'],
  ['/v1/responses', 'responses'],
  // Azure's path.
  ['/openai/v1/responses', 'responses'],
  ['/v1/messages', 'anthropic'],
])

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}

export interface ErrorReply {
  status: number
  message?: string
  headers?: Record<string, string>
}

export type ServerReply =
  /** With `cut`, the connection drops halfway through the reply. */
  | (ModelReply & { cut?: boolean })
  | ErrorReply
  /** These events, as they are. */
  | { events: readonly WireEvent[] }
  /** The test writes the response itself. */
  | { raw: (response: ServerResponse) => unknown }

export interface RecordedRequest {
  /** From 1. */
  readonly number: number
  readonly protocol: Protocol
  readonly headers: IncomingHttpHeaders
  readonly body: WireRequest
  readonly violations: readonly Violation[]
  /** It was too large for the window, which is one of its violations. */
  readonly overflowed: boolean
}

type Responder<T> = (request: RecordedRequest) => T | Promise<T>

export interface StrictServerOptions {
  /** The replies to valid requests in order, or a function that makes each. By default every reply is "ok". */
  script?: readonly ServerReply[] | Responder<ServerReply>
  /** Asked first. A reply from it, such as `{ status: 429 }` or `{ cut: true }`, does not use up the script. */
  fault?: Responder<ServerReply | undefined>
  /** In tokens of four characters. */
  contextWindow?: number
  /** Any other key gets 401. By default none is needed. */
  apiKey?: string
  /** The entries of `/v1/models`. */
  models?: readonly object[]
}

export interface StrictServer {
  /** The base URL for every adapter. The route that a request takes selects its protocol. */
  readonly url: string
  readonly requests: readonly RecordedRequest[]
  /** The rules broken so far, leaving out overflows, which a client cannot always foresee. */
  violations(): Violation[]
  close(): Promise<void>
}

/** Starts a model server on loopback that answers 400 to whatever a real provider would refuse. */
export async function startStrictServer(options: StrictServerOptions = {}): Promise<StrictServer> {
  const { createServer } = await import('node:http')
  const provider = new Provider(options)
  const server = createServer((request, response) => {
    provider.serve(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy()
      else sendError(response, { status: 400, message: `The strict server failed: ${errorMessage(error)}` })
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { requests } = provider
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    violations: () =>
      requests.flatMap(({ violations, overflowed }) => violations.slice(0, overflowed ? -1 : undefined)),
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  }
}

class Provider {
  readonly requests: RecordedRequest[] = []
  readonly #options: StrictServerOptions
  #replies = 0
  #cached: readonly string[] = []

  constructor(options: StrictServerOptions) {
    this.#options = options
  }

  async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { apiKey, contextWindow, models = [{ id: 'test-model' }] } = this.#options
    const { url, headers } = incoming
    const protocol = ROUTES.get(url)
    const bearer = headers.authorization?.replace(/^Bearer /, '')
    const isList = url?.split('?')[0] === '/v1/models'
    const ownHeader = headers[url?.startsWith('/openai/') ? 'api-key' : 'x-api-key']
    const key =
      protocol === 'anthropic' || url?.startsWith('/openai/') ? ownHeader : isList ? (bearer ?? ownHeader) : bearer
    // Real servers echo the key too, so a client must hide it.
    if (apiKey && key !== apiKey) return sendError(response, { status: 401, message: `Invalid API key: ${key}` })
    if (isList) return void response.end(JSON.stringify({ object: 'list', data: models }))
    if (!protocol) return sendError(response, { status: 404, message: `No route ${url}` })

    const body = Object.freeze(fieldsOf(await json(incoming)))
    const violations = checkRequest(protocol, body, { contextWindow, headers })
    const overflowed = violations.at(-1)?.rule === 4 && overflowOf(protocol, body, contextWindow) !== undefined
    const request = { number: this.requests.length + 1, protocol, headers, body, violations, overflowed }
    this.requests.push(request)
    const [broken] = violations
    const inList = vendorOf(body) === 'gemini'
    if (broken) return sendError(response, { status: 400, message: `${broken.message} [rule ${broken.rule}]` }, inList)

    const reply = (await this.#options.fault?.(request)) ?? (await this.#nextReply(request))
    if ('raw' in reply) return void (await reply.raw(response))
    if ('status' in reply) return sendError(response, reply, inList)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    if ('events' in reply) return void response.end(toStream(reply.events))

    const events = replyEvents(reply, {
      protocol,
      request: body,
      number: request.number,
      ...this.#countPrompt(request),
    })
    if (reply.cut)
      response.write(toStream(events.slice(0, Math.floor((events.length - 1) / 2))), () => response.destroy())
    else response.end(toStream(events))
  }

  async #nextReply(request: RecordedRequest): Promise<ServerReply> {
    const { script = () => ({ text: 'ok' }) } = this.#options
    if (typeof script === 'function') return script(request)
    return script[this.#replies++] ?? { status: 400, message: `The script has no reply for request ${request.number}.` }
  }

  /** The cache holds the last prompt. For Claude it holds only one that carries a mark. */
  #countPrompt({ protocol, body }: RecordedRequest): { promptTokens: number; cachedTokens: number } {
    const parts = promptParts(body)
    const firstNew = parts.findIndex((part, index) => part !== this.#cached[index])
    const needsMark = protocol === 'anthropic' || vendorOf(body) === 'claude'
    this.#cached = !needsMark || JSON.stringify(body).includes('"cache_control"') ? parts : []
    return {
      promptTokens: countTokens(parts),
      cachedTokens: countTokens(firstNew < 0 ? parts : parts.slice(0, firstNew)),
    }
  }
}

function toStream(events: readonly WireEvent[]): string {
  const frame = (event: WireEvent): string => {
    if (typeof event === 'string') return `data: ${event}\n\n`
    return `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`
  }
  return `: keep-alive\n\n${events.map(frame).join('')}`
}

/** With `inList`, the error is the one element of a list, as Gemini sends it. */
function sendError(response: ServerResponse, reply: ErrorReply, inList = false): void {
  const { status, message = `Injected ${status}`, headers } = reply
  const type = ERROR_TYPES[status] ?? (status >= 500 ? 'api_error' : 'invalid_request_error')
  response.writeHead(status, { 'content-type': 'application/json', ...headers })
  response.end(
    JSON.stringify(inList ? [{ error: { code: status, message } }] : { type: 'error', error: { type, message } }),
  )
}
