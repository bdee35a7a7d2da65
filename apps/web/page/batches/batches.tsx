import { finishedCount } from '@dsh-keel/dsh-batch/results'
import { formatDuration } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import type { BatchSummary } from '../../src/batches/protocol.ts'
import { useFetched } from '../hooks.ts'
import { Empty } from '../parts/notices.tsx'
import { batchesHref, type Route } from '../route.ts'
import { t, tx } from '../text.ts'
import { nameOf, setupOf, totalCostOf } from './figures.tsx'
import { Results } from './results.tsx'
import './batches.css'

const POLL_MS = 3000
const LINK_POLL_MS = 10_000

/** It appears in the sidebar once a batch has been run. */
export function BatchesLink({ route }: { route: Route }): VNode | null {
  const { value: count } = useFetched<number>('batches/count', { everyMs: LINK_POLL_MS })
  if (!count) return null
  return (
    <a class="batches-link" href={batchesHref()} aria-current={route.batches ? 'page' : undefined}>
      {t('Batches')}
      <small>{count}</small>
    </a>
  )
}

/** With no ids it lists the batches, with one it shows that batch, and with two it compares them. */
export function Batches({ ids }: { ids: readonly string[] }): VNode {
  const { value: all, error } = useFetched<BatchSummary[]>('batches', { everyMs: POLL_MS })
  if (!all && error) return <Empty title={t('The batches cannot be shown')}>{error.message}</Empty>
  if (!all) return <p class="loading">{t('Loading…')}</p>
  const chosen = ids.flatMap((id) => all.find((batch) => batch.id === id) ?? [])
  if (chosen.length < ids.length) {
    return (
      <Empty title={t('No such batch')}>
        {t('Its output folder may have been moved or deleted.')}
        <a class="button" href={batchesHref()}>
          {t('All batches')}
        </a>
      </Empty>
    )
  }
  if (chosen.length > 0) return <Results key={ids[0]} chosen={chosen} all={all} />
  if (all.length > 0) return <List all={all} />
  return (
    <Empty title={t('No batches yet')}>
      {tx('The results of {command} appear here.', { command: <code>dsh batch</code> })}
    </Empty>
  )
}

function List({ all }: { all: readonly BatchSummary[] }): VNode {
  return (
    <div class="batches" tabIndex={0}>
      <table class="grid" aria-label={t('Batches')}>
        <thead>
          <tr>
            <th>{t('Batch')}</th>
            <th>{t('Begun')}</th>
            <th>{t('Passed')}</th>
            <th>{t('Cost')}</th>
            <th>{t('Time')}</th>
          </tr>
        </thead>
        <tbody>
          {all.map((batch) => {
            const { id, dir, total, totals, startedAt } = batch
            const left = total - finishedCount(totals)
            return (
              <tr key={id}>
                <td class="wide">
                  <a href={batchesHref(id)} title={dir}>
                    {nameOf(batch, all)}
                  </a>{' '}
                  <small>{setupOf(batch)}</small>
                </td>
                <td>{new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}</td>
                <td>
                  {totals.passed} / {total} {left > 0 && <small>{t('{n} not finished', { n: left })}</small>}
                </td>
                <td>{totalCostOf(totals)}</td>
                <td>{formatDuration(totals.durationMs)}</td>
              </tr>
            )
          })}
        </tbody>
      </table>
    </div>
  )
}
