import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Menu } from '../../src/protocol.ts'
import { Dialog } from '../parts/dialog.tsx'
import { fromServer, t } from '../text.ts'

interface CommandMenuProps {
  menu: Menu
  /** Gets the line to enter. */
  onPick(line: string): void
  onClose(): void
}

/** The choices of a command that was given no argument, such as `/rewind`. */
export function CommandMenu({ menu: { title, options, typedPrefix }, onPick, onClose }: CommandMenuProps): VNode {
  const [typed, setTyped] = useState('')
  const wanted = typed.trim()
  // Only the parts of a rewind have labels in the server's words. The others are names, or a person's own messages.
  const shown = options
    .map(({ label, detail = '', ...option }) => ({
      ...option,
      label: / (?:both|conversation|files)$/.test(option.line) ? fromServer(label) : label,
      detail: fromServer(detail),
    }))
    .filter(({ label, detail }) => `${label} ${detail}`.toLowerCase().includes(wanted.toLowerCase()))
  if (wanted && typedPrefix)
    shown.push({ line: typedPrefix + wanted, label: wanted, detail: t('Use this name as it is') })
  const pick = (line: string): void => {
    onClose()
    onPick(line)
  }
  const submit = (event: Event): void => {
    event.preventDefault()
    if (wanted && shown[0]) pick(shown[0].line)
  }
  return (
    <Dialog title={fromServer(title)} onClose={onClose}>
      <form onSubmit={submit}>
        <input
          placeholder={t('Filter')}
          aria-label={t('Filter')}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <div class="options">
          {shown.map(({ line, label, detail, current = false }) => (
            <button type="button" aria-current={current} onClick={() => pick(line)}>
              {label}
              {detail && <small>{detail}</small>}
            </button>
          ))}
        </div>
      </form>
    </Dialog>
  )
}
