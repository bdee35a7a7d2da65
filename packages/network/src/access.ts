import { isIP } from 'node:net'
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, HarnessError, placesOf } from '@dsh-keel/dsh-common'
import { proxyFor } from '@dsh-keel/dsh-common/proxy'
import { type AskingCall, type Grant, type GrantKind, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import type {} from '@dsh-keel/dsh-session'
import { kindOfAddress } from './addresses.ts'
import { isSameRemote } from './git/remotes.ts'
import { authorityOf, isLocal, parseAuthority, parseHostPattern, patternFor, type Destination } from './hosts.ts'
import { registriesWith } from './registries.ts'
import type { Resolver, Route } from './route.ts'

/** The data of a `network/decision` event. */
export interface DecisionRecord {
  /** `HOST:PORT`, or the URL of a git remote. */
  target: string
  decision: 'allow' | 'deny'
  /** `address` is the rule against names that resolve to private addresses. */
  by: 'policy' | 'grant' | 'question' | 'address'
  callId?: string | undefined
  reason?: string | undefined
}

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    /** Logged once for each target of each call. */
    'network/decision': DecisionRecord
  }
}

/** The protocol of a URL, such as `https:`, or `direct` for a connection that never takes the user's proxy. */
type Protocol = string

/** What is the same for every call of a host. */
export interface AccessSettings {
  readonly ctx: Context
  readonly resolve: Resolver
  readonly allowRemotes: readonly string[]
  /** Tells the user of an unattended run, who may never read the tool's result. */
  warn(message: string): void
}

export class NetworkRefusedError extends HarnessError {
  constructor(message: string) {
    super(message, 'NETWORK_REFUSED')
  }
}

/** Decides the connections of one command or tool call. An answer of "once", or a refusal, holds until it ends. */
export class Access {
  readonly policy: SandboxPolicy
  /** What to tell the model once the call has ended. */
  readonly notices: Set<string> = new Set()
  readonly #settings: AccessSettings
  readonly #call: AskingCall | undefined
  readonly #signal: AbortSignal | undefined
  readonly #once: Grant[] = []
  /** By the grants that were asked for. A client that tries again joins the question, or gets its answer. */
  readonly #questions = new Map<string, Promise<string | undefined>>()
  readonly #open = new Map<Promise<unknown>, string>()
  readonly #logged = new Set<string>()

  constructor(settings: AccessSettings, policy: SandboxPolicy, call?: AskingCall, signal?: AbortSignal) {
    this.#settings = settings
    this.policy = policy
    this.#call = call
    this.#signal = signal
  }

  /** Whether the destination needs no question. */
  allows(destination: Destination): boolean {
    return this.#allowedBy(destination) !== undefined
  }

  /**
   * Asks if need be, and then finds the way. A name is not looked up before it is allowed, since a lookup carries data.
   * @throws NetworkRefusedError
   */
  async route(destination: Destination, protocol: Protocol): Promise<Route> {
    await this.requireHost(destination)
    return this.routeUnasked(destination, protocol)
  }

  /** @throws NetworkRefusedError */
  async requireHost(destination: Destination): Promise<void> {
    const target = authorityOf(destination)
    const by = this.#allowedBy(destination)
    if (by) this.#log({ target, decision: 'allow', by })
    else await this.#ask(target, ...this.#questionFor(destination))
  }

  /** The ports of the host's loopback that need no question. */
  allowedPorts(): number[] {
    const named = [...(this.policy.allowHosts ?? []), ...this.#grantedHosts()]
    return named.flatMap((pattern) => {
      const destination = parseAuthority(pattern)
      return destination && isLocal(destination.host) ? destination.port : []
    })
  }

  allowsRemote(remote: string): boolean {
    return [...this.#settings.allowRemotes, ...this.#granted('remote')].some((each) => isSameRemote(each, remote))
  }

  /** @throws NetworkRefusedError */
  async requireRemote(remote: string): Promise<void> {
    if (this.allowsRemote(remote)) {
      const isConfigured = this.#settings.allowRemotes.some((each) => isSameRemote(each, remote))
      return this.#log({ target: remote, decision: 'allow', by: isConfigured ? 'policy' : 'grant' })
    }
    const reason = 'Keel signs in outside the sandbox, for this repository alone. No command sees your credentials.'
    await this.#ask(remote, [{ kind: 'remote', value: remote }], reason)
  }

  /**
   * The way to a destination that is already allowed. A name that resolves to a private address also needs that
   * address to be allowed, and nobody is asked for it: whoever controls the name chose it.
   * @param protocol Says which of the user's proxy variables applies, if any.
   * @throws NetworkRefusedError
   */
  async routeUnasked(destination: Destination, protocol: Protocol): Promise<Route> {
    const { host, port } = destination
    if (isLocal(host)) return { host, port, addresses: host === '::1' ? ['::1', '127.0.0.1'] : ['127.0.0.1', '::1'] }
    const url = new URL(`${protocol === 'http:' ? 'http' : 'https'}://${authorityOf(destination)}`)
    const isLoopback = isIP(host) !== 0 && kindOfAddress(host) === 'loopback'
    const proxy =
      isLoopback || protocol === 'direct' ? undefined : await proxyFor(url, placesOf(this.#settings.ctx).env)
    if (isIP(host)) return { host, port, addresses: [host], proxy }

    const found = await this.#settings.resolve(host).catch((error) => {
      // Behind a company's proxy, outside names often resolve only there.
      if (proxy) return []
      throw new Error(`${host} could not be resolved: ${errorMessage(error)}`)
    })
    const addresses = found.filter((address) => {
      const kind = kindOfAddress(address)
      return kind === 'public' || (kind !== 'link-local' && this.allows({ host: address, port }))
    })
    // The user's proxy picks an address by itself, so there every address must pass.
    if (proxy ? addresses.length === found.length : addresses.length > 0) return { host, port, addresses, proxy }

    const address = found.find((each) => !addresses.includes(each))
    if (address === undefined) throw new Error(`${host} has no address`)
    const kind = kindOfAddress(address)
    const flag = `--allow-host ${authorityOf({ host: address, port })}`
    const remedy = kind === 'link-local' ? '' : ` If that is meant, the user can allow the address with ${flag}.`
    throw this.#refuse(
      authorityOf(destination),
      'address',
      `${host} resolves to the ${kind} address ${address}.${remedy}`,
    )
  }

  /** Waits for the open questions, whose connections have given up, and notes those that were allowed too late. */
  async awaitAnswers(): Promise<void> {
    for (const [question, target] of this.#open) {
      if ((await question) === undefined)
        this.notices.add(`${target} was allowed only after the command gave up. Run it again.`)
    }
  }

  #allowedBy(destination: Destination): 'policy' | 'grant' | undefined {
    const fits = (pattern: string): boolean => parseHostPattern(pattern)(destination)
    if (this.policy.network === 'on' || this.policy.allowHosts?.some(fits)) return 'policy'
    return this.#grantedHosts().some(fits) ? 'grant' : undefined
  }

