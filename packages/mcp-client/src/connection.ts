import { clip, errorMessage, HarnessError, MAX_TIMER_DELAY_MS, startTimer, untilAborted } from '@dsh-keel/dsh-common'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import {
  PaginatedResultSchema,
  ResultSchema,
  ToolListChangedNotificationSchema,
  type Result,
} from '@modelcontextprotocol/sdk/types.js'
import type { Config } from './config.ts'
import { ServerProcess } from './process.ts'

const GOODBYE_MS = 1000
const MAX_DETAIL_CHARS = 1000
const MAX_PAGES = 1000
/** Our own deadlines end a request. The SDK's would otherwise cut in at 60 seconds. */
const NO_SDK_TIMEOUT = { timeout: MAX_TIMER_DELAY_MS }

/**
 * One session with one server. Once it is `closed`, it stays so. Lists and results are returned
 * unchecked, since the SDK's `listTools` and `callTool` refuse a whole reply for one odd item.
 */
export class Connection {
  closed = false
  readonly #config: Config
  readonly #client = new Client({ name: 'dsh-keel', version: '0.1' })
  readonly #transport: ServerProcess | StreamableHTTPClientTransport

  constructor(config: Config, onToolsChanged: () => void) {
    const { transport, url = '', headers } = config
    this.#config = config
    this.#client.onclose = () => (this.closed = true)
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, onToolsChanged)
    this.#transport =
      transport === 'stdio'
        ? new ServerProcess(config)
        : new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })
  }

  /** Connects and lists the tools, or fails within the start-up deadline and leaves nothing running. */
  async open(): Promise<unknown[]> {
    const { startupTimeoutMs } = this.#config
    const deadline = new AbortController()
    const stopTimer = startTimer(startupTimeoutMs, () => {
      deadline.abort(new Error(`no answer within ${startupTimeoutMs} ms (startupTimeoutMs)`))
    })
    try {
      const listed = this.#client.connect(this.#transport, NO_SDK_TIMEOUT).then(() => this.listTools())
      return await untilAborted(listed, deadline.signal)
    } catch (error) {
      await this.close()
      throw this.#failure('did not start', error)
    } finally {
      stopTimer()
    }
  }

  async listTools(): Promise<unknown[]> {
    if (!this.#client.getServerCapabilities()?.tools) return []
    const pages: unknown[] = []
    const cursors = new Set<string | undefined>()
    let cursor: string | undefined
    do {
      if (cursors.add(cursor).size > MAX_PAGES) throw new Error(`its list of tools has over ${MAX_PAGES} pages`)
      const params = cursor ? { cursor } : undefined
      const page = await this.#client.request({ method: 'tools/list', params }, PaginatedResultSchema)
      pages.push(page.tools ?? [])
      cursor = page.nextCursor || undefined
    } while (!cursors.has(cursor))
    return pages.flat()
  }

  async call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<Result> {
    try {
      const request = { method: 'tools/call', params: { name, arguments: args } }
      return await this.#client.request(request, ResultSchema, { ...NO_SDK_TIMEOUT, signal })
    } catch (error) {
      // HTTP has no connection to drop. A failure that is not the server's own answer may mean a lost session.
      const answered = error instanceof Error && error.name === 'McpError'
      if (!answered && !signal.aborted && this.#transport instanceof StreamableHTTPClientTransport) await this.close()
      throw this.#failure(this.closed ? 'went away' : 'failed', error)
    }
  }

  async close(): Promise<void> {
    const transport = this.#transport
    this.closed = true
    if (transport instanceof StreamableHTTPClientTransport) {
      await untilAborted(transport.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => {})
    }
    await transport.close()
  }

  #failure(what: string, error: unknown): HarnessError {
    const status = error instanceof StreamableHTTPError && Number(error.code) > 0 ? ` (HTTP ${error.code})` : ''
    const detail = clip(errorMessage(error), MAX_DETAIL_CHARS)
    const cause = error instanceof Error && error.cause ? ` (${errorMessage(error.cause)})` : ''
    const lastWords = this.closed && this.#transport instanceof ServerProcess && this.#transport.lastWords.trim()
    const message = `MCP server "${this.#config.serverName}" ${what}${status}: ${detail}${cause}.`
    const told = lastWords ? `${message} Its last output: ${lastWords}` : message
    return new HarnessError(told.replaceAll(/\s+/g, ' '), 'MCP_ERROR', { cause: error })
  }
}
