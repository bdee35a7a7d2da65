import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent, StartSource } from '@dsh-keel/dsh-agent'
import type {} from '@dsh-keel/dsh-agent/default-model'
import { didYouMean, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-system-prompt'
import type {} from './runtime/types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    agentPresets: AgentPresets
  }
}

/** A kind of agent. What it leaves out stays as configured for all agents. */
export interface AgentPreset {
  /** Tells a model when to delegate to it. */
  description?: string
  /** Replaces the persona in the system prompt. */
  prompt?: string
  /** The only tools that it has. */
  tools?: string[]
  provider?: string
  model?: string
  reasoningEffort?: string
}

export type ListedPreset = AgentPreset & { id: string; name: string }

export interface AgentPresetsConfig {
  /** Kinds of agent by name, each with its own prompt, tools and model. */
  presets: Record<string, AgentPreset>
}

const STANDARD = 'standard'

/** `ctx.agentPresets`: shapes each new agent by the `agentPreset` in its session's header. */
export class AgentPresets extends Service {
  static Config: Schema<Partial<AgentPresetsConfig>, AgentPresetsConfig> = Schema.object({
    presets: Schema.dict(
      Schema.object({
        description: Schema.string(),
        prompt: Schema.string(),
        // A plain array would default to [], which means no tools.
        tools: Schema.union([Schema.array(Schema.string())]),
        provider: Schema.string(),
        model: Schema.string(),
        reasoningEffort: Schema.string(),
      }),
    ),
  })

  private readonly presets: Map<string, AgentPreset>
  private readonly mounted = new WeakMap<Agent, string>()

  constructor(ctx: Context, { presets }: AgentPresetsConfig) {
    super(ctx, 'agentPresets')
    for (const [name, { provider, model }] of Object.entries(presets)) {
      if (!provider || model) continue
      throw new HarnessError(`Agent preset "${name}" names a provider, so it needs a model too.`, 'INVALID_CONFIG')
    }
    this.presets = new Map([[STANDARD, {}], ...Object.entries(presets)])
    ctx.on('agent/created', ({ agent, source }) => this.shape(agent, source))
  }

  /** The preset of a session that names none. */
  get defaultId(): string {
    return STANDARD
  }

  list(): ListedPreset[] {
    return [...this.presets].map(([id, preset]) => ({ ...preset, id, name: id }))
  }

  async resolve(id: string = STANDARD): Promise<ListedPreset> {
    return { ...this.get(id), id, name: id }
  }

  /** For the `setup` of a new agent: gives it this preset, whichever its header names. */
  async mount(agentCtx: Context, id: string = STANDARD): Promise<ListedPreset> {
    const { agent } = agentCtx
    if (!agent) throw new HarnessError("agentPresets.mount takes an agent's own context.", 'NO_AGENT')
    const preset = await this.resolve(id)
    this.mounted.set(agent, id)
    return preset
  }

  /** @throws HarnessError `UNKNOWN_PRESET` */
  get(name: string): AgentPreset {
    const preset = this.presets.get(name)
    if (preset) return preset
    const hint = didYouMean(name, this.presets.keys()) || ` The presets are: ${[...this.presets.keys()].join(', ')}.`
    throw new HarnessError(`There is no agent preset "${name}".${hint}`, 'UNKNOWN_PRESET')
  }

  private shape(agent: Agent, source: StartSource): void {
    const { agentPreset = STANDARD, isSeeded, origin, parentSession } = agent.session.header
    const name = this.mounted.get(agent) ?? agentPreset
    const parent = origin === 'subagent' && parentSession ? this.ctx.get('agents')?.get(parentSession) : undefined
    const inherited = parent !== undefined && name === (parent.session.header.agentPreset ?? STANDARD)
    // The parent has had the warning.
    if (inherited && !this.presets.has(name)) return
    if ((source === 'resume' || isSeeded) && !this.presets.has(name)) {
      this.ctx.logger.warn(
        'The agent preset "%s" of this session is not defined, so it goes on as "%s".',
        name,
        STANDARD,
      )
      return
    }
    const { prompt, tools, ...choice } = this.get(name)
    const hasOwnPersona =
      origin === 'subagent' && agent.session.latest('subagent/descriptor')?.data.persona !== undefined
    if (prompt !== undefined && !hasOwnPersona)
      agent.ctx.systemPrompt.section({ name: 'deployment:persona', order: 0, text: prompt })
    try {
      if (tools) agent.ctx.tools.restrict({ allow: tools })
    } catch (cause) {
      throw new HarnessError(`Agent preset "${name}": ${errorMessage(cause)}`, 'INVALID_CONFIG', { cause })
    }

    const { provider = agent.options.provider, model = agent.options.model, reasoningEffort } = choice
    // A model that the user chose over the preset's also holds for children of the same preset, and after a resume.
    const chosen = origin === 'subagent' ? undefined : agent.session.latest('model/selected')?.data
    const last = chosen ?? (source === 'resume' ? agent.session.requestHeader()?.config : undefined)
    const resumed = last && last.provider === agent.options.provider && last.model === agent.options.model
    const overridden = inherited || resumed || (origin !== 'subagent' && this.ctx.get('agentDefaultModel')?.pinned)
    if ((choice.model || reasoningEffort) && provider && model && !overridden) {
      agent.selectModel({ provider, model, reasoningEffort })
    }
  }
}

export default AgentPresets
