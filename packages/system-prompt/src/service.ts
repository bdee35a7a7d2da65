import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import {
  Dispatcher,
  errorMessage,
  HarnessError,
  pluginNameOf,
  randomUUID,
  ScopedRegistry,
  type Registration,
  type Scope,
} from '@dsh-keel/dsh-common'
import type { ToolSchema } from '@dsh-keel/dsh-llm'
import { VARIABLE_NAME, type PromptAssembly, type PromptPart } from './assembly.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    systemPrompt: SystemPrompt
  }
  interface Events {
    /** Waterfall over the assembled parts, before variables are expanded. */
    'system-prompt/assemble'(
      assembly: PromptAssembly,
      context: AssembleContext,
      next: () => Promise<PromptAssembly>,
    ): Promise<PromptAssembly> | PromptAssembly
    /** A section, context, variable or tool source came or went. */
    'system-prompt/change'(): void
  }
}

/** Whom a prompt is for. `agent` and `scope` are two names for the same thing. */
export interface AssembleContext {
  agent?: Scope
  scope?: Scope
  signal?: AbortSignal
}

export interface PromptContext {
  name: string
  /** Ascending. The identity is at -100, the persona at 0, and tool guidance from 100 to 199. */
  order: number
  text: string | ((context: AssembleContext) => string | undefined)
  /**
   * Whether `{{name}}` is expanded. By default it is in a string. In what a function returns, it is only if the
   * same plugin defined the variable, or the function's own code spells it out.
   */
  interpolate?: boolean
}

export interface PromptSection extends PromptContext {
  /** This section is the whole prompt. */
  complete?: boolean
  /** The section is about this tool, and is left out for an agent that lacks it. */
  tool?: string
}

export interface SystemPromptConfig {
  /** Who the agent is and how it works. It opens the system prompt. */
  persona?: string
  /** Another name for `persona`. */
  personaPrefix?: string
  /** Text that ends the system prompt. */
  personaSuffix?: string
  /** Begin with one sentence that names Keel. */
  includeHarnessIdentity?: boolean
  /** Tell the model about things that change, such as its sandbox mode. */
  includeRuntimeContext?: boolean
  /** Tool names, in the order in which the model sees them. It must hold `<unlisted-tools>`. */
  toolOrder?: string[]
}

type ToolSource = (context: AssembleContext) => { schemas: readonly ToolSchema[] }
type ToolSelector = (schemas: readonly ToolSchema[], context: AssembleContext) => readonly ToolSchema[]
type Variables = ReadonlyMap<string, Registration<unknown>>

const IDENTITY = 'You are an AI agent running in Keel, a harness that gives you tools and records what you do.'

/** A section of this name, added through `agent.ctx`, replaces the persona for that agent. */
export const PERSONA_SECTION = 'deployment:persona'
export const PERSONA_ORDER = 0
/** In `toolOrder`, the place of every tool that is not named. */
export const TOOL_ORDER_REST = '<unlisted-tools>'

/** `ctx.systemPrompt`: gathers what plugins want the model to know. The same inputs give the same bytes. */
export class SystemPrompt extends Service {
  static Config: Schema<SystemPromptConfig> = Schema.object({
    persona: Schema.string(),
    personaPrefix: Schema.string(),
    personaSuffix: Schema.string(),
    includeHarnessIdentity: Schema.boolean().default(true),
    includeRuntimeContext: Schema.boolean().default(true),
    toolOrder: Schema.array(Schema.string()),
  })

  private readonly changed = (): void => this.events.broadcast('system-prompt/change')
  private readonly sections = new ScopedRegistry<PromptSection>('prompt section', this.changed)
  private readonly contexts = new ScopedRegistry<PromptContext>('prompt context', this.changed)
  private readonly variables = new ScopedRegistry<(context: AssembleContext) => string | undefined>(
    'prompt variable',
    this.changed,
  )
  private readonly toolSources = new ScopedRegistry<ToolSource>('tool source', this.changed)
  private readonly toolSelectors = new ScopedRegistry<ToolSelector>('tool selector', this.changed)
  private readonly suppressions = new ScopedRegistry<true>('context suppression', this.changed)
  private readonly events: Dispatcher
  private readonly config: SystemPromptConfig

  constructor(ctx: Context, config: SystemPromptConfig = {}) {
    super(ctx, 'systemPrompt')
    this.events = new Dispatcher(ctx)
    this.config = config
    if (config.toolOrder?.length && !config.toolOrder.includes(TOOL_ORDER_REST)) {
      throw new HarnessError(
        `toolOrder must hold "${TOOL_ORDER_REST}", the place of all other tools.`,
        'INVALID_CONFIG',
      )
    }
    if (config.includeHarnessIdentity !== false) this.section({ name: 'harness:identity', order: -100, text: IDENTITY })
    const persona = [config.personaPrefix, config.persona].filter(Boolean).join('\n\n')
    this.section({ name: PERSONA_SECTION, order: PERSONA_ORDER, text: persona })
    if (config.personaSuffix)
      this.section({ name: 'deployment:persona-suffix', order: 1e6, text: config.personaSuffix })
  }

  /** Adds to the system prompt. Text that changes between steps breaks the provider's cache: use `context`. */
  section(section: PromptSection): () => void {
    return addPart(this.sections, this.ctx, section)
  }

