import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Session } from '@dsh-keel/dsh-session'
import type { ModelSelection } from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    agentDefaultModel: AgentDefaultModel
  }
}

export interface DefaultModelConfig extends ModelSelection {
  /** A resumed session keeps the model that it last used. */
  preferSessionModel?: boolean
}

/** `ctx.agentDefaultModel`: the model of an agent that was given none. */
export class AgentDefaultModel extends Service {
  static Config: Schema<DefaultModelConfig> = Schema.object({
    provider: Schema.string().required(),
    model: Schema.string().required(),
    reasoningEffort: Schema.string(),
    preferSessionModel: Schema.boolean().default(false),
  })

  private readonly config: DefaultModelConfig

  constructor(ctx: Context, config: DefaultModelConfig) {
    super(ctx, 'agentDefaultModel')
    this.config = config
  }

  currentSelection(session?: Session): ModelSelection {
    const header = this.config.preferSessionModel ? session?.requestHeader() : undefined
    const { provider, model, reasoningEffort } = header?.config ?? this.config
    const chosen = reasoningEffort !== undefined && !header?.adapterDefaults?.reasoningEffort
    return { provider, model, ...(chosen && { reasoningEffort }) }
  }
}

export default AgentDefaultModel