  #grantedHosts(): string[] {
    const ports = this.#granted('port').map((port) => `localhost:${port}`)
    return [...this.#granted('host'), ...this.#granted('registry'), ...ports]
  }

  #granted(kind: GrantKind): string[] {
    const held = this.#settings.ctx.get('keelGrants')?.values(this.policy, kind) ?? []
    return [...held, ...this.#once.flatMap((grant) => (grant.kind === kind ? grant.value : []))]
  }

  #questionFor(destination: Destination): [grants: Grant[], reason: string] {
    const { host, port } = destination
    const registries = registriesWith(destination, this.policy.workspaceRoot, placesOf(this.#settings.ctx))
    if (registries.length > 0) {
      const missing = registries.filter((registry) => !this.allows(registry))
      const lines = missing.map((registry) => `${patternFor(registry)}: ${registry.source}`)
      return [missing.map((registry) => ({ kind: 'registry', value: patternFor(registry) })), lines.join('\n')]
    }
    if (isLocal(host)) {
      return [
        [{ kind: 'port', value: String(port) }],
        'What listens there runs outside the sandbox, with its own rights.',
      ]
    }
    const kind = isIP(host) ? kindOfAddress(host) : 'public'
    const warning = kind === 'public' ? '' : ` This is a ${kind} address, and not on the public internet.`
    return [
      [{ kind: 'host', value: patternFor(destination) }],
      `Whatever the agent can read could be sent there.${warning}`,
    ]
  }

  async #ask(target: string, grants: Grant[], reason: string): Promise<void> {
    const key = JSON.stringify(grants)
    if (!this.#questions.has(key)) {
      const question = this.#put(grants, reason).finally(() => this.#open.delete(question))
      this.#questions.set(key, question)
      this.#open.set(question, target)
    }
    const refusal = await this.#questions.get(key)
    if (refusal !== undefined) throw this.#refuse(target, 'question', refusal)
    this.#log({ target, decision: 'allow', by: 'question' })
  }

  /** Resolves to the refusal, if it is one. */
  async #put(grants: Grant[], reason: string): Promise<string | undefined> {
    const { ctx } = this.#settings
    const request = { subject: this.policy, grants, reason, call: this.#call, signal: this.#signal }
    const decision = await ctx.get('keelGrants')?.ask(request)
    if (!decision)
      return 'Nobody can be asked, since the approval row is not loaded. The user can run with --allow-host.'
    if (!decision.allowed) {
      if (decision.unattended && !this.#call?.expectsRefusal) this.#settings.warn(decision.message)
      return decision.message
    }
    if (decision.scope === 'once') this.#once.push(...grants)
    return undefined
  }

  #refuse(target: string, by: DecisionRecord['by'], reason: string): NetworkRefusedError {
    const message = `The connection to ${target} was refused. ${reason}`
    this.#log({ target, decision: 'deny', by, reason })
    if (!this.#signal?.aborted) this.notices.add(message)
    return new NetworkRefusedError(message)
  }

  #log(record: DecisionRecord): void {
    const key = `${record.decision} ${record.target}`
    if (this.#logged.has(key)) return
    this.#logged.add(key)
    const { sessionId } = this.policy
    const session = sessionId === undefined ? undefined : this.#settings.ctx.get('sessions')?.get(sessionId)
    session?.append('network/decision', { ...record, callId: this.#call?.callId })
  }
}
