import type { ModelSelection } from '@dsh-keel/dsh-agent'
import { resolveCredential } from '@dsh-keel/dsh-credentials'
import { listModelNames, parseModelName } from '@dsh-keel/dsh-conversation'
import { textField } from '../dialogs/fields.ts'
import { Picker, type Choice } from '../dialogs/picker.ts'
import type { ChatCommand, Invocation } from './types.ts'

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
  const listed = await listModelNames(ui.ctx.llm, signal, [provider])
  const current = ui.conversation.model
  const names = [...(current.startsWith(`${provider}/`) ? [current] : []), ...listed]
  return [...new Set(names)].map((name) => ({
    value: name,
    label: name,
    detail: name === current ? 'current' : undefined,
  }))
}

function parseModel({ ui }: Invocation, name: string): ModelSelection {
  return parseModelName(ui.ctx.llm, name, ui.conversation.agent.options.provider)
}
