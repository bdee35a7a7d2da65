import type { RowStatus } from '@dsh-keel/dsh-common'
import type { VNode } from 'preact'
import { useHalfFaults } from '../halves/views.tsx'
import { useFetched } from '../hooks.ts'
import { Empty } from '../parts/notices.tsx'
import { t } from '../text.ts'
import { Facts } from './facts.tsx'

const POLL_MS = 2000
const INDENT_PX = 18
/** The states that need attention come first. */
const STATES: Record<RowStatus['state'], { label: string; tone: string }> = {
  failed: { label: t('failed'), tone: 'bad' },
  partial: { label: t('partly working'), tone: 'warn' },
  pending: { label: t('pending'), tone: 'warn' },
  loading: { label: t('loading'), tone: 'warn' },
  active: { label: t('active'), tone: 'good' },
  idle: { label: t('idle'), tone: '' },
  disabled: { label: t('disabled'), tone: '' },
  skipped: { label: t('skipped'), tone: '' },
}

/** The rows of the process that serves this page. */
export function Plugins(): VNode {
  const { value, error } = useFetched<RowStatus[]>('plugins', { everyMs: POLL_MS })
  const withHalfFaults = useHalfFaults()
  if (!value)
    return error ? (
      <Empty title={t('The plugins cannot be listed')}>{error.message}</Empty>
    ) : (
      <p class="loading">{t('Loading…')}</p>
    )
  if (value.length === 0)
    return (
      <Empty title={t('No plugin tree')}>{t('This server was not started by dsh, so it has no rows to show.')}</Empty>
    )

  // There are many rows, so those with something wrong go to the top.
  const rows = flatten(value, 0)
    .map(({ row, depth }) => ({ row: withHalfFaults(row), depth }))
    .sort((a, b) => Number(!a.row.error) - Number(!b.row.error))
  const totals = Object.entries(STATES).map(([state, { label }]) => [
    label,
    String(rows.filter(({ row }) => row.state === state).length || ''),
  ])
  return (
    <div class="plugins" tabIndex={0}>
      <Facts facts={Object.fromEntries(totals)} />
      <table class="grid" aria-label={t('Plugins')}>
        <thead>
          <tr>
            <th>{t('Row')}</th>
            <th>{t('State')}</th>
            <th>{t('Module')}</th>
            <th>{t('Written at')}</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ row: { id, name, state, source, waitingFor, error: failure }, depth }) => (
            <tr>
              <td style={{ textIndent: `${depth * INDENT_PX}px` }}>{id ?? '–'}</td>
              <td>
                <span class={`tag ${STATES[state].tone}`}>{STATES[state].label}</span>
              </td>
              <td class="wide">
                <code>{name}</code>
                {waitingFor && waitingFor.length > 0 && (
                  <p class="warn">{t('Waits for {services}', { services: waitingFor.join(', ') })}</p>
                )}
                {failure && <p class="plain bad">{failure}</p>}
              </td>
              <td class="faint" title={source}>
                {source.split('/').slice(-2).join('/')}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

function flatten(rows: readonly RowStatus[], depth: number): { row: RowStatus; depth: number }[] {
  return rows.flatMap((row) => [{ row, depth }, ...flatten(row.children ?? [], depth + 1)])
}
