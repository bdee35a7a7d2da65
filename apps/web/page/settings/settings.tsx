import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { SettingsView } from '../../src/settings/protocol.ts'
import { Slot, useSlotEntries } from '../halves/slot.tsx'
import { useFetched } from '../hooks.ts'
import { Empty } from '../parts/notices.tsx'
import { useKept } from '../storage.ts'
import { t, tx } from '../text.ts'
import { NamespaceForm } from './form.tsx'
import { Models } from './models.tsx'
import './settings.css'

const POLL_MS = 5000

/** Models and keys, a form for each namespace of settings, and the sections that plugins bring. */
export function Settings(): VNode {
  const [version, setVersion] = useState(0)
  const { value: view, error } = useFetched<SettingsView>('settings', { version, everyMs: POLL_MS })
  const [chosen, choose] = useKept<string>('settings:section')
  const hasGeneral = useSlotEntries('settings.general.item').length > 0
  const hasCards = useSlotEntries('settings.plugin.item').length > 0
  const added = [...useSlotEntries('settings.section'), ...useSlotEntries('settings.plugins.tab')]
  if (!view && error) return <Empty title={t('The settings cannot be shown')}>{error.message}</Empty>
  if (!view) return <p class="loading">{t('Loading…')}</p>

  const reload = (): void => setVersion((last) => last + 1)
  const formsOf = (isBuiltIn: boolean): VNode[] =>
    view.forms
      .filter((form) => form.isBuiltIn === isBuiltIn)
      .map((form) => <NamespaceForm key={form.ns} form={form} onChange={reload} />)
  const file = view.file && <p class="hint">{tx('These are saved in {file}.', { file: <code>{view.file}</code> })}</p>
  const pluginForms = formsOf(false)
  const sections = [
    { key: 'models', label: t('Models and keys'), body: <Models view={view} onChange={reload} /> },
    ...(hasGeneral ? [{ key: 'general', label: t('General'), body: <Slot name="settings.general.item" /> }] : []),
    {
      key: 'plugins',
      label: t('Plugin settings'),
      body: (
        <>
          <Slot name="settings.plugin.item" as="ul" />
          {pluginForms.length > 0 ? file : !hasCards && <p class="hint">{t('No plugin has settings.')}</p>}
          {pluginForms}
        </>
      ),
    },
    {
      key: 'advanced',
      label: t('Advanced'),
      body: (
        <>
          {file}
          {formsOf(true)}
        </>
      ),
    },
    ...added.map(({ slot, id, label }) => ({
      key: `${slot}/${id}`,
      label,
      body: <Slot name={slot} only={id} props={{ close: () => history.back() }} />,
    })),
  ]
  const shown = sections.find(({ key }) => key === chosen) ?? sections[0]!
  return (
    <div class="settings">
      <nav aria-label={t('Sections of the settings')}>
        {sections.map(({ key, label }) => (
          <button key={key} aria-current={key === shown.key} onClick={() => choose(key)}>
            {label}
          </button>
        ))}
      </nav>
      <section key={shown.key} aria-label={shown.label} tabIndex={0}>
        {shown.body}
      </section>
    </div>
  )
}
