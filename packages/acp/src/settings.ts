// A session's choices as the editor's pickers: the mode, the model and the reasoning effort.
import type { SessionConfigOption, SessionConfigSelectOption, SessionModeState } from '@agentclientprotocol/sdk'
import { usageError } from '@dsh-keel/dsh-common'
import type { Conversation } from '@dsh-keel/dsh-conversation'
import type {} from '@dsh-keel/dsh-plan-mode'

export interface Settings {
  modes: SessionModeState | undefined
  configOptions: SessionConfigOption[]
}

const PLAN_MODE = { value: 'plan', name: 'plan', description: 'Changes nothing until you accept its plan' }

export function valuesOf(chat: Conversation): Record<'mode' | 'model' | 'effort', string | undefined> {
  const { model, effort = 'default', permission, plan } = chat.choices
  return { mode: plan ? PLAN_MODE.value : permission, model, effort }
}

export async function settingsOf(chat: Conversation): Promise<Settings> {
  const { mode, model, effort } = valuesOf(chat)
  const [modes, models, efforts] = await Promise.all([
    offeredBy(chat, '/permission'),
    offeredBy(chat, '/model'),
    offeredBy(chat, '/effort'),
  ])
  if (chat.agent.ctx.get('planMode')) modes.push(PLAN_MODE)
  const availableModes = including(mode, modes).map(({ value, ...rest }) => ({ id: value, ...rest }))
  return {
    modes: mode === undefined ? undefined : { currentModeId: mode, availableModes },
    configOptions: [
      ...picker('mode', 'Mode', 'mode', mode, modes),
      ...picker('model', 'Model', 'model', model, models),
      ...(efforts.length > 1 ? picker('effort', 'Effort', 'thought_level', effort, efforts) : []),
    ],
  }
}

export function changeSetting(chat: Conversation, id: string, value: string): Promise<void> {
  if (id === 'mode')
    return chat.configure(value === PLAN_MODE.value ? { plan: true } : { permission: value, plan: false })
  if (id === 'model' || id === 'effort') return chat.configure({ [id]: value })
  throw usageError(`There is no option "${id}". The options are mode, model and effort.`)
}

/** What a command's menu offers, without the entries that lead to a further menu. */
async function offeredBy(chat: Conversation, command: string): Promise<SessionConfigSelectOption[]> {
  // A model whose provider is gone has no menu, and its session must open all the same.
  const menu = await chat.menu(command).catch(() => undefined)
  return (menu?.options ?? [])
    .filter(({ line }) => !line.endsWith('/'))
    .map(({ line, label, detail }) => ({ value: line.slice(command.length + 1), name: label, description: detail }))
}

function including(value: string | undefined, options: SessionConfigSelectOption[]): SessionConfigSelectOption[] {
  return !value || options.some((option) => option.value === value) ? options : [{ value, name: value }, ...options]
}

function picker(
  id: string,
  name: string,
  category: string,
  currentValue: string | undefined,
  options: SessionConfigSelectOption[],
): SessionConfigOption[] {
  return currentValue
    ? [{ type: 'select', id, name, category, currentValue, options: including(currentValue, options) }]
    : []
}
