import type { CommandDescriptor } from '@dsh-keel/dsh-commands'
import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { fromServer, t } from '../text.ts'

export function suggest(text: string, commands: readonly CommandDescriptor[]): CommandDescriptor[] {
  return /^\/\S*$/.test(text) ? commands.filter(({ name }) => name.startsWith(text.slice(1))) : []
}

interface SuggestionsProps {
  commands: readonly CommandDescriptor[]
  highlighted: number
  onPick(command: CommandDescriptor): void
}

export function Suggestions({ commands, highlighted, onPick }: SuggestionsProps): VNode {
  useLayoutEffect(
    () => void document.getElementById(`suggestion-${highlighted}`)?.scrollIntoView({ block: 'nearest' }),
    [highlighted],
  )
  return (
    <div id="suggestions" class="suggestions" role="listbox" aria-label={t('Commands')} tabIndex={0}>
      {commands.map((command, place) => (
        <div
          id={`suggestion-${place}`}
          role="option"
          aria-selected={place === highlighted}
          onClick={() => onPick(command)}
        >
          <code>
            /{command.name} <span class="faint">{command.input?.hint}</span>
          </code>
          <span class="truncate">{fromServer(command.description)}</span>
        </div>
      ))}
    </div>
  )
}
