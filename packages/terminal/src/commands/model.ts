import type { ModelSelection } from '@dsh-keel/dsh-agent'
import { didYouMean, errorMessage, HarnessError, untilAborted } from '@dsh-keel/dsh-common'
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
    const providers = ui.ctx.llm.listProviders().map(({ id }) => id)
    const chosen = argument ? parseModel(invocation, argument) : await chooseModel(invocation, providers)
    if (!chosen) return
    ui.conversation.agent.selectModel(chosen)
    return `Model: ${ui.conversation.model}`
  },
}

/** Offers what the providers list, and a way to name any other model. */
export async function chooseModel(invocation: Invocation, providers: string[]): Promise<ModelSelection | undefined> {
  const { ui, signal, show } = invocation
  const listings = providers.map((provider) =>
    // A listing is advisory, so a provider that has no key or does not answer just adds nothing.
    untilAborted(
      ui.ctx.llm.listModels(provider),
      AbortSignal.any([signal, AbortSignal.timeout(LISTING_TIMEOUT_MS)]),
    ).then(
      (models) => models.map(({ id }) => `${provider}/${id}`),
      (error: unknown) => void ui.ctx.logger.debug('%s lists no models: %s', provider, errorMessage(error)),
    ),
  )
  const current = ui.conversation.model
  const listed = (await Promise.all(listings)).flatMap((names) => names ?? [])
  const names = new Set([
    ...(providers.some((provider) => current.startsWith(`${provider}/`)) ? [current] : []),
    ...listed,
  ])
  const choices: Choice<string>[] = [
    ...[...names].map((name) => ({ value: name, label: name, detail: name === current ? 'current' : undefined })),
    { value: '', label: 'Another model…' },
  ]
  const picked = names.size > 0 ? (await show(new Picker('Which model?', choices, { search: true })))?.[0] : ''
  if (picked !== '') return picked === undefined ? undefined : parseModel(invocation, picked)

  const [only] = providers.length === 1 ? providers : []
  const title = only
    ? `Which model of ${only}?`
    : `Which model? Write provider/id, with one of: ${providers.join(', ')}.`
  const typed = await show(textField(title, 'Enter switches · Esc cancels'))
  if (!typed) return undefined
  return parseModel(invocation, only && !typed.startsWith(`${only}/`) ? `${only}/${typed}` : typed)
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
