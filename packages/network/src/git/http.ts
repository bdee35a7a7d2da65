import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders } from 'node:http'
import { unescape } from 'node:querystring'
import { buffer } from 'node:stream/consumers'
import { NetworkRefusedError } from '../access.ts'
import { destinationOf, isLocal } from '../hosts.ts'
import { relay } from '../relay.ts'
import { basicLogin, responseTo, startRequest } from '../route.ts'
import { httpSettingsFor, loginFor, type HttpSettings } from './credentials.ts'
import type { GitExchange } from './host-git.ts'

/** The requests of git's protocols, after the repository's path. The user's credentials go with no other. */
const GIT_REQUESTS: Readonly<Record<string, RegExp>> = {
  GET: /^([^?]*?)\/(?:info\/refs(?:\?service=git-(?:upload|receive)-pack)?|HEAD|objects\/(?:info\/[a-z-]+|[\da-f]{2}\/[\da-f]+|pack\/pack-[\da-f]+\.\w+))$/,
  POST: /^([^?]*?)\/git-(?:upload|receive)-pack$/,
}
const BODY_HEADERS = ['content-type', 'content-encoding', 'content-length']
const REQUEST_HEADERS = [...BODY_HEADERS, 'accept', 'accept-encoding', 'authorization', 'git-protocol', 'user-agent']
/** Git sends a small request first, to learn whether it must sign in, so a large one never has to be sent twice. */
const MAX_REPEATABLE_BYTES = 4 * 1024 * 1024

/** Passes git's HTTP requests on to the remote, and signs in for those remotes that the user has allowed. */
export class GitOverHttp {
  readonly #isOwnPort: (port: number) => boolean
  readonly #settings = new Map<string, HttpSettings>()
  /** The `Authorization` header that each remote last accepted. */
  readonly #logins = new Map<string, string>()

  constructor(isOwnPort: (port: number) => boolean) {
    this.#isOwnPort = isOwnPort
  }

  async serve(exchange: GitExchange, url: URL): Promise<void> {
    const { request, response, access, git, signal } = exchange
    const destination = destinationOf(url)!
    const repository = GIT_REQUESTS[request.method ?? '']?.exec(url.pathname + url.search)?.[1]
    if (repository === undefined) throw new NetworkRefusedError('The gateway carries only fetches and pushes of git.')
    if (isLocal(destination.host) && this.#isOwnPort(destination.port)) {
      return void response.writeHead(302, { location: url.href }).end()
    }

    // The project's own remote gets one question, which covers reaching it and signing in.
    const remote = url.origin + repository
    const isPush = url.href.endsWith('git-receive-pack')
    const isWanted = async (): Promise<boolean> =>
      !access.allows(destination) && (isPush || (await git.projectUrls(remote)).length > 0)
    const isGranted = access.allowsRemote(remote) || (await isWanted())
    if (isGranted) await access.requireRemote(remote)
    const route = await (isGranted
      ? access.routeUnasked(destination, url.protocol)
      : access.route(destination, url.protocol))

    // Every fetch and push starts with this request, so each reads the user's settings afresh.
    if (url.search || !this.#settings.has(remote)) this.#settings.set(remote, await httpSettingsFor(git, remote))
    const settings = this.#settings.get(remote)!
    const length = request.method === 'GET' ? 0 : Number(request.headers['content-length'])
    const body = length <= MAX_REPEATABLE_BYTES ? await buffer(request) : undefined
    const own = pick(request.headers, REQUEST_HEADERS)
    if (url.password) own.authorization = basicLogin(unescape(url.username), unescape(url.password))

    const send = async (asUser: boolean, login?: string): Promise<IncomingMessage> => {
      const headers = { ...(asUser && settings.headers), ...(login && { authorization: login }), ...own }
      const tls = { ...settings.trust, ...(asUser && settings.identity) }
      const sent = await startRequest(route, url, { method: request.method, headers, tls, signal })
      return responseTo(body ? sent.end(body) : request.pipe(sent))
    }
    let answer = await send(isGranted, isGranted ? this.#logins.get(remote) : undefined)
    if (answer.statusCode === 401 && body && !own.authorization) {
      answer.destroy()
      await access.requireRemote(remote)
      const login = await loginFor(git, remote, url.username, signal)
      answer = await send(true, login)
      if (login && answer.statusCode !== 401) this.#logins.set(remote, login)
    }
    if (answer.statusCode === 401) {
      answer.destroy()
      this.#logins.delete(remote)
      throw new NetworkRefusedError(
        `${remote} wants a login, and git has none that it accepts. The user can sign in by using this remote once outside Keel, with a credential helper set.`,
      )
    }

    // Cookies stay outside. A redirect comes back through the gateway, where its target is judged like any other.
    const headers = pick(answer.headers, BODY_HEADERS)
    const moved = answer.headers.location && URL.parse(answer.headers.location, url.href)
    if (moved) headers.location = `http://${request.headers.host}${request.url!.split('/', 3).join('/')}/${moved.href}`
    await relay(answer, response, headers)
  }
}

function pick(headers: IncomingHttpHeaders, names: readonly string[]): OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => names.includes(name)))
}
