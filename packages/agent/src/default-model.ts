import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { HarnessError } from '@dsh-keel/dsh-common'
import type { Session } from '@dsh-keel/dsh-session'
import type { SettingsOperation } from '@dsh-keel/dsh-settings'
import { providerNamed } from './helpers.ts'
import type { ModelSelection } from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    agentDefaultModel: AgentDefaultModel
  }
}

export interface DefaultModelConfig extends ModelSelection {
  /** A resumed session keeps the model that it last used. */
  preferSessionModel?: boolean
  /** This choice beats the model of an agent preset. `--model` sets it. */
  pinned?: boolean
  /** The address that `--base-url` gave, which sessions record. To set an address, use the provider's `baseURL`. */
  server?: string
}

const NAMESPACE = 'agent-default-model'

/** `ctx.agentDefaultModel`: the model of an agent that was given none. */
export class AgentDefaultModel extends Service {
  static Config: Schema<DefaultModelConfig> = Schema.object({
    /** The provider of the model that a new session uses. */
    provider: Schema.string().required(),
    /** That model's id at the provider. */
    model: Schema.string().required(),
    /** How hard the model thinks, such as `low` or `high`. */
    reasoningEffort: Schema.string(),
    preferSessionModel: Schema.boolean().default(false),
    pinned: Schema.boolean().default(false),
    server: Schema.string(),
  })

  readonly pinned: boolean
  readonly server: string | undefined
  private readonly config: DefaultModelConfig

  constructor(ctx: Context, config: DefaultModelConfig) {
    super(ctx, 'agentDefaultModel')
    this.config = { ...config }
    this.pinned = config.pinned ?? false
    this.server = config.server
    ctx.on('settings/updated', (ns, next) => {
      if (ns !== NAMESPACE || this.pinned) return
      const { provider, model, reasoningEffort } = next as ModelSelection
      Object.assign(this.config, { provider, model, reasoningEffort })
    })
  }

  /** Makes a model the default of new sessions, in this host and in later runs. */
  async saveSelection({ provider, model, reasoningEffort }: Partial<ModelSelection>): Promise<void> {
    await this.ctx.get('keelLaunch')?.need('settings')
    const settings = this.ctx.get('settings')
    if (!settings) {
      const message = 'This configuration has no saved settings. Add the row @deepseek-ai/dsh-settings-file.'
      throw new HarnessError(message, 'MISSING_SERVICE')
    }
    if (!settings.get(NAMESPACE)) settings.register(NAMESPACE, AgentDefaultModel.Config, { base: this.config })
    const changes = Object.entries({ provider, model, reasoningEffort }).map(([key, value]): SettingsOperation => ({
      op: value === undefined ? 'unset' : 'set',
      path: [key],
      value,
    }))
    await settings.mutate(NAMESPACE, changes)
  }

  currentSelection(session?: Session): ModelSelection {
    const { config } = this
    const known =
      this.ctx
        .get('llm')
        ?.listProviders()
        .map(({ id }) => id) ?? []
    const configured = { ...config, provider: providerNamed(config.provider, known) }
    const chosen = session?.latest('model/selected')?.data
    // A pinned `auto`, as --base-url alone gives, names a server and leaves the choice among its models open.
    if (chosen && (!this.pinned || (config.model === 'auto' && chosen.provider === configured.provider))) return chosen

    const header = config.preferSessionModel ? session?.requestHeader() : undefined
    const { provider, model, reasoningEffort } = header?.config ?? configured
    const hasEffort = reasoningEffort !== undefined && !header?.adapterDefaults?.reasoningEffort
    return { provider, model, ...(hasEffort && { reasoningEffort }) }
  }
}

export default AgentDefaultModel
