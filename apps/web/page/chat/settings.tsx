import { describeCost, formatTokens, type SessionStatus } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Choices, Settings } from '../../src/protocol.ts'
import { useFetched } from '../hooks.ts'
import { Dialog } from '../parts/dialog.tsx'
import { fromServer, t } from '../text.ts'

interface SettingsProps {
  /** Absent while the session loads. */
  settings: Settings | undefined
  status: SessionStatus | undefined
  choices: Choices | undefined
  onChange(settings: Settings): void
}

/** The model and the permission, which can be changed, and what the session has used. */
export function SettingsBar({ settings, status, choices, onChange }: SettingsProps): VNode {
  const [picking, setPicking] = useState<'model' | 'permission'>()
  const close = (): void => setPicking(undefined)
  const pick = (value: string): void => {
    close()
    onChange({ [picking!]: value })
  }
  if (!settings) return <span class="usage" />
  const { model, effort, permission, plan = false } = settings
  const hasNoSandbox = choices?.permissions.some(({ name, hasSandbox }) => name === permission && !hasSandbox)
  return (
    <>
      <button
        class="chip truncate"
        aria-label={t('Model: {model}', { model: model ?? t('none') })}
        title={model}
        onClick={() => setPicking('model')}
      >
        {model?.replace(/^[^/]*\//, '') ?? t('Choose a model')}
        {effort && ` · ${effort}`}
      </button>
      {permission && Boolean(choices?.permissions.length) && (
        <button
          class={hasNoSandbox ? 'chip truncate bad' : 'chip truncate'}
          aria-label={t('Permission: {permission}', { permission })}
          title={hasNoSandbox ? t('no sandbox') : undefined}
          onClick={() => setPicking('permission')}
        >
          {permission}
        </button>
      )}
      {choices?.commands.some(({ name }) => name === 'plan') && (
        <button
          class="chip label"
          aria-pressed={plan}
          title={t('The agent changes nothing until you accept its plan')}
          onClick={() => onChange({ plan: !plan })}
        >
          {t('Plan mode')}
        </button>
      )}
      <small class="usage truncate">{status && describeUse(status)}</small>
      {picking && (
        <Dialog title={picking === 'model' ? t('Model') : t('Permission')} onClose={close}>
          {picking === 'model' ? (
            <Models providers={choices?.providers ?? []} current={model} onPick={pick} />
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

/** Listing a provider's models may contact it, so only the one that is selected is asked. */
function Models({ providers, current, onPick }: PickerProps & { providers: readonly string[] }): VNode {
  const [provider, setProvider] = useState(current?.split('/')[0] ?? '')
  const [typed, setTyped] = useState('')
  const listed = useFetched<string[]>(`models?provider=${encodeURIComponent(provider)}`)
  const prefix = `${provider}/`
  const wanted = typed.trim().toLowerCase()
  const names = [...new Set([current ?? '', ...(listed.value ?? [])])].filter((name) => name.startsWith(prefix))
  const options: Choices['permissions'] = names
    .filter((name) => name.toLowerCase().includes(wanted))
    .map((name) => ({ name }))
  const named = providers.some((id) => typed.trim().startsWith(`${id}/`)) ? typed.trim() : prefix + typed.trim()
  if (wanted && !names.includes(named)) options.push({ name: named, description: t('Use this name as it is') })
  const submit = (event: Event): void => {
    event.preventDefault()
    if (wanted) onPick(names.includes(named) ? named : options[0]!.name)
  }
  return (
    <form onSubmit={submit}>
      <input
        placeholder={t('Filter, or type a model’s id')}
        aria-label={t('Model name')}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <div class="providers" role="group" aria-label={t('Provider')}>
        {providers.map((id) => (
          <button type="button" class="chip" aria-pressed={id === provider} onClick={() => setProvider(id)}>
            {id}
          </button>
        ))}
      </div>
      <Options options={options} current={current} onPick={onPick} />
      {options.length === 0 && (
        <p class="hint">{listed.error?.message ?? t('No models are listed. Type the id of one.')}</p>
      )}
    </form>
  )
}

function Options({ options, current, onPick }: PickerProps & { options: Choices['permissions'] }): VNode {
  return (
    <div class="options">
      {options.map(({ name, description, hasSandbox }) => (
        <button type="button" aria-current={name === current} onClick={() => onPick(name)}>
          {name} {hasSandbox === false && <span class="tag bad">{t('no sandbox')}</span>}
          {description && <small>{fromServer(description)}</small>}
        </button>
      ))}
    </div>
  )
}

function describeUse(status: SessionStatus): string {
  const { contextTokens, contextWindow } = status
  const used = formatTokens(contextTokens)
  const context = contextWindow
    ? t('Context {used} of {size}', { used, size: formatTokens(contextWindow) })
    : t('Context {used}', { used })
  return [contextTokens > 0 && context, describeCost(status, t)].filter(Boolean).join(' · ')
}
