import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, HarnessError, placesOf } from '@dsh-keel/dsh-common'
import {
  allowsNetwork,
  type CommandNetwork,
  type CommandNetworkRequest,
  type NetworkClient,
  type NetworkClientRequest,
  type SandboxPolicy,
} from '@dsh-keel/dsh-sandbox'
import { Access, type AccessSettings } from './access.ts'
import { Endpoint } from './endpoint.ts'
import { installGitHelpers } from './git/helpers.ts'
import { parseRemote } from './git/remotes.ts'
import { HostPorts } from './host-ports.ts'
import { destinationOf, parseHostPattern, type Destination } from './hosts.ts'
import type { Resolver } from './route.ts'

/** The proxies of all the sessions of one host. */
export class Gate {
  readonly #settings: AccessSettings
  readonly #hostPorts = new HostPorts()
  /** By session, and then by the bridge into one of its sandboxes. */
  readonly #endpoints = new Map<string | undefined, Map<CommandNetworkRequest['bridge'], Endpoint>>()
  #gitEnv: Promise<Record<string, string>> | undefined

  constructor(
    ctx: Context,
    { allowRemotes = [], resolve = resolveName }: { allowRemotes?: string[]; resolve?: Resolver },
  ) {
    ctx.sandboxPolicy.resolve().allowHosts?.forEach(parseHostPattern)
    const invalid = allowRemotes.find((remote) => !parseRemote(remote))
    if (invalid !== undefined) {
      const message = `"${invalid}" is not the URL of a git remote over HTTP or SSH. Copy it from "git remote -v".`
      throw new HarnessError(message, 'INVALID_CONFIG')
    }
    const warned = new Set<string>()
    const warn = (message: string): void => {
      if (!warned.has(message)) ctx.logger.warn('%s', message)
      warned.add(message)
    }
    this.#settings = { ctx, allowRemotes, resolve, warn }
  }

  async open(request: CommandNetworkRequest): Promise<CommandNetwork> {
    const { policy, bridge } = request
    const { ctx } = this.#settings
    const ofSession = this.#endpoints.get(policy.sessionId) ?? new Map()
    this.#endpoints.set(policy.sessionId, ofSession)
    if (!ofSession.has(bridge)) ofSession.set(bridge, new Endpoint(this.#settings, this.#hostPorts, bridge))
    this.#gitEnv ??= installGitHelpers(placesOf(ctx), policy).catch((error) => {
      ctx.logger.warn('Git cannot use your credentials from the sandbox: %s', errorMessage(error))
      return {}
    })
    const [gitEnv, network] = await Promise.all([this.#gitEnv, ofSession.get(bridge).open(request)])
    return { ...network, env: { ...network.env, ...gitEnv } }
  }

  client({ policy, call, signal }: NetworkClientRequest): NetworkClient {
    // A page can redirect anywhere, so even an open network gives a tool no private address.
    const limited: SandboxPolicy = { ...policy, network: 'off', allowHosts: [...(policy.allowHosts ?? []), '*'] }
    const access = new Access(this.#settings, allowsNetwork(policy) ? limited : policy, call, signal)
    const requireDestination = (url: URL): Destination => {
      const destination = destinationOf(url)
      if (!destination) throw new HarnessError(`${url.href} is not an HTTP or HTTPS URL.`, 'INVALID_URL')
      return destination
    }
    return {
      allow: async (url) => access.requireHost(requireDestination(url)),
      async request(url, { method, headers, body } = {}) {
        const route = await access.route(requireDestination(url), url.protocol)
        const { responseTo, startRequest } = await import('./route.ts')
        return responseTo((await startRequest(route, url, { method, headers, signal })).end(body))
      },
    }
  }

  endSession(sessionId: string | undefined): void {
    for (const endpoint of this.#endpoints.get(sessionId)?.values() ?? []) endpoint.dispose()
    this.#endpoints.delete(sessionId)
  }

  dispose(): void {
    for (const sessionId of this.#endpoints.keys()) this.endSession(sessionId)
  }
}

async function resolveName(name: string): Promise<string[]> {
  const { lookup } = await import('node:dns/promises')
  return (await lookup(name, { all: true })).map(({ address }) => address)
}
