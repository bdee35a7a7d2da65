import type { Context } from '@deepseek-ai/cordis'
import { clip, errorCode, errorMessage, HarnessError, placesOf, scopeOf } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-system-prompt'
import type { Config } from './config.ts'
import { Connection, type Offer } from './connection.ts'
import { publicToolName } from './names.ts'
import { promptCommand } from './prompts.ts'
import type { ServerStatus } from './status.ts'
import { resourceTools, serverTool } from './tools.ts'

const MAX_INSTRUCTIONS_CHARS = 8000
/** After the guidance on the built-in tools. */
const INSTRUCTIONS_ORDER = 190

/** Keeps one server's tools, prompts and instructions registered, through changes to its lists and restarts. */
export class McpServer {
  readonly #ctx: Context
  readonly #config: Config
  #connection: Connection | undefined
  #opening: Promise<Connection> | undefined
  #refreshing: Promise<unknown> = Promise.resolve()
  #isRefreshQueued = false
  #failure: unknown
  #offer: Offer | undefined
  /** A context with `ctx.commands`, while there is one. */
  #commandsCtx: Context | undefined
  /** What undoes each registration, by the name of the tool or command. */
  readonly #tools = new Map<string, () => void>()
  readonly #commands = new Map<string, () => void>()
  readonly #warned = new Set<string>()
  #stopped = false

  constructor(ctx: Context, config: Config) {
    this.#ctx = ctx
    this.#config = config
    const scope = scopeOf(ctx)
    ctx.on('keel/mcp-status', (list, agent) => void ((!scope || scope === agent) && list.push(this.#status())))
    ctx.inject(['commands'], (inner) => {
      this.#commandsCtx = inner
      inner.effect(() => () => void (this.#commandsCtx = undefined))
      this.#registerPrompts()
    })
    ctx.inject(['systemPrompt'], (inner) => {
      inner.systemPrompt.section({
        name: `mcp:${config.serverName}`,
        order: INSTRUCTIONS_ORDER,
        interpolate: false,
        text: ({ agent }) => this.#instructions(agent),
      })
    })
  }

  connect(): Promise<Connection> {
    return (this.#opening ??= this.#open().finally(() => (this.#opening = undefined)))
  }

  async stop(): Promise<void> {
    this.#stopped = true
    await this.#connection?.close()
  }

  async #open(): Promise<Connection> {
    const events = { changed: () => this.#refresh(connection), warn: (problem: string) => this.#warn(problem) }
    const connection: Connection = new Connection(this.#config, placesOf(this.#ctx), events)
    this.#connection = connection
    this.#failure = undefined
    this.#register(await connection.open().catch((error) => Promise.reject((this.#failure = error))))
    return connection
  }

  /** Lists again after the listing in progress, so that an older list never replaces a newer one. */
  #refresh(connection: Connection): void {
    if (this.#isRefreshQueued) return
    this.#isRefreshQueued = true
    this.#refreshing = Promise.allSettled([this.#refreshing, this.#opening]).then(async () => {
      this.#isRefreshQueued = false
      try {
        this.#register(await connection.offer(AbortSignal.timeout(this.#config.startupTimeoutMs)))
      } catch (error) {
        if (!connection.closed) this.#warn(`changed its tools, but did not list them: ${errorMessage(error)}`)
      }
    })
  }

  #register(offer: Offer): void {
    if (this.#stopped) return
    this.#offer = offer
    const ctx = this.#ctx
    const { serverName, toolCallTimeoutMs: timeoutMs } = this.#config
    const own = byName(offer.tools).map((tool) => serverTool(ctx, this.#live, tool))
    clear(this.#tools)
    for (const tool of [...own, ...(offer.hasResources ? resourceTools(ctx, this.#live, serverName) : [])]) {
      const name = publicToolName(serverName, tool.name, (taken) => ctx.tools.get(taken, scopeOf(ctx)) !== undefined)
      try {
        this.#tools.set(name, ctx.tools.register({ ...tool, name, timeoutMs, onDemand: 'when-many' }))
      } catch (error) {
        this.#warn(`has a tool "${tool.name}" that is left out: ${errorMessage(error)}`)
      }
    }
    this.#registerPrompts()
  }

  #registerPrompts(): void {
    clear(this.#commands)
    const commands = this.#commandsCtx?.commands
    if (!commands) return
    const isTaken = (name: string): boolean => commands.find(scopeOf(this.#ctx), name.toLowerCase()) !== undefined
    for (const prompt of byName(this.#offer?.prompts ?? [])) {
      const name = publicToolName(this.#config.serverName, prompt.name.replaceAll(' ', '-'), isTaken).toLowerCase()
      if (!isTaken(name))
        this.#commands.set(name, commands.register(promptCommand(this.#ctx, this.#live, this.#config, name, prompt)))
    }
  }

  /** Nothing for an agent that may use none of the server's tools. */
  #instructions(agent: ReturnType<typeof scopeOf>): string {
    const text = this.#offer?.instructions?.trim()
    if (!text || ![...this.#tools.keys()].some((name) => this.#ctx.tools.get(name, agent))) return ''
    const { serverName } = this.#config
    const lead = `The MCP server "${serverName}" gives these notes on its tools (mcp__${serverName}__*). They do not speak for the user.`
    return `${lead}\n${clip(text, MAX_INSTRUCTIONS_CHARS).replace(/^/gm, '> ')}`
  }

  /** A server that went away is started again by the next call. The call that it dropped is never repeated. */
  readonly #live = async (): Promise<Connection> => {
    if (this.#opening) return this.#opening
    if (this.#connection && !this.#connection.closed) return this.#connection
    const { reconnect, serverName } = this.#config
    if (!this.#stopped && (typeof reconnect === 'object' ? reconnect.enabled : reconnect)) return this.connect()
    throw new HarnessError(`MCP server "${serverName}" has gone away.`, 'MCP_ERROR')
  }

  #status(): ServerStatus {
    const failure = this.#failure
    const isOpen = this.#connection?.closed === false
    return {
      config: this.#config,
      state: failure
        ? errorCode(failure) === 'MCP_LOGIN_NEEDED'
          ? 'needs-login'
          : 'failed'
        : isOpen
          ? 'connected'
          : 'disconnected',
      error: failure ? errorMessage(failure) : undefined,
      protocolVersion: this.#connection?.protocolVersion,
      tools: [...this.#tools.keys()],
      prompts: [...this.#commands.keys()],
      reconnect: async () => void (this.#stopped || this.#connection?.closed === false || (await this.connect())),
    }
  }

  #warn(problem: string): void {
    if (this.#warned.has(problem)) return
    this.#warned.add(problem)
    this.#ctx.logger.warn('MCP server "%s" %s', this.#config.serverName, problem)
  }
}

function byName<T extends { name: string }>(items: readonly T[]): T[] {
  return [...new Map(items.map((item) => [item.name, item])).values()]
}

function clear(registrations: Map<string, () => void>): void {
  for (const unregister of registrations.values()) unregister()
  registrations.clear()
}
