import {
  clip,
  errorMessage,
  HarnessError,
  isRecord,
  MAX_TIMER_DELAY_MS,
  startTimer,
  untilAborted,
  type Places,
} from '@dsh-keel/dsh-common'
import {
  Client,
  InsufficientScopeError,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
  type Prompt,
  type RequestOptions,
  type Resource,
  type ResourceTemplateType,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client'
import type { Config } from './config.ts'
import { ServerProcess } from './process.ts'
import { repairResult } from './repair.ts'

const GOODBYE_MS = 1000
const MAX_DETAIL_CHARS = 1000
const MAX_PAGES = 1000
/** Our own deadlines end a request. The SDK's would otherwise cut in at 60 seconds. */
const NO_SDK_TIMEOUT = { timeout: MAX_TIMER_DELAY_MS }

interface Lists {
  tools: Tool
  prompts: Prompt
  resources: Resource
  resourceTemplates: ResourceTemplateType
}

const LIST_METHODS = {
  tools: 'tools/list',
  prompts: 'prompts/list',
  resources: 'resources/list',
  resourceTemplates: 'resources/templates/list',
} as const

/** What a server offers. */
export interface Offer {
  tools: Tool[]
  prompts: Prompt[]
  hasResources: boolean
  instructions: string | undefined
}

export interface ConnectionEvents {
  /** The server says that its tools or its prompts have changed. */
  changed(): void
  warn(problem: string): void
}

/** One session with one server. Once it is `closed`, it stays so. */
export class Connection {
  closed = false
  readonly #config: Config
  readonly #places: Places
  readonly #events: ConnectionEvents
  #client!: Client
  #transport: Transport | undefined
  #destroy: (() => Promise<void>) | undefined

  constructor(config: Config, places: Places, events: ConnectionEvents) {
    this.#config = config
    this.#places = places
    this.#events = events
  }

  get protocolVersion(): string | undefined {
    return this.#client?.getNegotiatedProtocolVersion()
  }

  /** Connects and lists what is offered, or fails within the start-up deadline and leaves nothing running. */
  async open(): Promise<Offer> {
    const { startupTimeoutMs } = this.#config
    const deadline = new AbortController()
    const stopTimer = startTimer(startupTimeoutMs, () => {
      deadline.abort(new Error(`no answer within ${startupTimeoutMs} ms (startupTimeoutMs)`))
    })
    try {
      return await untilAborted(
        this.#negotiate().then(() => this.offer(deadline.signal)),
        deadline.signal,
      )
    } catch (error) {
      await this.close()
      throw this.#failure('did not start', error)
    } finally {
      stopTimer()
    }
  }

  /**
   * Over HTTP the revision of 2026 is tried first. Over stdio it is tried second, because some older servers exit or
   * fall silent if the first message is not `initialize`, while a newer one refuses that at once.
   */
  async #negotiate(): Promise<void> {
    const probesFirst = this.#config.transport === 'streamable-http'
    try {
      await this.#connect(probesFirst ? 'auto' : 'legacy')
    } catch (error) {
      const isProbeFailure = error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed
      if (!(probesFirst ? isProbeFailure : error instanceof ProtocolError)) throw error
      await this.#disconnect()
      await this.#connect(probesFirst ? 'legacy' : 'auto').catch((second) => {
        throw probesFirst ? second : error
      })
    }
  }

  async #connect(mode: 'auto' | 'legacy'): Promise<void> {
    const config = this.#config
    const http = config.transport === 'stdio' ? undefined : await import('./http.ts')
    if (this.closed) throw new Error('it was stopped')
    const { transport, destroy } = http?.httpTransport(config, this.#places) ?? {
      transport: new ServerProcess(config, this.#places),
    }
    const onChange = { autoRefresh: false, debounceMs: 0, onChanged: this.#events.changed }
    const options = { versionNegotiation: { mode }, listChanged: { tools: onChange, prompts: onChange }, logger: {} }
    const client = new Client({ name: 'dsh-keel', version: '0.1' }, options)
    this.#client = client
    this.#transport = transport
    this.#destroy = destroy
    await client.connect(transport, NO_SDK_TIMEOUT)

    client.onclose = () => (this.closed = true)
    // Some servers announce changes without having declared that they would.
    client.setNotificationHandler('notifications/tools/list_changed', this.#events.changed)
    const deliver = transport.onmessage
    transport.onmessage = (message, extra) => {
      if ('result' in message && isRecord(message.result)) repairResult(message.result, this.#events.warn)
      deliver?.(message, extra)
    }
  }

  async offer(signal: AbortSignal): Promise<Offer> {
    const { tools, prompts, resources } = this.#client.getServerCapabilities() ?? {}
    const withoutPrompts = (error: unknown): Prompt[] => {
      if (!(error instanceof ProtocolError)) throw error
      this.#events.warn(`did not list its prompts: ${errorMessage(error)}`)
      return []
    }
    return {
      tools: tools ? await this.list('tools', signal) : [],
      prompts: prompts ? await this.list('prompts', signal).catch(withoutPrompts) : [],
      hasResources: resources !== undefined,
      instructions: this.#client.getInstructions(),
    }
  }

  /** Every page of a list. An item may come twice, since `""` is a cursor, but some servers send it to mean the end. */
  async list<Kind extends keyof Lists>(kind: Kind, signal: AbortSignal): Promise<Lists[Kind][]> {
    const pages: Lists[Kind][][] = []
    const cursors = new Set<string | undefined>()
    let cursor: string | undefined
    do {
      if (cursors.add(cursor).size > MAX_PAGES) throw new Error(`its list of ${kind} has over ${MAX_PAGES} pages`)
      try {
        const request = { method: LIST_METHODS[kind], params: cursor === undefined ? undefined : { cursor } }
        const page = await this.#client.request(request, { ...NO_SDK_TIMEOUT, signal })
        pages.push((page as Record<string, unknown>)[kind] as Lists[Kind][])
        cursor = page.nextCursor
      } catch (error) {
        if (cursor !== '' || !(error instanceof ProtocolError)) throw error
      }
    } while (!cursors.has(cursor))
    return pages.flat()
  }

  /** Makes a request, and words its failure for the model and the user. */
  async request<T>(signal: AbortSignal, send: (client: Client, options: RequestOptions) => Promise<T>): Promise<T> {
    try {
      return await send(this.#client, { ...NO_SDK_TIMEOUT, signal })
    } catch (error) {
      // HTTP has no connection to drop. A failure that is not the server's own answer may mean a lost session.
      const answered =
        error instanceof ProtocolError ||
        error instanceof InsufficientScopeError ||
        (error instanceof SdkError && error.code === SdkErrorCode.InvalidResult)
      if (!answered && !signal.aborted && this.#config.transport !== 'stdio') await this.close()
      throw this.#failure(this.closed ? 'went away' : 'failed', error)
    }
  }

  async close(): Promise<void> {
    this.closed = true
    await this.#disconnect()
  }

  async #disconnect(): Promise<void> {
    const transport = this.#transport
    if (transport instanceof StreamableHTTPClientTransport) {
      await untilAborted(transport.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => {})
    }
    await transport?.close()
    await this.#destroy?.()
  }

  #failure(what: string, error: unknown): HarnessError {
    const { serverName } = this.#config
    const cause = error instanceof Error && error.cause ? ` (${clip(errorMessage(error.cause), MAX_DETAIL_CHARS)})` : ''
    if (error instanceof UnauthorizedError || error instanceof InsufficientScopeError) {
      // The scope is the server's text, in a command that the user may paste.
      const scope = error instanceof InsufficientScopeError && error.requiredScope?.replace(/[^\w:./ -]/g, '')
      const message = `MCP server "${serverName}" needs a sign-in${cause}. Run "dsh mcp login ${serverName}${scope ? ` --scope '${scope}'` : ''}"${Object.keys(this.#config.headers).length > 0 ? ', or check its headers' : ''}.`
      return new HarnessError(message, 'MCP_LOGIN_NEEDED', { cause: error })
    }
    const status = error instanceof SdkHttpError ? ` (HTTP ${error.status})` : ''
    const detail = clip(errorMessage(error), MAX_DETAIL_CHARS)
    const output = this.closed && this.#transport instanceof ServerProcess && this.#transport.lastOutput.trim()
    const message = `MCP server "${serverName}" ${what}${status}: ${detail}${cause}.`
    const told = output ? `${message} Its last output: ${output}` : message
    return new HarnessError(told.replaceAll(/\s+/g, ' '), 'MCP_ERROR', { cause: error })
  }
}
