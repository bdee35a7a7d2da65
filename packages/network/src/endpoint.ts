import { once, setMaxListeners } from 'node:events'
import { createServer, type AddressInfo } from 'node:net'
import type { Duplex } from 'node:stream'
import { HarnessError, onAbort, randomUUID } from '@dsh-keel/dsh-common'
import type { CommandNetwork, CommandNetworkRequest, LoopbackBridge, LoopbackListener } from '@dsh-keel/dsh-sandbox'
import { Access, type AccessSettings } from './access.ts'
import type { HostPorts } from './host-ports.ts'
import type { Callers, ProxyServer } from './proxy.ts'

/** Shared, since the default reason of an abort captures a stack trace, and every command ends with one. */
const COMMAND_ENDED = new DOMException('The command has ended.', 'AbortError')

/** Where the commands of one sandbox reach the proxy, and the ports of the host. */
export class Endpoint implements Callers {
  readonly #settings: AccessSettings
  readonly #hostPorts: HostPorts
  readonly #bridge: LoopbackBridge | undefined
  readonly #secret = randomUUID().replaceAll('-', '')
  /** The commands that are running, by token, the oldest first. */
  readonly #running = new Map<string, Access>()
  /** The host's ports on which the sandbox has a listener of ours. Undefined stands for one that it could not have. */
  readonly #forwarded = new Map<number, LoopbackListener | undefined>()
  readonly #connections = new Set<Duplex>()
  readonly #disposed = new AbortController()
  /** For a process that outlives its command. It is renewed with each command, so that refusals do not last. */
  #leftBehind!: Access
  #listener: Promise<LoopbackListener> | undefined
  #server: Promise<ProxyServer> | undefined
  #forwarding: { ports?: Set<number>; done: Promise<unknown> } = { done: Promise.resolve() }

  constructor(settings: AccessSettings, hostPorts: HostPorts, bridge: LoopbackBridge | undefined) {
    this.#settings = settings
    this.#hostPorts = hostPorts
    this.#bridge = bridge
    // Every running command listens to it.
    setMaxListeners(0, this.#disposed.signal)
  }

  async open({ policy, call, signal }: CommandNetworkRequest): Promise<CommandNetwork> {
    this.#leftBehind = new Access(this.#settings, policy, undefined, this.#disposed.signal)
    this.#listener ??= this.#listen().catch((error) => {
      this.#listener = undefined
      throw error
    })
    const [{ host, port }] = await Promise.all([this.#listener, this.#bridge && this.#forwardHostPorts(this.#bridge)])

    const token = this.#secret + randomUUID().slice(-12)
    const ended = new AbortController()
    const access = new Access(this.#settings, policy, call, ended.signal)
    this.#running.set(token, access)
    const stops = [signal, this.#disposed.signal].map((each) => onAbort(each, () => ended.abort()))
    return {
      env: {
        // With the whole network open, only git comes here, for the user's credentials.
        ...(policy.network !== 'on' && proxyVariables(host, port, token)),
        DSH_GIT_GATEWAY: `http://${host}:${port}/git/${token}`,
      },
      ports: this.#bridge ? [] : [port, ...access.allowedPorts()],
      close: async (failed) => {
        this.#running.delete(token)
        if (failed) await access.awaitAnswers()
        ended.abort(COMMAND_ENDED)
        for (const stop of stops) stop()
        return [...access.notices]
      },
    }
  }

  byToken(token: string | undefined): Access | undefined {
    if (token?.startsWith(this.#secret)) return this.#running.get(token) ?? this.#leftBehind
    // Only the sandbox can reach a bridged proxy. On the host's loopback, so can every user of the machine.
    return this.#bridge && this.#newest()
  }

  isOwnPort(port: number): boolean {
    return this.#bridge !== undefined && !this.#forwarded.get(port)
  }

  dispose(): void {
    this.#disposed.abort()
    this.#listener?.then((listener) => listener.close()).catch(() => {})
    void this.#forwarding.done.then(() => this.#forwarded.forEach((listener) => listener?.close()))
    for (const connection of this.#connections) connection.destroy()
  }

  /** A connection without a token is taken to come from the command that started last. */
  #newest(): Access {
    return [...this.#running.values()].at(-1) ?? this.#leftBehind
  }

  async #listen(): Promise<LoopbackListener> {
    const accept = (connection: Duplex): void => this.#hand(connection, (server) => server.serve(connection))
    if (this.#bridge) {
      // A port that is free in the sandbox may be in use on the host, now or later, and must then lead there.
      const listener = await this.#bridge.listenApart(accept)
      if (listener) return listener
      throw new HarnessError('The proxy could not listen inside the sandbox.', 'SANDBOX_UNAVAILABLE')
    }
    const server = createServer({ allowHalfOpen: true, noDelay: true }, accept).unref()
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const { address: host, port } = server.address() as AddressInfo
    return { host, port, close: () => void server.close() }
  }

  /**
   * Listens in the sandbox wherever the host listens. A database client knows nothing of proxies, so this is the only
   * way to pause its connection and ask.
   */
  async #forwardHostPorts(bridge: LoopbackBridge): Promise<void> {
    const ports = await this.#hostPorts.list()
    const update = async (): Promise<void> => {
      for (const [port, listener] of this.#forwarded) {
        if (ports.has(port)) continue
        listener?.close()
        this.#forwarded.delete(port)
      }
      const add = async (port: number): Promise<void> => {
        const accept = (connection: Duplex): void => {
          const access = this.#newest()
          this.#hand(connection, (server) => server.forward(connection, port, access))
        }
        this.#forwarded.set(port, await bridge.listen(port, accept).catch(() => undefined))
      }
      await Promise.all([...ports].filter((port) => !this.#forwarded.get(port)).map(add))
    }
    if (this.#forwarding.ports !== ports) this.#forwarding = { ports, done: this.#forwarding.done.then(update) }
    await this.#forwarding.done
  }

  #hand(connection: Duplex, use: (server: ProxyServer) => unknown): void {
    this.#connections.add(connection)
    connection.on('error', () => connection.destroy()).on('close', () => this.#connections.delete(connection))
    this.#server ??= import('./proxy.ts').then(({ ProxyServer }) => new ProxyServer(this, this.#settings.ctx))
    this.#server.then(use).catch(() => connection.destroy())
  }
}

function proxyVariables(host: string, port: number, token: string): Record<string, string> {
  const proxy = `http://dsh:${token}@${host}:${port}`
  // The loopback is reached directly, since most servers there are the sandbox's own.
  const direct = [...new Set(['localhost', '.localhost', '127.0.0.1', '::1', '0.0.0.0', host])].join()
  return {
    http_proxy: proxy,
    https_proxy: proxy,
    all_proxy: proxy,
    no_proxy: direct,
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    ALL_PROXY: proxy,
    NO_PROXY: direct,
    // A proxy in the user's .npmrc would beat the variables above, and cannot be reached from the sandbox.
    npm_config_proxy: proxy,
    npm_config_https_proxy: proxy,
    YARN_HTTPS_PROXY: proxy,
    NODE_USE_ENV_PROXY: '1',
    MAVEN_OPTS: [
      `-Dhttp.proxyHost=${host} -Dhttp.proxyPort=${port} -Dhttps.proxyHost=${host} -Dhttps.proxyPort=${port}`,
      // Without these, Maven 3.9 and 4 ignore Java's own proxy settings.
      '-Daether.connector.http.useSystemProperties=true',
      '-Daether.transport.apache.useSystemProperties=true',
    ].join(' '),
  }
}
