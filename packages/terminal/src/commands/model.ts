import type { ModelSelection } from '@dsh-keel/dsh-agent'
import { didYouMean, HarnessError, untilAborted } from '@dsh-keel/dsh-common'
import { resolveCredential } from '@dsh-keel/dsh-common/credentials'
import { textField } from '../dialogs/fields.ts'
import { Picker, type Choice } from '../dialogs/picker.ts'
import type { ChatCommand, Invocation } from './types.ts'

const LISTING_TIMEOUT_MS = 3000

export const model: ChatCommand = {
  name: 'model',
  description: 'Switch to another model',
  input: { hint: '[provider/id]' },
  async run(invocation) {
    const { ui, argument } = invocation
    const chosen = argument ? parseModel(invocation, argument) : await chooseAnyModel(invocation)
    if (!chosen) return
    ui.conversation.agent.selectModel(chosen)
    return `Model: ${ui.conversation.model}`
  },
}

/**
 * Offers the models of the current provider and of those that have a key. A listing can be a request to a
 * server, so the other providers, such as local ones on their usual ports, are asked only when they are picked.
 */
async function chooseAnyModel(invocation: Invocation): Promise<ModelSelection | undefined> {
  const { ctx, conversation } = invocation.ui
  const offers = ctx.llm.listProviders().map(async ({ id, apiKeyEnv }): Promise<Choice<string>[]> => {
    const inUse = id === conversation.agent.options.provider || (apiKeyEnv && (await resolveCredential(apiKeyEnv)))
    return [...(inUse ? await modelsOf(invocation, id) : []), { value: `${id}/`, label: `${id}/…` }]
  })
  const choices = (await Promise.all(offers)).flat()
  const selected = choices.findIndex(({ value }) => value === conversation.model)
  const [picked] = (await invocation.show(new Picker('Which model?', choices, { search: true, selected }))) ?? []
  if (picked?.endsWith('/')) return chooseModelOf(invocation, picked.slice(0, -1))
  return picked === undefined ? undefined : parseModel(invocation, picked)
}

/** Offers what one provider lists, and a way to name any other model of it. */
export async function chooseModelOf(invocation: Invocation, provider: string): Promise<ModelSelection | undefined> {
  const { show } = invocation
  const title = `Which model of ${provider}?`
  const listed = await modelsOf(invocation, provider)
  const picker = new Picker(title, [...listed, { value: '', label: 'Another model…' }], { search: true })
  const picked = listed.length > 0 ? (await show(picker))?.[0] : ''
  const name = picked === '' ? await show(textField(title, 'Type its id · Enter switches · Esc cancels')) : picked
  return name ? parseModel(invocation, name.startsWith(`${provider}/`) ? name : `${provider}/${name}`) : undefined
}

async function modelsOf({ ui, signal }: Invocation, provider: string): Promise<Choice<string>[]> {
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(LISTING_TIMEOUT_MS)])
  // A listing is advisory, so a provider that does not answer just adds nothing.
  const listed = await untilAborted(ui.ctx.llm.listModels(provider), deadline).catch(() => [])
  const current = ui.conversation.model
  const names = [
    ...(current.startsWith(`${provider}/`) ? [current] : []),
    ...listed.map(({ id }) => `${provider}/${id}`),
  ]
  return [...new Set(names)].map((name) => ({
    value: name,
    label: name,
    detail: name === current ? 'current' : undefined,
  }))
}

/** Reads a name as `--model` does. A name with no provider is a model of the current one. */
function parseModel({ ui }: Invocation, name: string): ModelSelection {
  const known = ui.ctx.llm.listProviders().map(({ id }) => id)
  const [, given = ui.conversation.agent.options.provider ?? '', id = ''] = /^(?:([^/]*)\/)?(.*)$/s.exec(name)!
  const provider = given === 'deepseek' && !known.includes(given) ? 'deepseek-official' : given
  if (!known.includes(provider)) {
    const hint = didYouMean(provider, known) || ` The providers are: ${known.join(', ')}.`
    throw new HarnessError(`There is no provider "${provider}".${hint}`, 'NO_ADAPTER')
  }
  if (!/^\S+$/.test(id)) throw new HarnessError(`"${name}" names no model. Write provider/id.`, 'USAGE')
  return { provider, model: id }
}
