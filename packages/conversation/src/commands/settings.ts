// The commands that change a session's choices.
import { findCredential } from '@dsh-keel/dsh-credentials'
import { listModelNames, parseModelName } from '../models.ts'
import type { Menu } from '../types.ts'
import { refuseMistypedModel, saveDefaultModel } from './setup.ts'
import type { BuiltIn, CommandCall } from './types.ts'

export const model: BuiltIn = {
  name: 'model',
  description: 'Show the models, switch to another, or save the default',
  input: { hint: '[provider/id] [--default]' },
  async menu(call, argument) {
    const providers = call.ctx.get('llm')!.listProviders()
    const named = providers.find(({ id }) => argument === `${id}/`)?.id
    if (named)
      return {
        title: `Which model of ${named}?`,
        options: await modelsOf(call, named),
        typedPrefix: `/model ${named}/`,
      }
    if (argument) return undefined
    // A listing can be a request to a server, so a provider that is not in use is asked only when it is picked.
    const offers = providers.map(async ({ id, apiKeyEnv }) => {
      const inUse =
        id === call.chat.agent.options.provider || (apiKeyEnv && (await findCredential(call.ctx, apiKeyEnv)))
      return [...(inUse ? await modelsOf(call, id) : []), { line: `/model ${id}/`, label: `${id}/…` }]
    })
    return { title: 'Which model?', options: (await Promise.all(offers)).flat() }
  },
  async run({ ctx, chat, signal }, argument) {
    const words = argument.split(/\s+/)
    const name = words.filter((word) => word !== '--default' && word !== '--force').join(' ')
    if (name) {
      const selection = parseModelName(ctx.get('llm')!, name, chat.agent.options.provider)
      if (!words.includes('--force')) await refuseMistypedModel(ctx, selection, signal)
      await chat.configure({ model: name })
    }
    const saved = words.includes('--default')
      ? `, saved as the default in ${await saveDefaultModel(ctx, chat.agent.options)}`
      : ''
    return `Model: ${chat.choices.model}${saved}`
  },
}

export const effort: BuiltIn = {
  name: 'effort',
  description: 'Show or change how hard the model thinks',
  input: { hint: '[level]' },
  async menu({ ctx, chat, signal }, argument) {
    const { provider, model: id, reasoningEffort = 'default' } = chat.agent.options
    if (argument || !provider || !id) return undefined
    const levels = (await ctx.get('llm')!.resolveModelInfo(provider, id, signal)).reasoning?.efforts ?? []
    const names = new Set(['default', ...levels.map((level) => level.id), reasoningEffort])
    const options = [...names].map((label) => ({ line: `/effort ${label}`, label, current: label === reasoningEffort }))
    return { title: 'Which reasoning effort?', options, typedPrefix: levels.length === 0 ? '/effort ' : undefined }
  },
  async run({ chat }, level) {
    await chat.configure({ effort: level })
    return `Effort: ${chat.choices.effort ?? 'default'}`
  },
}

/** The menu for `/permission`, which is a command of the permission row. */
export function permissionMenu({ ctx, chat }: CommandCall): Menu | undefined {
  const options = ctx
    .get('permissionPresets')
    ?.list()
    .map(({ name, description }) => ({
      line: `/permission ${name}`,
      label: name,
      detail: description,
      current: name === chat.choices.permission,
    }))
  return options && { title: 'What may the agent do?', options }
}

async function modelsOf({ ctx, chat, signal }: CommandCall, provider: string): Promise<Menu['options']> {
  const { model: current = '' } = chat.choices
  const listed = await listModelNames(ctx.get('llm')!, signal, [provider])
  const names = new Set([...(current.startsWith(`${provider}/`) ? [current] : []), ...listed])
  return [...names].map((label) => ({ line: `/model ${label}`, label, current: label === current }))
}
