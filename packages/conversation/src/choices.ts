import type { Context } from '@deepseek-ai/cordis'
import type { Agent, ModelSelection } from '@dsh-keel/dsh-agent'
import type {} from '@dsh-keel/dsh-approval/permission'
import { sameJson, usageError } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-plan-mode'
import { parseModelName } from './models.ts'
import type { Choices } from './types.ts'

/** What the agent's next request and next call will use. */
export function choicesOf(ctx: Context, agent: Agent): Choices {
  const { options, session } = agent
  const { active, pending = active } = ctx.get('planMode')?.get(agent) ?? {}
  return {
    model: options.model && `${options.provider}/${options.model}`,
    effort: options.reasoningEffort,
    permission: ctx.get('permissionPresets')?.current(session),
    ...(pending && { plan: true }),
  }
}

/** Checks every choice, and only then applies and logs them, so that a mistake in one changes nothing. */
export async function applyChoices(ctx: Context, agent: Agent, choices: Choices): Promise<void> {
  const { model, effort, permission, plan } = choices
  const planMode = ctx.get('planMode')
  if (plan && !planMode) throw usageError('Plan mode needs the row @deepseek-ai/dsh-plan-mode.')
  const selection = model || effort ? await checkModel(ctx, agent, model, effort) : undefined
  if (permission) {
    const presets = ctx.get('permissionPresets')
    if (!presets) throw usageError('There are no permission presets. Add the row @deepseek-ai/dsh-permission-presets.')
    presets.set(agent.session, permission)
  }
  if (selection) chooseModel(agent, selection)
  if (plan !== undefined) planMode?.set(agent, plan)
}

/** Gives a fork or a new session what its open parent has now, even where a command-line flag says otherwise. */
export function copyChoices(ctx: Context, parent: Agent, agent: Agent): void {
  const { provider, model, reasoningEffort } = parent.options
  if (provider && model && !sameJson(parent.options, agent.options))
    chooseModel(agent, { provider, model, reasoningEffort })
  const presets = ctx.get('permissionPresets')
  const permission = presets?.current(parent.session)
  if (permission && presets?.names.includes(permission)) presets.set(agent.session, permission)
  ctx.get('planMode')?.set(agent, choicesOf(ctx, parent).plan ?? false)
}

export function chooseModel(agent: Agent, { provider, model, reasoningEffort }: ModelSelection): void {
  const selection = { provider, model, ...(reasoningEffort !== undefined && { reasoningEffort }) }
  agent.selectModel(selection)
  if (!sameJson(agent.session.latest('model/selected')?.data, selection))
    agent.session.append('model/selected', selection)
}

async function checkModel(
  ctx: Context,
  { options }: Agent,
  name: string | undefined,
  effort: string | undefined,
): Promise<ModelSelection> {
  const llm = ctx.get('llm')!
  if (!name && !options.model) throw usageError('Choose a model before its reasoning effort.')
  const selection = parseModelName(llm, name || `${options.provider}/${options.model}`, options.provider)
  if (!effort || effort === 'default') return selection
  await llm.prepareCall({ ...selection, reasoningEffort: effort })
  return { ...selection, reasoningEffort: effort }
}
