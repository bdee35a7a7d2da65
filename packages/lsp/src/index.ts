import { basename, delimiter, extname, resolve } from 'node:path'
import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { didYouMean, HarnessError, isInside, placesOf } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-fs'
import type { SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { realPath } from '@dsh-keel/dsh-sandbox/paths'
import type { PipedProgram } from '@dsh-keel/dsh-sandbox/shell'
import { findServer, languageOf, projectBins, STOCK_SERVERS } from './catalog.ts'
import { Client } from './client.ts'
import type { FileChange, FoundServer, LspProvider, LspQuery, LspResult, Problem, ServerSpec } from './types.ts'

export type * from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    lsp: LspService
  }
}

export interface Config {
  /** More servers, which come before the stock ones. */
  servers: Record<string, ServerSpec>
  /** The stock servers that are not to be used. */
  exclude: string[]
  /** A server that takes longer over one query or check is stopped. */
  timeoutMs: number
  /** A server that is not used for this long is stopped. */
  idleMs: number
}

const MAX_FILE_BYTES = 4 * 1024 * 1024
/** A server that reached the proxy would put questions to the user which no call explains. */
const NO_PROXY = Object.fromEntries(
  [
    'http_proxy',
    'https_proxy',
    'all_proxy',
    'HTTP_PROXY',
    'HTTPS_PROXY',
    'ALL_PROXY',
    'npm_config_proxy',
    'npm_config_https_proxy',
    'DSH_GIT_GATEWAY',
  ].map((name) => [name, '']),
)

/** `ctx.lsp`: asks language servers about code. Each agent has its own servers, in its sandbox. */
export class LspService extends Service {
  static readonly Config: Schema<Partial<Config>, Config> = Schema.object({
    servers: Schema.dict(
      Schema.object({
        command: Schema.string().required(),
        args: Schema.array(Schema.string()),
        extensionToLanguage: Schema.dict(Schema.string(), Schema.string().pattern(/^\.[^.A-Z]+$/)).required(),
        env: Schema.dict(Schema.string()),
        initializationOptions: Schema.any(),
        configuration: Schema.any(),
      }),
    ),
    exclude: Schema.array(Schema.string()),
    timeoutMs: Schema.natural().min(1).default(60_000),
    idleMs: Schema.natural().min(1).default(600_000),
  }) as Schema

  private readonly config: Config
  private readonly stockServers: Record<string, ServerSpec>
  private readonly providers = new Set<LspProvider>()
  private readonly clients = new Map<Agent | undefined, Map<string, Client>>()

  constructor(ctx: Context, config: Config) {
    super(ctx, 'lsp')
    const known = Object.keys(STOCK_SERVERS)
    const unknown = config.exclude.find((id) => !known.includes(id))
    if (unknown !== undefined)
      throw new HarnessError(
        `exclude names "${unknown}", which is no stock server.${didYouMean(unknown, known)}`,
        'INVALID_CONFIG',
      )
    this.config = config
    this.stockServers = Object.fromEntries(Object.entries(STOCK_SERVERS).filter(([id]) => !config.exclude.includes(id)))
    ctx.effect(
      () => () => Promise.all([...this.clients.keys()].map((agent) => this.release(agent))),
      'language servers',
    )
  }

  /** The provider answers the queries about its extensions in place of any server, until the calling plugin ends. */
  registerProvider(provider: LspProvider): () => void {
    const overlaps = ({ id, extensionToLanguage }: LspProvider): boolean =>
      id === provider.id || Object.keys(extensionToLanguage).some((end) => end in provider.extensionToLanguage)
    const rival = [...this.providers].find(overlaps)
    if (rival) {
      const message = `The provider "${provider.id}" has the id or an extension of the provider "${rival.id}".`
      throw new HarnessError(message, 'LSP_CONFLICT')
    }
    return this.ctx.effect(
      () => (this.providers.add(provider), () => void this.providers.delete(provider)),
      provider.id,
    )
  }

