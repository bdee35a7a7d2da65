import type { RowStatus } from '@dsh-keel/dsh-common'
import type { VNode } from 'preact'
import { useFetched } from '../hooks.ts'
import { Empty } from '../parts/notices.tsx'
import { Facts } from './facts.tsx'

const POLL_MS = 2000
const INDENT_PX = 18
const TONES: Record<RowStatus['state'], string> = {
  active: 'good',
  loading: 'warn',
  pending: 'warn',
  failed: 'bad',
  idle: '',
  disabled: '',
  skipped: '',
}

/** The rows of the process that serves this page. */
export function Plugins(): VNode {
  const { value, error } = useFetched<RowStatus[]>('plugins', { everyMs: POLL_MS })
  if (!value)
    return error ? <Empty title="The plugins cannot be listed">{error.message}</Empty> : <p class="loading">Loading…</p>
  if (value.length === 0)
    return <Empty title="No plugin tree">This server was not started by dsh, so it has no rows to show.</Empty>

  const rows = flatten(value, 0)
  const totals = Object.keys(TONES).map((state) => [
    state,
    String(rows.filter(({ row }) => row.state === state).length || ''),
  ])
  return (
    <div class="plugins" tabIndex={0}>
      <Facts facts={Object.fromEntries(totals)} />
      <table class="grid" aria-label="Plugins">
        <thead>
          <tr>
            <th>Row</th>
            <th>State</th>
            <th>Module</th>
            <th>Written at</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ row: { id, name, state, source, waitingFor, error: failure }, depth }) => (
            <tr>
              <td style={{ textIndent: `${depth * INDENT_PX}px` }}>{id ?? '–'}</td>
              <td>
                <span class={`tag ${TONES[state]}`}>{state}</span>
              </td>
              <td class="wide">
                <code>{name}</code>
                {waitingFor && waitingFor.length > 0 && <p class="warn">Waits for {waitingFor.join(', ')}</p>}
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
