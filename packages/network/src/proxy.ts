import { createServer, STATUS_CODES, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, placesOf } from '@dsh-keel/dsh-common'
import { NetworkRefusedError, type Access } from './access.ts'
import { HostGit } from './git/host-git.ts'
import { GitOverHttp } from './git/http.ts'
import { serveSsh } from './git/ssh.ts'
import { destinationOf, parseAuthority } from './hosts.ts'
import { endToEnd, relay, splice, whileWanted } from './relay.ts'
import { openTunnel, responseTo, startRequest } from './route.ts'

/** What the proxy needs to know of the sandbox that it serves. */
export interface Callers {
  /** The command that a token belongs to. Undefined if the caller is not known to be in the sandbox. */
  byToken(token: string | undefined): Access | undefined
  /** Whether a loopback port is the sandbox's own, and not the host's. */
  isOwnPort(port: number): boolean
}

interface Failure {
  readonly status: number
  readonly text: string
}

const LOGIN_NEEDED: Failure = { status: 407, text: "This proxy serves only the commands of Keel's sandbox." }
const BAD_TARGET: Failure = {
  status: 400,
  text: 'The request must name an HTTP URL, or a host and port to CONNECT to.',
}
const FAILURE_HEADERS = {
  'content-type': 'text/plain; charset=utf-8',
  'proxy-authenticate': 'Basic realm="dsh"',
  connection: 'close',
}
/** How long a refused connection may take to show that it speaks HTTP. */
const FIRST_BYTES_MS = 500

/** An HTTP proxy for one sandbox. It has no port of its own: connections are handed to it. */
export class ProxyServer {
  readonly #callers: Callers
  readonly #ctx: Context
  readonly #http: Server
  readonly #gitOverHttp: GitOverHttp

  constructor(callers: Callers, ctx: Context) {
    this.#callers = callers
    this.#ctx = ctx
    this.#gitOverHttp = new GitOverHttp((port) => callers.isOwnPort(port))
    // A request may wait for a person, and a push may take hours.
    this.#http = createServer({ requestTimeout: 0 }, (request, response) => {
      this.#answer(request, response).then(
        (failure) => failure && fail(response, failure),
        (error) => fail(response, failureOf(error)),
      )
    }).on('connect', (request, connection, head) => void this.#tunnel(request, connection, head))
  }

  serve(connection: Duplex): void {
    this.#http.emit('connection', connection)
  }

  /** Carries a connection to a port of the host's loopback, once that is allowed. */
  async forward(connection: Duplex, port: number, access: Access): Promise<void> {
    try {
      splice(connection, await openTunnel(await access.route({ host: 'localhost', port }, 'direct')))
    } catch (error) {
      // A package manager takes a closed connection for bad luck, and tries again for minutes. A 403 stops it.
      const timer = setTimeout(() => connection.destroy(), FIRST_BYTES_MS).unref()
      connection.once('data', (first: Buffer) => {
        clearTimeout(timer)
        if (/^[A-Z]+ \S+ HTTP\/1\./.test(first.toString('latin1'))) failRaw(connection, failureOf(error))
        else connection.destroy()
      })
    }
  }

  async #tunnel(request: IncomingMessage, connection: Duplex, head: Buffer): Promise<void> {
    const access = this.#callers.byToken(tokenOf(request))
    const destination = parseAuthority(request.url ?? '')
    if (!access || !destination) return failRaw(connection, access ? BAD_TARGET : LOGIN_NEEDED)
    try {
      const socket = await openTunnel(await access.route(destination, 'https:'))
      connection.write('HTTP/1.1 200 Connection established\r\n\r\n')
      socket.write(head)
      splice(connection, socket)
    } catch (error) {
      failRaw(connection, failureOf(error))
    }
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<Failure | void> {
    const signal = whileWanted(response)
    const [, gitToken, gitTarget] = /^\/git\/(\w+)\/(.+)$/.exec(request.url ?? '') ?? []
    const access = this.#callers.byToken(gitToken ?? tokenOf(request))
    if (!access) return LOGIN_NEEDED
    const url = URL.parse(gitTarget ?? request.url ?? '')
    if (gitTarget !== undefined) {
      const exchange = { request, response, access, signal, git: new HostGit(placesOf(this.#ctx), access.policy) }
      if (gitTarget.startsWith('ssh?')) return serveSsh(exchange, new URLSearchParams(gitTarget.slice('ssh'.length)))
      if (url && destinationOf(url)) return this.#gitOverHttp.serve(exchange, url)
    }

    const destination = url && destinationOf(url)
    if (!destination) return BAD_TARGET
    const route = await access.route(destination, url.protocol)
    const sent = await startRequest(route, url, { method: request.method, headers: endToEnd(request.headers), signal })
    const answer = await responseTo(request.pipe(sent))
    await relay(answer, response, endToEnd(answer.headers))
  }
}

/** The password of the proxy's URL. */
function tokenOf({ headers }: IncomingMessage): string | undefined {
  const login = /^Basic (\S+)$/i.exec(headers['proxy-authorization'] ?? '')?.[1]
  return login && Buffer.from(login, 'base64').toString().split(':')[1]
}

function failureOf(error: unknown): Failure {
  if (error instanceof NetworkRefusedError) return { status: 403, text: error.message }
  const cause = error instanceof AggregateError ? error.errors[0] : error
  return { status: 502, text: `The connection failed: ${errorMessage(cause)}` }
}

function fail(response: ServerResponse, { status, text }: Failure): void {
  if (response.headersSent) response.destroy()
  else response.writeHead(status, FAILURE_HEADERS).end(`[sandbox] ${text}\n`)
}

function failRaw(connection: Duplex, { status, text }: Failure): void {
  const body = `[sandbox] ${text}\n`
  const headers = Object.entries({ ...FAILURE_HEADERS, 'content-length': Buffer.byteLength(body) })
  const head = [`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...headers.map((header) => header.join(': '))]
  // What the client still sends is read and dropped, or its side would be reset before it saw the answer.
  connection.resume().end(`${head.join('\r\n')}\r\n\r\n${body}`)
}