  /** @throws HarnessError `LSP_UNAVAILABLE` if nothing serves the file's language. */
  async query(request: LspQuery, signal?: AbortSignal): Promise<LspResult> {
    const workspaceRoot = this.rootOf(request.agent, request.workspaceRoot)
    const filePath = realPath(resolve(workspaceRoot, request.filePath))
    for (const provider of this.providers) {
      const languageId = languageOf(provider, filePath)
      if (languageId) return provider.query({ ...request, filePath, workspaceRoot, languageId }, signal)
    }
    const client = this.clientFor(request.agent, workspaceRoot, filePath)
    if (client) return client.query(request.operation, filePath, request.position, signal)

    const specs = [this.config.servers, this.stockServers].flatMap((servers) => Object.values(servers))
    const wanted = specs
      .filter((spec) => languageOf(spec, filePath))
      .map(({ command }) => (command === 'tsc' ? 'TypeScript 7' : command))
    const cause =
      wanted.length > 0
        ? `The project and the PATH have none of: ${wanted.join(', ')}`
        : 'The user can add one under "servers" in the "lsp" row'
    throw new HarnessError(
      `There is no language server for "${extname(filePath) || basename(filePath)}" files, so use grep. ${cause}.`,
      'LSP_UNAVAILABLE',
    )
  }

  /** The errors that a change to a file in the workspace has introduced. There are none if no server knows the file. */
  async introduced(agent: Agent | undefined, change: FileChange): Promise<Problem[]> {
    const [root, path] = [this.rootOf(agent), realPath(change.path)]
    if (!isInside(root, path) || change.after.length > MAX_FILE_BYTES) return []
    return (await this.clientFor(agent, root, path)?.introduced({ ...change, path })) ?? []
  }

  /** A file as the agent's servers are shown it. The sandbox's hidden files cannot be read. */
  async readText(agent: Agent | undefined, path: string): Promise<string> {
    const fs = this.ctx.get('fs')
    if (!fs) throw new HarnessError('Language servers need the fs-sandbox row, which is not loaded.', 'LSP_UNAVAILABLE')
    const policy = this.policyOf(agent)
    const target = await fs.resolve(path, { cwd: this.rootOf(agent), policy })
    if (((await fs.stat(target, undefined, policy))?.size ?? 0) > MAX_FILE_BYTES)
      throw new HarnessError(`${path} is larger than the 4 MiB that a language server is given.`, 'FS_TOO_LARGE')
    return fs.readText(target, undefined, policy)
  }

  private clientFor(agent: Agent | undefined, root: string, file: string): Client | undefined {
    const { PATH } = placesOf(this.ctx).env
    const server = findServer(this.config.servers, file, root, PATH) ?? findServer(this.stockServers, file, root, PATH)
    if (!server) return undefined
    if (!this.clients.has(agent)) {
      this.clients.set(agent, new Map())
      agent?.ctx.effect(() => () => this.release(agent), 'language servers')
    }
    const [clients, key] = [this.clients.get(agent)!, JSON.stringify([root, server.id, server.command])]
    if (!clients.has(key)) {
      const client = new Client({
        ...this.config,
        server,
        root,
        spawn: () => this.spawn(agent, server, root, file),
        read: (path) => this.readText(agent, path),
        limits: () => JSON.stringify(this.policyOf(agent)?.hiddenPaths ?? []),
      })
      clients.set(key, client)
    }
    return clients.get(key)
  }

  private spawn(
    agent: Agent | undefined,
    { command, args = [], env }: FoundServer,
    root: string,
    file: string,
  ): PipedProgram {
    const [shell, sandboxPolicy] = [this.ctx.get('shell'), this.policyOf(agent)]
    if (!shell?.spawn || !sandboxPolicy)
      throw new HarnessError('Language servers need the stock "bash" and "sandbox-policy" rows.', 'LSP_UNAVAILABLE')
    // A Python server finds the project's packages through the first `python` on its PATH.
    const PATH = [...projectBins(file, root), placesOf(this.ctx).env.PATH ?? []].flat().join(delimiter)
    return shell.spawn({ argv: [command, ...args], workdir: root, sandboxPolicy, env: { PATH, ...NO_PROXY, ...env } })
  }

  /**
   * A server may be a repository's own program, and starts with no rule or reviewer asked. So whatever the session may
   * do, a server only reads.
   */
  private policyOf(agent: Agent | undefined): SandboxPolicy | undefined {
    const policy = this.ctx.get('sandboxPolicy')?.resolve({ session: agent?.session, mode: 'read-only' })
    return policy && { ...policy, network: 'off', allowHosts: [] }
  }

  private rootOf(agent: Agent | undefined, given?: string): string {
    return realPath(given ?? agent?.session.header.cwd ?? placesOf(this.ctx).cwd)
  }

  private async release(agent: Agent | undefined): Promise<void> {
    const clients = [...(this.clients.get(agent)?.values() ?? [])]
    this.clients.delete(agent)
    await Promise.all(clients.map((client) => client.close()))
  }
}

export default LspService
