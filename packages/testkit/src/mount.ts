import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { format } from 'node:util'
import { Context, type Fiber, type Plugin } from '@deepseek-ai/cordis'
import { AgentRegistry, runTask, type Agent, type TaskOutcome } from '@dsh-keel/dsh-agent'
import { AgentDefaultModel } from '@dsh-keel/dsh-agent/default-model'
import * as agentLoop from '@dsh-keel/dsh-agent/loop'
import * as llmRetry from '@dsh-keel/dsh-agent/retry'
import { didYouMean, HarnessError } from '@dsh-keel/dsh-common'
import { CallId, LlmRuntime, textOf, type UserMessage } from '@dsh-keel/dsh-llm'
import { SessionStore, type SessionEvent, type SessionEventType } from '@dsh-keel/dsh-session'
import { SystemPrompt } from '@dsh-keel/dsh-system-prompt'
import { ToolRuntime, type ToolResult } from '@dsh-keel/dsh-tools'
import { ScriptedModel, type Script } from './scripted-model.ts'

/** A plugin, or a module that holds one. */
export type PluginModule = Plugin | { default: Plugin }

export type PluginEntry = PluginModule | readonly [plugin: PluginModule, config: unknown]

export interface MountOptions {
  /** A function gets the workspace, for config that names it. */
  plugins?: readonly PluginEntry[] | ((cwd: string) => readonly PluginEntry[])
  /** Serves the provider `scripted`, which agents use by default. */
  model?: Script | ScriptedModel
  /** Written into the workspace, by relative path. */
  files?: Record<string, string | Uint8Array>
  /** A workspace to use and keep. By default a new temp folder, which `dispose` removes. */
  cwd?: string
  /** Config of the core plugins, by row id. */
  config?: Partial<Record<'llm' | 'system-prompt' | 'tools' | 'agent-loop' | 'agent-default-model', object>>
}

/** A tool result from the log, flattened for assertions. */
export interface LoggedResult {
  callId: string
  text: string
  /** Set if the call failed. */
  code?: string
}

export interface TestApp {
  readonly ctx: Context
  readonly cwd: string
  readonly model: ScriptedModel
  readonly agent: Agent
  /** The warnings and errors that went to `ctx.logger`. */
  readonly warnings: readonly string[]
  /** Runs a turn of the agent. */
  run(task: string | UserMessage): Promise<TaskOutcome>
  /** Calls a tool through the real pipeline, with no model and no turn. */
  call(name: string, args?: unknown): Promise<ToolResult>
  events<K extends SessionEventType>(...types: K[]): SessionEvent<K>[]
  results(): LoggedResult[]
  /** Reads a file in the workspace. */
  read(path: string): Promise<string>
  /** Mounts one more plugin. Disposing the fiber unloads it. */
  use(plugin: PluginModule, config?: unknown): Promise<Fiber>
  /** Ends the agents, unloads the plugins in reverse order and removes the temp folder. */
  dispose(): Promise<void>
}

/**
 * Mounts the real core, a scripted model and the given plugins, and starts one agent.
 * @throws what a plugin threw while loading, or `PLUGIN_PENDING` if one lacks a service.
 */
export async function mount(options: MountOptions = {}): Promise<TestApp> {
  const cwd = options.cwd ?? (await realpath(await mkdtemp(join(tmpdir(), 'dsh-test-'))))
  const model = options.model instanceof ScriptedModel ? options.model : new ScriptedModel(options.model ?? [])
  const ctx = new Context()
  const warnings = collectWarnings(ctx)
  const fibers: Fiber[] = []

  const use = async (module: PluginModule, config?: unknown): Promise<Fiber> => {
    // In the CLI's bundle, a module without a default export may still have that key, with no value.
    const { fiber } = ctx.plugin((module as { default?: Plugin }).default ?? (module as Plugin), config).ctx
    fibers.push(fiber)
    return fiber.await()
  }
  const dispose = async (): Promise<void> => {
    await ctx.parallel('launch/stopping').catch((error) => ctx.logger.error(error))
    for (const fiber of fibers.splice(0).reverse()) await fiber.dispose()
    await ctx.fiber.dispose()
    if (!options.cwd) await rm(cwd, { recursive: true, force: true })
  }

  try {
    await writeFiles(cwd, options.files ?? {})
    const { plugins = [] } = options
    for (const entry of [...core(model, options), ...(typeof plugins === 'function' ? plugins(cwd) : plugins)]) {
      await (Array.isArray(entry) ? use(entry[0], entry[1]) : use(entry as PluginModule))
    }
    await assertActive(ctx, fibers)
    const { agent } = await ctx.agents.create({ meta: { cwd } })
    return { ctx, cwd, model, agent, warnings, use, dispose, ...conveniences(ctx, agent, cwd) }
  } catch (error) {
    await dispose()
    throw error
  }
}

function core(model: ScriptedModel, { config = {} }: MountOptions): PluginEntry[] {
  return [
    [LlmRuntime, config.llm],
    [SystemPrompt, config['system-prompt']],
    [ToolRuntime, config.tools],
    SessionStore,
    AgentRegistry,
    [AgentDefaultModel, config['agent-default-model'] ?? { provider: 'scripted', model: 'scripted' }],
    [agentLoop, config['agent-loop']],
    llmRetry,
    { name: 'scripted-model', inject: ['llm'], apply: (ctx: Context) => ctx.llm.registerAdapter(['scripted'], model) },
  ]
}

function conveniences(
  ctx: Context,
  agent: Agent,
  cwd: string,
): Pick<TestApp, 'run' | 'call' | 'events' | 'results' | 'read'> {
  let calls = 0
  return {
    run: (task) => runTask(agent, task),
    call: (name, args = {}) => {
      const callId = CallId(`test-${++calls}`)
      return ctx.tools.execute({ callId, name, arguments: args, agent, signal: new AbortController().signal })
    },
    events: (...types) => agent.session.eventsOfType(...types),
    results: () =>
      agent.session.eventsOfType('tool/result').map(({ data: { message, error } }) => ({
        callId: message.source.callId,
        text: textOf(message.content[0].content, '\n'),
        ...(error && { code: error.code }),
      })),
    read: (path) => readFile(resolve(cwd, path), 'utf8'),
  }
}

function collectWarnings(ctx: Context): string[] {
  const warnings: string[] = []
  ctx.logger.exporter({
    levels: { default: 2 },
    export: ({ type, args }) => void ((type === 'warn' || type === 'error') && warnings.push(format(...args))),
  })
  return warnings
}

async function writeFiles(cwd: string, files: NonNullable<MountOptions['files']>): Promise<void> {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(cwd, path)), { recursive: true })
    await writeFile(join(cwd, path), content)
  }
}

async function assertActive(ctx: Context, fibers: readonly Fiber[]): Promise<void> {
  // One plugin's activation can start another's, in any order.
  do await Promise.all(fibers.map((fiber) => fiber.await()))
  while (fibers.some((fiber) => fiber.inertia))

  for (const fiber of fibers) {
    const missing = Object.keys(fiber.inject).find((service) => ctx.get(service) === undefined)
    if (missing === undefined) continue
    const hint = didYouMean(missing, Object.keys(ctx.reflect.props)) || ' Add the plugin that provides it.'
    throw new HarnessError(`Plugin "${fiber.name}" waits for the service "${missing}".${hint}`, 'PLUGIN_PENDING')
  }
}
