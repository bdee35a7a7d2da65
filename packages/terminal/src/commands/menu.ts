import { clip } from '@dsh-keel/dsh-common'
import { textField } from '../dialogs/fields.ts'
import { Picker } from '../dialogs/picker.ts'
import type { Invocation } from './types.ts'

/** These menus are short, so they are picked from by number. The others are searched. */
const NUMBERED = /^\/(?:permission|effort)\b/

/** Shows the menus that a command line leads to, and resolves to the line that was picked. Undefined means Esc. */
export async function completeByMenu(invocation: Invocation, line: string): Promise<string | undefined> {
  const { ui, show, signal } = invocation
  const menu = await ui.conversation.menu(line, signal)
  if (!menu) return line
  const { title, options, typedPrefix } = menu
  const choices = [
    ...options.map(({ line: value, label, detail }) => ({
      value,
      label: clip(label, Math.max(20, ui.width >> 1)),
      detail,
    })),
    ...(typedPrefix ? [{ value: '', label: 'Another…' }] : []),
  ]
  const selected = options.findIndex(({ current }) => current)
  const picker = new Picker(title, choices, { search: !NUMBERED.test(line), selected })
  const picked = options.length > 0 ? (await show(picker))?.[0] : ''
  if (picked !== '') return picked && completeByMenu(invocation, picked)
  const typed = await show(textField(title, 'Type its name · Enter switches · Esc cancels'))
  return typed ? withPrefix(typed, typedPrefix!) : undefined
}

/** For the prefix `/model openai/`, a person may type either `gpt` or `openai/gpt`. */
function withPrefix(typed: string, prefix: string): string {
  const [command, start = ''] = prefix.split(' ')
  return typed.startsWith(start) ? `${command} ${typed}` : prefix + typed
}
