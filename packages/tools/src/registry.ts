import type { Context } from '@deepseek-ai/cordis'
import {
  didYouMean,
  HarnessError,
  isRecord,
  ScopedRegistry,
  scopeOf,
  snapshotJson,
  type Registration,
  type Scope,
} from '@dsh-keel/dsh-common'
import type { ToolSchema } from '@dsh-keel/dsh-llm'
import { assertSupportedJsonSchema } from './compile.ts'
import type { ToolDefinition, ToolGuard } from './types.ts'

/** Only code mode's tool may have this name, since guards and the reviewer judge its inner calls in its place. */
export const RUN_CODE_NAME = 'run_code'

/** Upstream's stock tools that may be missing here. A restriction written for upstream may name them, and is no typo. */
const UPSTREAM_ONLY_TOOLS: ReadonlySet<string> = new Set(
  `run_code web_search web_fetch read_image str_replace_editor exit_plan_mode send_message interrupt_agent list_agents
  get_goal create_goal update_goal workflow ralph`.split(/\s+/),
)

/** Hides global tools from one agent. Several restrictions intersect. */
export interface ToolRestriction {
  allow?: readonly string[]
  deny?: readonly string[]
}

export interface RegisteredTool {
  definition: ToolDefinition
  /** Frozen at registration, so that every request shares it. */
  schema: ToolSchema
}

/** Which tools and guards exist, and which of them an agent sees. */
export class ToolRegistry {
  readonly #tools: ScopedRegistry<RegisteredTool>
  readonly #guards = new ScopedRegistry<ToolGuard>('tool guard')
  readonly #restrictions: ScopedRegistry<ToolRestriction>
  readonly #guardParents = new ScopedRegistry<Scope>('guard parent')
  #serial = 0

  /** @param changed Called when the tools that some agent sees may have changed. */
  constructor(changed: () => void) {
    this.#tools = new ScopedRegistry('tool', changed)
    this.#restrictions = new ScopedRegistry('tool restriction', changed)
  }

  addTool(ctx: Context, definition: ToolDefinition, isRunCode = false): () => void {
    checkDefinition(definition, isRunCode)
    const { name, description = '', parameters = { type: 'object', properties: {} } } = definition
    return this.#tools.add(ctx, name, { definition, schema: snapshotJson({ name, description, parameters }) })
  }

  addGuard(ctx: Context, guard: ToolGuard): () => void {
    if (typeof guard !== 'function') throw new HarnessError('tools.guard takes a function.', 'INVALID_GUARD')
    return this.#guards.add(ctx, `${++this.#serial}`, guard)
  }

  addGuardParent(ctx: Context, parent: Scope): () => void {
    if (!scopeOf(ctx)) throw new HarnessError('Call tools.inheritGuards through agent.ctx.', 'INVALID_GUARD')
    return this.#guardParents.add(ctx, 'parent', parent)
  }

  addRestriction(ctx: Context, { allow, deny }: ToolRestriction): () => void {
    if (!scopeOf(ctx)) {
      throw new HarnessError('tools.restrict applies to one agent: call it through agent.ctx.', 'INVALID_RESTRICTION')
    }
    const known = this.#tools.visible()
    for (const name of [...(allow ?? []), ...(deny ?? [])]) {
      if (known.has(name) || UPSTREAM_ONLY_TOOLS.has(name)) continue
      const message = `Cannot restrict the unknown tool "${name}".${didYouMean(name, known.keys())}`
      throw new HarnessError(message, 'INVALID_RESTRICTION')
    }
    return this.#restrictions.add(ctx, `${++this.#serial}`, snapshotJson({ allow, deny }))
  }

  get(name: string, scope: Scope | undefined): Registration<RegisteredTool> | undefined {
    const tool = this.#tools.get(name, scope)
    return tool && this.#admits(tool, scope) ? tool : undefined
  }

  /** The frozen schemas of the tools that `scope` sees. */
  schemas(scope: Scope | undefined): ToolSchema[] {
    const tools = [...this.#tools.visible(scope).values()]
    return tools.filter((tool) => this.#admits(tool, scope)).map((tool) => tool.value.schema)
  }

  guards(scope: Scope | undefined): Registration<ToolGuard>[] {
    const parent = this.#guardParents.get('parent', scope)?.value
    return [...new Set([...this.#guards.visible(scope).values(), ...(parent ? this.guards(parent) : [])])]
  }

  #admits(tool: Registration<RegisteredTool>, scope: Scope | undefined): boolean {
    if (tool.scope) return true
    const { name } = tool.value.schema
    for (const { value: rule } of this.#restrictions.visible(scope).values()) {
      if (rule.allow?.includes(name) === false || rule.deny?.includes(name)) return false
    }
    return true
  }
}

function checkDefinition(tool: ToolDefinition, isRunCode: boolean): void {
  const check = (valid: unknown, problem: string): void => {
    if (!valid) throw new HarnessError(`Tool ${JSON.stringify(tool?.name)} ${problem}.`, 'INVALID_TOOL')
  }
  check(typeof tool?.name === 'string' && tool.name, 'needs a name')
  check(isRunCode || tool.name !== RUN_CODE_NAME, 'has a reserved name')
  check(typeof tool.execute === 'function', 'needs an execute function')
  check(tool.output?.schema && typeof tool.output.render === 'function', 'needs output: { schema, render }')
  check(tool.parameters === undefined || isRecord(tool.parameters), 'needs a JSON Schema object as its parameters')
  check(tool.timeoutMs === undefined || tool.timeoutMs > 0, 'needs a timeoutMs above 0')
  assertSupportedJsonSchema(tool.output.schema, `tool "${tool.name}" output.schema`)
}
