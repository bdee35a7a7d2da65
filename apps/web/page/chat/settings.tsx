import { formatCost, formatTokens, type SessionStatus } from '@dsh-keel/dsh-frontend/view'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Choices, Settings } from '../../src/protocol.ts'
import { useFetched } from '../hooks.ts'
import { Dialog } from '../parts/dialog.tsx'

interface SettingsProps {
  settings: Settings
  status: SessionStatus | undefined
  choices: Choices | undefined
  onChange(settings: Settings): void
}

/** The model and the permission, which can be changed, and what the session has used. */
export function SettingsBar({ settings: { model, permission }, status, choices, onChange }: SettingsProps): VNode {
  const [picking, setPicking] = useState<keyof Settings>()
  const close = (): void => setPicking(undefined)
  const pick = (value: string): void => {
    close()
    onChange({ [picking!]: value })
  }
  return (
    <>
      <button
        class="chip truncate"
        aria-label={`Model: ${model ?? 'none'}`}
        title={model}
        onClick={() => setPicking('model')}
      >
        {model?.replace(/^[^/]*\//, '') ?? 'Choose a model'}
      </button>
      {permission && Boolean(choices?.permissions.length) && (
        <button
          class={permission === 'danger-full-access' ? 'chip truncate bad' : 'chip truncate'}
          aria-label={`Permission: ${permission}`}
          onClick={() => setPicking('permission')}
        >
          {permission}
        </button>
      )}
      <small class="usage truncate">{status && describeUse(status)}</small>
      {picking && (
        <Dialog title={picking === 'model' ? 'Model' : 'Permission'} onClose={close}>
          {picking === 'model' ? (
            <Models current={model} onPick={pick} />
          ) : (
            <Options options={choices?.permissions ?? []} current={permission} onPick={pick} />
          )}
        </Dialog>
      )}
    </>
  )
}

interface PickerProps {
  current: string | undefined
  onPick(name: string): void
}

function Models({ current, onPick }: PickerProps): VNode {
  const [typed, setTyped] = useState('')
  const listed = useFetched<string[]>('models')
  const names = [...new Set([...(current ? [current] : []), ...(listed.value ?? [])])]
  const wanted = typed.trim()
  const matches = names.filter((name) => name.toLowerCase().includes(wanted.toLowerCase())).map((name) => ({ name }))
  const own = { name: wanted, description: 'Use this name as it is' }
  const options =
    !wanted || names.includes(wanted) ? matches : wanted.includes('/') ? [own, ...matches] : [...matches, own]
  const submit = (event: Event): void => {
    event.preventDefault()
    if (wanted) onPick(names.includes(wanted) ? wanted : options[0]!.name)
  }
  return (
    <form onSubmit={submit}>
      <input
        placeholder="Filter, or type provider/id"
        aria-label="Model name"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Options options={options} current={current} onPick={onPick} />
      {!listed.value && <p class="hint">{listed.error?.message ?? 'Asking the providers…'}</p>}
    </form>
  )
}

function Options({ options, current, onPick }: PickerProps & { options: Choices['permissions'] }): VNode {
  return (
    <div class="options">
      {options.map(({ name, description }) => (
        <button type="button" aria-current={name === current} onClick={() => onPick(name)}>
          {name}
          {description && <small>{description}</small>}
        </button>
      ))}
    </div>
  )
}

function describeUse({ contextTokens, contextWindow, cost }: SessionStatus): string {
  const context = `${formatTokens(contextTokens)}${contextWindow ? ` of ${formatTokens(contextWindow)}` : ''} context`
  return [contextTokens > 0 && context, cost !== undefined && formatCost(cost)].filter(Boolean).join(' · ')
}
