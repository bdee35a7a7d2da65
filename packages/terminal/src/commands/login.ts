// Storing an API key, on the first run and with /login.
import { errorCode, errorMessage, placesOf } from '@dsh-keel/dsh-common'
import { saveDefaultModel, saveKey } from '@dsh-keel/dsh-conversation/setup'
import { credentialFiles, findCredential } from '@dsh-keel/dsh-credentials'
import type { LlmProviderInfo } from '@dsh-keel/dsh-llm'
import { secretField } from '../dialogs/fields.ts'
import { Picker, type Choice } from '../dialogs/picker.ts'
import { renderNote } from '../show/entries.ts'
import { renderMarkdown } from '../text/markdown.ts'
import type { Ui } from '../ui.ts'
import { completeByMenu } from './menu.ts'
import type { ChatCommand } from './types.ts'

type KeyedProvider = LlmProviderInfo & { apiKeyEnv: string }

/** The provider of the chat's model, if it needs a key and has none. */
export async function providerWithoutKey(ui: Ui): Promise<KeyedProvider | undefined> {
  const provider = keyedProviders(ui).find(({ id }) => id === ui.conversation.agent.options.provider)
  return provider && !(await findCredential(ui.ctx, provider.apiKeyEnv)) ? provider : undefined
}

export const login: ChatCommand = {
  name: 'login',
  description: 'Store an API key',
  async run(invocation) {
    const { ui, show } = invocation
    const places = placesOf(ui.ctx)
    const say = (text: string): void => ui.print(renderNote(text, ui.width))
    const lacking = await providerWithoutKey(ui)
    if (lacking) ui.print(renderMarkdown(explainChoices(lacking, credentialFiles(places).credentials), ui.width))

    const providers = keyedProviders(ui)
    if (providers.length === 0) return 'No provider here needs a key.'
    const found = await Promise.all(providers.map(({ apiKeyEnv }) => findCredential(ui.ctx, apiKeyEnv)))
    const choices: Choice<KeyedProvider | undefined>[] = providers.map((provider, index) => ({
      value: provider,
      label: provider.name,
      detail: `${provider.apiKeyEnv}${found[index] ? ' is set' : ''}`,
    }))
    const selected = providers.findIndex(({ id }) => id === ui.conversation.agent.options.provider)
    const picker = new Picker('Which provider?', [...choices, { value: undefined, label: 'Not now' }], { selected })
    const [provider] = (await show(picker)) ?? []
    if (!provider) return 'No key was stored. /login asks again.'

    const { apiKeyEnv, name, id } = provider
    const existing = found[providers.indexOf(provider)]
    for (let isSaved = Boolean(existing && lacking); !isSaved;) {
      const key = await show(secretField(`Paste your ${name} key`, 'It is not shown · Enter saves · Esc cancels'))
      if (!key) return 'No key was stored. /login asks again.'
      try {
        const { path, notes } = await saveKey(ui.ctx, { provider: id, variable: apiKeyEnv, key }, invocation.signal)
        for (const line of [`Saved ${apiKeyEnv} in ${path} (mode 0600).`, ...notes]) say(line)
        isSaved = true
      } catch (error) {
        if (errorCode(error) !== 'AUTH' && errorCode(error) !== 'INVALID_CREDENTIAL') throw error
        say(errorMessage(error))
      }
    }

    const { conversation } = ui
    const line =
      id === conversation.agent.options.provider ? undefined : await completeByMenu(invocation, `/model ${id}/`)
    if (!line) return undefined
    await conversation.configure({ model: line.slice('/model '.length) })
    // Otherwise the next start would ask for the same missing key again.
    const saved = lacking
      ? `, saved as the default in ${await saveDefaultModel(ui.ctx, conversation.agent.options)}`
      : ''
    return `Model: ${conversation.choices.model}${saved}`
  },
}

function keyedProviders({ ctx }: Ui): KeyedProvider[] {
  const providers = ctx.llm.listProviders().filter((info): info is KeyedProvider => info.apiKeyEnv !== undefined)
  const isCurrent = ({ id }: KeyedProvider): boolean => id === ctx.get('agentDefaultModel')?.currentSelection().provider
  return [...providers.filter(isCurrent), ...providers.filter((provider) => !isCurrent(provider))]
}

function explainChoices({ name, apiKeyEnv }: KeyedProvider, keyFile: string): string {
  return [
    `**No API key was found for ${name}.** You can:`,
    `- Choose a provider below and paste its key. It is kept in \`${keyFile}\`, which only you can read.`,
    `- Or set \`${apiKeyEnv}\` in your shell.`,
    '- Or use a local server, which needs no key: `dsh --base-url http://localhost:11434/v1`',
  ].join('\n')
}