  /** Adds to a user message that is sent again only when its text changes. */
  context(context: PromptContext): () => void {
    return addPart(this.contexts, this.ctx, context)
  }

  /** Defines `{{name}}`. */
  variable(name: string, value: (context: AssembleContext) => string | undefined): () => void {
    if (!VARIABLE_NAME.test(name)) {
      throw new HarnessError(`The prompt variable name "${name}" must match ${VARIABLE_NAME}.`, 'INVALID_PROMPT_PART')
    }
    return this.variables.add(this.ctx, name, value)
  }

  /** Leaves the contexts out: for one agent through `agent.ctx`, else for all. */
  suppressRuntimeContext(): () => void {
    return this.suppressions.add(this.ctx, randomUUID(), true)
  }

  /** Supplies tool schemas. The tool registry calls this; other plugins register tools there. */
  tools(source: ToolSource): () => void {
    return this.toolSources.add(this.ctx, randomUUID(), source)
  }

  /** Chooses which of the supplied tools a request lists. The sections about a tool that is left out go with it. */
  selectTools(selector: ToolSelector): () => void {
    return this.toolSelectors.add(this.ctx, randomUUID(), selector)
  }

  async assemble(given: AssembleContext = {}): Promise<PromptAssembly> {
    const { events, config } = this
    const scope = given.agent ?? given.scope
    const context = { ...given, agent: scope, scope }

    const defined = this.variables.visible(scope)
    const variables = [...defined].map(([name, { value }]) => [name, value(context)])
    const schemas = [...this.toolSources.visible(scope).values()].flatMap(({ value }) => value(context).schemas)
    const selectors = [...this.toolSelectors.visible(scope).values()]
    const selected = selectors.reduce<readonly ToolSchema[]>((rest, { value }) => value(rest, context), schemas)
    const tools = orderTools(selected, config.toolOrder)
    const sections = partsOf(
      this.sections,
      context,
      defined,
      ({ tool }) => !tool || tools.some(({ name }) => name === tool),
    )
    const hasContexts = config.includeRuntimeContext !== false && this.suppressions.visible(scope).size === 0
    const complete = sections.findLast(({ name }) => this.sections.get(name, scope)?.value.complete)
    const assembly: PromptAssembly = {
      sections: complete ? [complete] : sections,
      contexts: hasContexts ? partsOf(this.contexts, context, defined) : [],
      // The schemas are frozen and shared between steps. A listener may edit them, so it gets copies.
      tools: events.hasListeners('system-prompt/assemble') ? structuredClone(tools) : tools,
      variables: Object.fromEntries(variables),
    }
    return events.waterfall(scope, 'system-prompt/assemble', [assembly, context], () => assembly)
  }
}

/** A part with no name, which upstream lets pass, goes by its plugin's. */
function addPart<Part extends PromptContext>(registry: ScopedRegistry<Part>, ctx: Context, part: Part): () => void {
  const name = part?.name ?? pluginNameOf(ctx)
  const hasText = typeof part?.text === 'string' || typeof part?.text === 'function'
  if (hasText && typeof name === 'string' && Number.isFinite(part.order)) return registry.add(ctx, name, part)
  const message = `Prompt part "${name}" needs a name, a numeric order, and text that is a string or a function.`
  throw new HarnessError(message, 'INVALID_PROMPT_PART')
}

function partsOf<Part extends PromptContext>(
  registry: ScopedRegistry<Part>,
  context: AssembleContext,
  variables: Variables,
  applies: (part: Part) => boolean = () => true,
): PromptPart[] {
  return [...registry.visible(context.scope)]
    .filter(([, { value }]) => applies(value))
    .sort(([, a], [, b]) => a.value.order - b.value.order)
    .map(([name, { value: part, plugin }]) => {
      try {
        const text = typeof part.text === 'string' ? part.text : (part.text(context) ?? '')
        if (typeof text !== 'string') throw new TypeError('its text function must return a string, and not a promise')
        const interpolate =
          part.interpolate ??
          (typeof part.text === 'string' || (text.includes('{{') && authored(part.text, plugin, variables)))
        return { name, text, interpolate, plugin }
      } catch (cause) {
        const message = `Prompt part "${name}" of plugin "${plugin}" failed: ${errorMessage(cause)}`
        throw new HarnessError(message, 'INVALID_PROMPT_PART', { cause })
      }
    })
}

/**
 * The variables that a text function's author means to have expanded. Other braces in its result are data.
 * It reads the function's source because plugins depend on that: upstream expands `() => 'In {{cwd}}'`, and nothing else
 * tells those braces from the ones in a note or a file that the function also returns.
 */
function authored(text: PromptContext['text'], plugin: string, variables: Variables): string[] {
  const code = String(text)
  return [...variables].flatMap(([name, variable]) =>
    variable.plugin === plugin || code.includes(`{{${name}}}`) ? name : [],
  )
}

function orderTools(tools: readonly ToolSchema[], order: readonly string[] = []): ToolSchema[] {
  const rank = ({ name }: ToolSchema): number => order.indexOf(order.includes(name) ? name : TOOL_ORDER_REST)
  return tools.toSorted((a, b) => rank(a) - rank(b) || (a.name < b.name ? -1 : 1))
}
