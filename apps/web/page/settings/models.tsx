import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Provider, SettingsView } from '../../src/settings/protocol.ts'
import { post } from '../api.ts'
import { useAction, useFetched } from '../hooks.ts'
import { Failure, Notice } from '../parts/notices.tsx'
import { t } from '../text.ts'

const SOURCES: Record<string, string> = {
  env: t('Key from the environment'),
  file: t('Key saved'),
  'project-env': t('Key from the project’s .env'),
  'user-env': t('Key from your .env'),
}

interface Props {
  view: SettingsView
  onChange(): void
}

export function Models({ view, onChange }: Props): VNode {
  // Those with a key come first. The order is kept while the screen is open, so that a row does not move as it is saved.
  const [first] = useState(() => view.providers.filter(({ source }) => source).map(({ id }) => id))
  const providers = view.providers.toSorted((a, b) => Number(first.includes(b.id)) - Number(first.includes(a.id)))
  return (
    <>
      {view.defaultModel && <DefaultModel view={view} onChange={onChange} />}
      <h2>{t('Providers')}</h2>
      <p class="hint">{t('A key is checked with its provider, then saved. It is never shown again.')}</p>
      {providers.map((provider) => (
        <ProviderKey key={provider.id} provider={provider} onChange={onChange} />
      ))}
    </>
  )
}

function DefaultModel({ view: { defaultModel, isModelPinned, providers }, onChange }: Props): VNode {
  const [savedProvider = '', savedModel = ''] = defaultModel!.split(/\/(.*)/s)
  const [{ provider, model }, setChoice] = useState({ provider: savedProvider, model: savedModel })
  const [isAsked, setAsked] = useState(false)
  const [isSaved, setSaved] = useState(false)
  // Listing models may contact the provider, so it waits until a person turns to the field.
  const listed = useFetched<string[]>(isAsked ? `models?provider=${encodeURIComponent(provider)}` : undefined)
  const saving = useAction()
  const edit = (choice: { provider: string; model: string }): void => (setChoice(choice), setSaved(false))
  const submit = (event: Event): void => {
    event.preventDefault()
    saving.run(() => post('default-model', { provider, model }).then(() => (setSaved(true), onChange())))
  }
  return (
    <form aria-label={t('Default model')} onSubmit={submit}>
      <h2>{t('Default model')}</h2>
      <p class="hint">
        {isModelPinned
          ? t('A flag chose the model of this run, so what you save here applies to later runs.')
          : t('New sessions start with it, here and in the terminal.')}
      </p>
      <div class="setting-line">
        <select
          aria-label={t('Provider')}
          value={provider}
          onChange={(event) => edit({ provider: event.currentTarget.value, model: '' })}
        >
          {providers.map(({ id }) => (
            <option value={id}>{id}</option>
          ))}
        </select>
        <input
          aria-label={t('Model name')}
          list="listed-models"
          required
          value={model}
          onFocus={() => setAsked(true)}
          onInput={(event) => edit({ provider, model: event.currentTarget.value })}
        />
        <datalist id="listed-models">
          {listed.value?.map(
            (name) => name.startsWith(`${provider}/`) && <option value={name.slice(provider.length + 1)} />,
          )}
        </datalist>
        <button class="button primary">{t('Save')}</button>
      </div>
      {saving.error && <Failure message={saving.error} />}
      {isSaved && <Notice text={t('Saved.')} />}
    </form>
  )
}

function ProviderKey({ provider, onChange }: { provider: Provider; onChange(): void }): VNode {
  const { id, name, variable, needsKey, source } = provider
  const [key, setKey] = useState('')
  const [notes, setNotes] = useState<string[]>([])
  const action = useAction()
  const save = (event: Event): void => {
    event.preventDefault()
    action.run(async () => {
      setNotes([])
      const saved = await post<{ notes: string[] }>(`providers/${encodeURIComponent(id)}/key`, { value: key })
      setKey('')
      setNotes([t('Saved.'), ...saved.notes])
      onChange()
    })
  }
  const remove = (): void =>
    action.run(() => post(`keys/${variable}`, {}, 'DELETE').then(() => (setNotes([]), onChange())))
  const state = source ? (SOURCES[source] ?? t('Key saved')) : needsKey ? t('No key') : t('Needs no key')
  return (
    <details class="setting-group">
      <summary>
        <strong>{name}</strong> <code class="faint">{id}</code>
        {variable && <span class={source ? 'tag good' : 'tag'}>{state}</span>}
      </summary>
      {variable ? (
        <form aria-label={name} onSubmit={save}>
          <div class="setting-line">
            <label for={`key-${id}`}>
              <code>{variable}</code>
            </label>
            <input
              id={`key-${id}`}
              type="password"
              autocomplete="off"
              required
              value={key}
              onInput={(event) => setKey(event.currentTarget.value)}
            />
            <button class="button primary">{action.busy ? t('Saving…') : t('Save')}</button>
            {source === 'file' && (
              <button type="button" class="button" onClick={remove}>
                {t('Remove the key')}
              </button>
            )}
          </div>
          {action.error && <Failure message={action.error} />}
          {notes.length > 0 && <Notice text={notes.join(' ')} />}
        </form>
      ) : (
        <p class="hint">{t('This provider reads no key from here.')}</p>
      )}
    </details>
  )
}
