import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { Dispatcher, placesOf, type Scope } from '@dsh-keel/dsh-common'
import type { ToolSchema } from '@dsh-keel/dsh-llm'
import type {} from '@dsh-keel/dsh-system-prompt'
import { coerceArguments } from './coerce.ts'
import { ToolRegistry, type ToolRestriction } from './registry.ts'
import { CallRun, type Pipeline, type ToolRun } from './run.ts'
import type { ToolDefinition, ToolExecutionInput, ToolGuard, ToolResult } from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    tools: ToolRuntime
  }
}

export interface ToolsConfig {
  /** By default `DSH_TOOLS_MODE`, or else `native`. */
  mode?: 'native' | 'code' | 'ptc' | 'both'
  /** How long a tool may take, unless it has a limit of its own. */
  defaultTimeoutMs: number
  /** Of a longer result, the model gets both ends and the path of a file with the rest. */
  maxResultChars: number
}

/** `ctx.tools`: the tools that agents can call, and the pipeline that every call goes through. */
export class ToolRuntime extends Service {
  static inject: string[] = ['systemPrompt']

  static Config: Schema<Partial<ToolsConfig>, ToolsConfig> = Schema.object({
    mode: Schema.union(['native', 'code', 'ptc', 'both']),
    defaultTimeoutMs: Schema.number().min(1).default(600_000),
    maxResultChars: Schema.natural().min(1000).default(100_000),
  })

  /** How `run_code` is offered: on demand (`native`), always (`both`), or in place of all other tools (`code`). */
  readonly mode: 'native' | 'code' | 'both'
  private readonly pipeline: Pipeline

  constructor(ctx: Context, given: Partial<ToolsConfig> = {}) {
    super(ctx, 'tools')
    const fromEnv = (placesOf(ctx).env.DSH_TOOLS_MODE || undefined) as ToolsConfig['mode']
    const {
      mode = 'native',
      defaultTimeoutMs,
      maxResultChars,
    } = ToolRuntime.Config({ ...given, mode: given.mode ?? fromEnv })
    this.mode = mode === 'ptc' ? 'code' : mode
    const events = new Dispatcher(ctx)
    const registry = new ToolRegistry(() => events.broadcast('tools/change'))
    const approver: Pipeline['approver'] = () => ctx.get('approval')
    this.pipeline = { registry, events, defaultTimeoutMs, maxResultChars, approver }
    ctx.systemPrompt.tools(({ scope }) => ({ schemas: registry.schemas(scope) }))
  }

  /** Through `agent.ctx`, the tool is that agent's alone and shadows a global one of the same name. */
  register(definition: ToolDefinition): () => void {
    return this.pipeline.registry.addTool(this.ctx, definition)
  }

  /** Registers the tool whose name `register` refuses. It must take each of its calls through this pipeline. */
  registerRunCode(definition: ToolDefinition): () => void {
    return this.pipeline.registry.addTool(this.ctx, definition, true)
  }

  guard(guard: ToolGuard): () => void {
    return this.pipeline.registry.addGuard(this.ctx, guard)
  }

  /** Subjects one agent's calls to the guards of another, too. Call it through `agent.ctx`. */
  inheritGuards(parent: Scope): () => void {
    return this.pipeline.registry.addGuardParent(this.ctx, parent)
  }

  /** Hides global tools from one agent. Call it through `agent.ctx`. */
  restrict(restriction: ToolRestriction): () => void {
    return this.pipeline.registry.addRestriction(this.ctx, restriction)
  }

  get(name: string, agent?: Scope): ToolDefinition | undefined {
    return this.pipeline.registry.get(name, agent)?.value.definition
  }

  /** The plugin that registered a tool. */
  ownerOf(name: string, agent?: Scope): string | undefined {
    return this.pipeline.registry.get(name, agent)?.plugin
  }

  schemas(agent?: Scope): ToolSchema[] {
    return structuredClone(this.pipeline.registry.schemas(agent))
  }

  /** Whether a call may overlap its neighbours. */
  executionMode(call: Pick<ToolExecutionInput, 'name' | 'arguments' | 'agent'>): { kind: 'parallel' | 'exclusive' } {
    try {
      const tool = this.get(call.name, call.agent)
      const isSafe = tool?.isConcurrencySafe?.(coerceArguments(tool.parameters, call.arguments)) === true
      return { kind: isSafe ? 'parallel' : 'exclusive' }
    } catch {
      return { kind: 'exclusive' }
    }
  }

  /** Runs the whole pipeline. It resolves even when the call fails, and logs nothing. */
  async execute(input: ToolExecutionInput): Promise<ToolResult> {
    const run = this.begin(input)
    if (await run.admit()) await run.dispatch()
    return run.settle()
  }

  /** `execute` in separate phases, for schedulers. */
  begin(input: ToolExecutionInput): ToolRun {
    return new CallRun(this.pipeline, input)
  }
}
