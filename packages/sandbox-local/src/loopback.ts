import { readFileSync } from 'node:fs'
import type { AddressInfo, Server, Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import type { LoopbackBridge, LoopbackListener, PublishedPort } from '@dsh-keel/dsh-sandbox'
import { HelperProcess } from './helper-process.ts'

/** The supervisor reports a `listen` just before it happens. */
const FIRST_LOOK_MS = 30
const LOOK_AGAIN_MS = 500
const MAX_PUBLISHED = 64

const IPV4 = '127.0.0.1'
const IPV6 = '::1'
/** A loopback address that nobody gives to a server. Its last three numbers spell "dsh". */
const APART = '127.100.115.104'

/** A row of /proc/net/tcp in the listening state, unless its address is `APART`, which the table spells backwards. */
const LISTENER = /^ *\d+: (?!6873647F:)\w+:(\w{4}) \S+ 0A /gm

/**
 * The two ways across a session's private loopback: servers of ours that listen inside it, and ports of the host's
 * loopback that lead to the session's servers.
 */
export class SessionLoopback implements LoopbackBridge {
  readonly #commandLine: readonly string[]
  readonly #pidInside: number
  readonly #answers = new Map<number, (handle: unknown) => void>()
  readonly #inside = new Map<number, Server[]>()
  readonly #apart: Server[] = []
  readonly #published = new Map<number, Server>()
  readonly #connections = new Set<Socket>()
  readonly #unreported = new Set<object>()
  #helper: HelperProcess | undefined
  #serial = 0
  #timer: NodeJS.Timeout | undefined
  #looking: Promise<void> = Promise.resolve()
  #closed = false

  /**
   * @param commandLine Starts the launcher as a bridge in the network namespace.
   * @param pidInside A process that stays in that namespace.
   */
  constructor(commandLine: readonly string[], pidInside: number) {
    this.#commandLine = commandLine
    this.#pidInside = pidInside
  }

  async listen(port: number, accept: (connection: Duplex) => void): Promise<LoopbackListener | undefined> {
    if (this.#published.has(port)) return undefined
    const first = await this.#ask<Server>('listen', IPV4, port)
    if (!first) return undefined
    const servers = [this.#serve(first, accept)]
    this.#inside.set(port, servers)
    // `localhost` may mean either address.
    const second = await this.#ask<Server>('listen', IPV6, port)
    if (second) servers.push(this.#serve(second, accept))
    const close = (): void => {
      if (this.#inside.get(port) === servers) this.#inside.delete(port)
      for (const server of servers) server.close()
    }
    return { host: IPV4, port, close }
  }

  async listenApart(accept: (connection: Duplex) => void): Promise<LoopbackListener | undefined> {
    const server = await this.#ask<Server>('listen', APART, 0)
    if (!server) return undefined
    this.#apart.push(this.#serve(server, accept))
    return { host: APART, port: portOf(server), close: () => void server.close() }
  }

  /** Call when a process of the session begins to listen. */
  lookSoon(): void {
    this.#schedule(FIRST_LOOK_MS)
  }

  /** Keeps looking for servers on behalf of a command whose `listen` nobody reports, until the result is called. */
  keepLooking(): () => void {
    const command = {}
    this.#unreported.add(command)
    this.#schedule(LOOK_AGAIN_MS)
    return () => void this.#unreported.delete(command)
  }

  /** The session's servers that the host can reach now. */
  async published(): Promise<PublishedPort[]> {
    await (this.#timer ? this.#look() : this.#looking)
    return [...this.#published].map(([port, server]) => ({ port, hostPort: portOf(server) }))
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
    this.#helper?.close()
    for (const server of [...this.#published.values(), ...this.#inside.values(), this.#apart].flat()) server.close()
    for (const connection of this.#connections) connection.destroy()
    this.#published.clear()
  }

  #schedule(delayMs: number): void {
    if (this.#closed || (this.#timer && delayMs === LOOK_AGAIN_MS)) return
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => void this.#look(), delayMs).unref()
  }

  #look(): Promise<void> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    return (this.#looking = this.#looking.then(() => this.#followServers()))
  }

  async #followServers(): Promise<void> {
    const ports = this.#listeningPorts()
    for (const [port, server] of this.#published) {
      if (!ports.has(port) && this.#published.delete(port)) server.close()
    }
    for (const port of ports) {
      if (this.#published.has(port) || this.#inside.has(port) || this.#published.size >= MAX_PUBLISHED) continue
      const server = (await listenOnHost(port)) ?? (await listenOnHost(0))
      if (this.#closed) return void server?.close()
      if (server)
        this.#published.set(
          port,
          this.#serve(server, (visitor) => void this.#forward(visitor, port)),
        )
    }
    if (this.#published.size + this.#unreported.size > 0) this.#schedule(LOOK_AGAIN_MS)
  }

  #listeningPorts(): Set<number> {
    const tables = ['tcp', 'tcp6'].map((name) => {
      try {
        return readFileSync(`/proc/${this.#pidInside}/net/${name}`, 'latin1')
      } catch {
        // The session has ended, or the kernel has no IPv6.
        return ''
      }
    })
    return new Set([...tables.join('').matchAll(LISTENER)].map(([, port = '']) => Number.parseInt(port, 16)))
  }

  async #forward(visitor: Socket, port: number): Promise<void> {
    const server = (await this.#ask<Socket>('connect', IPV4, port)) ?? (await this.#ask<Socket>('connect', IPV6, port))
    if (server) this.#track(server)
    if (!server || visitor.destroyed) return void (visitor.destroy(), server?.destroy())
    visitor.on('error', () => server.destroy()).pipe(server)
    server.on('error', () => visitor.destroy()).pipe(visitor)
  }

  #serve(server: Server, accept: (connection: Socket) => void): Server {
    return server
      .on('connection', (connection) => accept(this.#track(connection)))
      .on('error', () => {})
      .unref()
  }

  #track(connection: Socket): Socket {
    connection.allowHalfOpen = true
    this.#connections.add(connection)
    return connection
      .on('error', () => {})
      .on('close', () => this.#connections.delete(connection))
      .unref()
  }

  /** Has the bridge make a socket inside the namespace. Resolves to nothing if it cannot. */
  #ask<Handle>(action: 'listen' | 'connect', host: string, port: number): Promise<Handle | undefined> {
    if (this.#closed) return Promise.resolve(undefined)
    const helper = (this.#helper ??= this.#startBridge())
    const id = this.#serial++
    helper.send(`${id} ${action} ${host} ${port}`)
    helper.keepAlive(true)
    return new Promise((resolve) => {
      this.#answers.set(id, (handle) => {
        this.#answers.delete(id)
        helper.keepAlive(this.#answers.size > 0)
        resolve(handle as Handle | undefined)
      })
    })
  }

  #startBridge(): HelperProcess {
    return new HelperProcess(this.#commandLine, {
      onMessage: ({ id }: { id: number }, handle: unknown) => this.#answers.get(id)?.(handle),
      onEnd: () => {
        this.#helper = undefined
        for (const answer of this.#answers.values()) answer(undefined)
      },
    })
  }
}

function portOf(server: Server): number {
  return (server.address() as AddressInfo).port
}

/** Resolves to nothing if the port is taken, or needs a privilege. */
function listenOnHost(port: number): Promise<Server | undefined> {
  const server = process.getBuiltinModule('node:net').createServer()
  return new Promise((resolve) =>
    server.once('error', () => resolve(undefined)).listen(port, '127.0.0.1', () => resolve(server)),
  )
}
