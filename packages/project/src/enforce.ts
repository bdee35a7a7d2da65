import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import type {} from '@dsh-keel/dsh-approval'
import { firstMatch, type Rule, type RuleAction } from '@dsh-keel/dsh-approval/rule'
import { errorMessage, isRecord, placesOf } from '@dsh-keel/dsh-common'
import { realPath } from '@dsh-keel/dsh-sandbox'
import type { ToolExecution } from '@dsh-keel/dsh-tools'
import { filesNamedIn } from './command-files.ts'
import { possibleSetupFiles, type SetupFile } from './layout.ts'
import { readSetup, type Setup, type TrustOptions } from './setup.ts'

const FULL_ACCESS = 'danger-full-access'

/** Holds the tools and the sandbox of one host to the set-up of each folder that its agents work in. */
export class Enforcer {
  readonly #ctx: Context
  readonly #options: TrustOptions
  /** By the real path of the working folder. */
  readonly #setups = new Map<string, Setup>()
  readonly #warned = new Set<string>()
  readonly #trustedForRun = new Set<string>()
  readonly #started = new WeakSet<Agent>()

  constructor(ctx: Context, options: TrustOptions) {
    this.#ctx = ctx
    this.#options = options
    const denialOf = (exec: ToolExecution): string | undefined => {
      const rule = this.#match('deny', exec) ?? this.#deniedFileIn(exec)
      return rule && `this ${exec.name} call is denied by the project's rule ${rule.reason}`
    }
    // The listener refuses a call before anyone is asked about it. The guard holds even if another listener skips it.
    ctx.tools.guard(denialOf)
    ctx.on(
      'tools/pre-execute',
      async (exec, next) => {
        const reason = denialOf(exec)
        if (reason) return { kind: 'deny', reason }
        const decision = await next()
        const rule = decision.kind === 'allow' ? this.#match('ask', exec) : undefined
        return rule ? { kind: 'ask', reason: `the project's rule ${rule.reason} asks first` } : decision
      },
      { prepend: true },
    )
    // The sandbox already keeps a search from denied files, but not under full access, or from one made in this turn.
    ctx.on('tools/hides-file', ({ agent, name }, path) => !!this.#match('deny', { agent, name, arguments: { path } }))
    // An allowed command has the network, as it does in Claude Code. The limits on files stay.
    ctx.on('approval/screen', ({ agent, toolName: name, arguments: args, escalation }, next) => {
      const call = { agent, name, arguments: args }
      const isAllowed =
        name === 'bash' && escalation === 'network' && this.#match('allow', call) && !this.#match('ask', call)
      return isAllowed ? 'allowed-once' : next()
    })
    ctx.inject(['sandboxPolicy'], (scope) => {
      const restrict = (root: string): Pick<Setup, 'hiddenPaths' | 'readOnlyPaths'> => {
        const setups = this.#narrowing(root)
        return {
          hiddenPaths: setups.flatMap((each) => each.hiddenPaths),
          readOnlyPaths: setups.flatMap((each) => each.readOnlyPaths),
        }
      }
      scope.effect(() => scope.sandboxPolicy.restrict?.(restrict) ?? (() => {}), 'project limits')
    })
  }

  /** Reads a folder's set-up again, so that changed rules hold and their patterns cover new files. */
  load(cwd: string, files: readonly SetupFile[], agent: Agent | undefined): Setup {
    const places = { ...placesOf(this.#ctx), cwd }
    const { trust, safe } = this.#options
    // The flag must not cover a file that the agent itself has written, in this run or for the next.
    const isFirstLook = !this.#setups.has(realPath(cwd)) && agent?.session.header.origin !== 'subagent'
    const setup = readSetup(files, places, { safe, trust: trust && isFirstLook }, this.#trustedForRun)
    if (trust) setup.readOnlyPaths.push(...possibleSetupFiles(places).map(({ path }) => path))
    this.#setups.set(realPath(cwd), setup)
    for (const warning of setup.warnings) this.#warn(warning)
    return setup
  }

  /** Gives a top-level session its project's grants, once, and its MCP servers if the host has not started those. */
  async start(agent: Agent, cwd: string, setup: Setup): Promise<void> {
    if (this.#started.has(agent) || agent.session.header.origin === 'subagent') return
    this.#started.add(agent)
    const subject = { workspaceRoot: realPath(cwd), sessionId: agent.session.id }
    for (const grant of setup.grants) await this.#ctx.get('keelGrants')?.add(subject, grant, 'session')
    const running = this.#setups.get(realPath(placesOf(this.#ctx).cwd))?.servers ?? []
    await this.mountServers(
      agent.ctx,
      setup.servers.filter((file) => !running.some(({ path }) => path === file.path)),
    )
  }

  async mountServers(ctx: Context, files: readonly SetupFile[]): Promise<void> {
    for (const { path, folder } of files) {
      try {
        const { mountServers, readServersFile } = await import('@dsh-keel/dsh-mcp-client/servers')
        const { mcpServers } = await readServersFile(path)
        await mountServers(ctx, mcpServers, { source: path, cwd: folder, env: placesOf(this.#ctx).env })
      } catch (error) {
        this.#warn(`${errorMessage(error)} Going on without its servers.`)
      }
    }
  }

  /** No sandbox keeps a command with full access from a denied file, so one that plainly names the file is refused. */
  #deniedFileIn({ agent, name, arguments: args }: ToolExecution): Rule | undefined {
    if (name !== 'bash' || !isRecord(args) || typeof args.command !== 'string') return undefined
    const mode = this.#ctx.get('sandboxPolicy')?.resolve({ session: agent?.session }).mode ?? FULL_ACCESS
    if (mode !== FULL_ACCESS && args.sandbox_permissions !== FULL_ACCESS) return undefined
    const places = placesOf(this.#ctx)
    const workdir = resolve(agent?.session.header.cwd ?? places.cwd, String(args.workdir ?? '.'))
    for (const { tool, path } of filesNamedIn(args.command, workdir, places.userHome)) {
      const rule = this.#match('deny', { agent, name: tool, arguments: { file_path: path } })
      // A rule for the whole tool, such as a bare `Edit`, says nothing about files.
      if (rule?.args.length) return rule
    }
    return undefined
  }

  /** The limits of the host's folder hold everywhere, as for a subagent that works in a copy of it. */
  #narrowing(cwd: string): Setup[] {
    const folders = new Set([cwd, placesOf(this.#ctx).cwd].map((folder) => realPath(folder)))
    return [...folders].flatMap((folder) => this.#setups.get(folder) ?? [])
  }

  #match(action: RuleAction, call: { agent?: Agent; name: string; arguments?: unknown }): Rule | undefined {
    const places = placesOf(this.#ctx)
    const cwd = call.agent?.session.header.cwd ?? places.cwd
    const setups = action === 'allow' ? [this.#setups.get(realPath(cwd)) ?? []].flat() : this.#narrowing(cwd)
    const rules = setups.flatMap((setup) => setup.rules[action])
    const args = call.name === 'web_fetch' ? withHost(call.arguments) : call.arguments
    return firstMatch(rules, { ...places, cwd, name: call.name, arguments: args })
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) this.#ctx.logger.warn('%s', message)
    this.#warned.add(message)
  }
}

/** A `WebFetch` rule is about the host, which a URL can spell in many ways. */
function withHost(args: unknown): unknown {
  if (!isRecord(args) || !URL.canParse(String(args.url))) return args
  return { ...args, host: new URL(String(args.url)).hostname.replace(/\.$/, '') }
}
