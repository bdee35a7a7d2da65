import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import type {} from '@deepseek-ai/cordis'
import type { AskingCall } from './grants.ts'
import type { SandboxPolicy } from './policy.ts'

/** What a back end with a private loopback offers, so that commands can reach the proxy. It lasts as long as that loopback. */
export interface LoopbackBridge {
  /**
   * Listens on 127.0.0.1 inside the sandbox, and hands each connection over. The streams allow half-open use.
   * Resolves to undefined if a server of the sandbox has the port.
   */
  listen(port: number, accept: (connection: Duplex) => void): Promise<LoopbackListener | undefined>
  /** The same on a free port of another loopback address, so that it takes no port of `localhost` from a server. */
  listenApart(accept: (connection: Duplex) => void): Promise<LoopbackListener | undefined>
}

export interface LoopbackListener {
  readonly host: string
  readonly port: number
  close(): void
}

export interface CommandNetworkRequest {
  readonly policy: SandboxPolicy
  readonly call?: AskingCall | undefined
  /** Without one, commands share the host's loopback, and the proxy listens there. */
  readonly bridge?: LoopbackBridge | undefined
  /** Aborting takes the command's questions back. */
  readonly signal?: AbortSignal | undefined
}

/** One confined command's way to the hosts that are allowed. */
export interface CommandNetwork {
  /** Variables that point programs at the proxy. They replace those of the same name. */
  readonly env: Readonly<Record<string, string>>
  /** Without a bridge: the ports of the host's loopback that the back end must let the command connect to. */
  readonly ports: readonly number[]
  /**
   * Call once the command has ended. Resolves to a sentence for each connection that was refused.
   * @param failed The command failed by itself, perhaps by giving up on a connection that waited for an answer. An
   *   open question is then awaited rather than taken back.
   */
  close(failed: boolean): Promise<string[]>
}

export interface NetworkClientRequest {
  readonly policy: SandboxPolicy
  readonly call?: AskingCall | undefined
  /** Aborting ends the requests, and takes their questions back. */
  readonly signal?: AbortSignal | undefined
}

/** HTTP for a tool that runs outside the sandbox, with the same questions and address rules as a command. */
export interface NetworkClient {
  /**
   * Asks for the URL's host if need be, and sends nothing. A later request to that host does not wait for a person.
   * @throws HarnessError `NETWORK_REFUSED`
   */
  allow(url: URL): Promise<void>
  /**
   * Sends one request, and follows no redirect: call it again for each, so that each host is judged.
   * @throws HarnessError `NETWORK_REFUSED`, whose message is meant for the model.
   */
  request(
    url: URL,
    options?: { method?: string; headers?: Record<string, string>; body?: string | Uint8Array },
  ): Promise<IncomingMessage>
}

/** `ctx.keelNetwork` */
export interface NetworkGate {
  /** Call before each confined command. If its policy opens the whole network, only git's variables are set. */
  open(request: CommandNetworkRequest): Promise<CommandNetwork>
  /** Call once for each tool call. An answer of "once" lasts as long as the client. */
  client(request: NetworkClientRequest): Promise<NetworkClient>
}

declare module '@deepseek-ai/cordis' {
  interface Context {
    keelNetwork: NetworkGate
  }
}
