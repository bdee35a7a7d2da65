import { errorMessage, HarnessError, startTimer, tailOf, untilAborted } from '@dsh-keel/dsh-common'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { ToolListChangedNotificationSchema, type CallToolResult, type Tool } from '@modelcontextprotocol/sdk/types.js'
import type { Config } from './config.ts'

const STDERR_TAIL_CHARS = 400
const GOODBYE_MS = 1000
/** The registry's deadline ends a call. The SDK's own would otherwise cut in at 60 seconds. */
const NO_SDK_TIMEOUT_MS = 2 ** 31 - 1

/** One session with one server. Once it is `closed`, it stays so. */
export class Connection {
  closed = false
  readonly #config: Config
  readonly #client = new Client({ name: 'dsh-keel', version: '0.1' })
  readonly #transport: StdioClientTransport | StreamableHTTPClientTransport
  #stderr = ''

  constructor(config: Config, onToolsChanged: () => void) {
    const { command = '', args, env, cwd, url = '', headers } = config
    this.#config = config
    this.#client.onclose = () => (this.closed = true)
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, onToolsChanged)
    if (config.transport === 'streamable-http') {
      this.#transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })
      return
    }
    // The SDK passes on only a few harmless variables, such as PATH and HOME, besides `env`.
    this.#transport = new StdioClientTransport({ command, args, env, cwd, stderr: 'pipe' })
    this.#transport.stderr?.on(
      'data',
      (chunk: Buffer) => (this.#stderr = tailOf(this.#stderr + chunk, STDERR_TAIL_CHARS)),
    )
  }

  /** Connects and lists the tools, or fails within the start-up deadline and leaves nothing running. */
  async open(): Promise<Tool[]> {
    const { startupTimeoutMs } = this.#config
    const deadline = new AbortController()
    const stopTimer = startTimer(startupTimeoutMs, () => {
      deadline.abort(new Error(`no answer within ${startupTimeoutMs} ms (startupTimeoutMs)`))
    })
    try {
      const connected = this.#client.connect(this.#transport, { timeout: NO_SDK_TIMEOUT_MS })
      return await untilAborted(
        connected.then(() => this.listTools()),
        deadline.signal,
      )
    } catch (error) {
      await this.close()
      throw this.#failure('did not start', error)
    } finally {
      stopTimer()
    }
  }

  async listTools(): Promise<Tool[]> {
    if (!this.#client.getServerCapabilities()?.tools) return []
    const tools: Tool[] = []
    const cursors = new Set<string | undefined>()
    let cursor: string | undefined
    do {
      cursors.add(cursor)
      const page = await this.#client.listTools(cursor ? { cursor } : undefined)
      tools.push(...page.tools)
      cursor = page.nextCursor || undefined
    } while (!cursors.has(cursor))
    return tools
  }

  async call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    try {
      const options = { signal, timeout: NO_SDK_TIMEOUT_MS }
      return (await this.#client.callTool({ name, arguments: args }, undefined, options)) as CallToolResult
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
      return this.#client.close()
    }
    // The SDK closes stdin and waits two seconds before it signals, which would hold up every exit.
    const { pid } = transport
    const stopTimers = pid ? [signalLater(pid, 'SIGTERM', GOODBYE_MS / 5), signalLater(pid, 'SIGKILL', GOODBYE_MS)] : []
    await this.#client.close().finally(() => stopTimers.forEach((stop) => stop()))
  }

  #failure(what: string, error: unknown): HarnessError {
    const cause = error instanceof Error && error.cause ? ` (${errorMessage(error.cause)})` : ''
    const stderr = this.closed && this.#stderr.trim() ? ` Its last output: ${this.#stderr.trim()}` : ''
    const message = `MCP server "${this.#config.serverName}" ${what}: ${errorMessage(error)}${cause}.${stderr}`
    return new HarnessError(message, 'MCP_ERROR', { cause: error })
  }
}

function signalLater(pid: number, signal: NodeJS.Signals, delayMs: number): () => void {
  return startTimer(delayMs, () => {
    try {
      process.kill(pid, signal)
    } catch {
      // It has already ended.
    }
  })
}
