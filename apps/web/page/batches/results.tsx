import { costOfTotals, finishedCount } from '@dsh-keel/dsh-batch/results'
import { formatDuration } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { BatchSummary, TaskLine, TaskTable } from '../../src/batches/protocol.ts'
import { useFetched } from '../hooks.ts'
import { Facts } from '../inspector/facts.tsx'
import { Icon } from '../parts/icon.tsx'
import { Failure } from '../parts/notices.tsx'
import { batchesHref } from '../route.ts'
import { t } from '../text.ts'
import { Change, costOf, countsOf, nameOf, setupOf, Status, totalCostOf } from './figures.tsx'
import { Task } from './task.tsx'

const PAGE_SIZE = 200

interface Props {
  /** One batch, or two to compare. */
  chosen: readonly BatchSummary[]
  all: readonly BatchSummary[]
}

export function Results({ chosen, all }: Props): VNode {
  const [first, second] = chosen as [BatchSummary, BatchSummary?]
  const [search, setSearch] = useState('')
  const [limit, setLimit] = useState(PAGE_SIZE)
  const base = `batches/${encodeURIComponent(first.id)}/tasks?against=${encodeURIComponent(second?.id ?? '')}&`
  const version = JSON.stringify(chosen.map(({ totals }) => totals))
  const fetched = useFetched<TaskTable>(`${base}q=${encodeURIComponent(search)}&limit=${limit}`, { version })
  // The table of another comparison must not stand under these names while the right one is on its way.
  const table = fetched.path?.startsWith(base) ? fetched.value : undefined
  const others = all.filter(({ id }) => id !== first.id)
  const compareWith = (id: string): void => location.replace(batchesHref(first.id, ...(id ? [id] : [])))

  return (
    <div class="batches" tabIndex={0}>
      <div class="toolbar">
        <h2 title={first.dir}>
          <a href={batchesHref()}>{t('All batches')}</a> / {nameOf(first, all)}
        </h2>
        <input
          placeholder={t('Find a task')}
          aria-label={t('Find a task')}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        {others.length > 0 && (
          <select
            aria-label={t('Compare with')}
            value={second?.id ?? ''}
            onChange={(event) => compareWith(event.currentTarget.value)}
          >
            <option value="">{second ? t('Do not compare') : `${t('Compare with')}…`}</option>
            {others.map((batch) => (
              <option value={batch.id}>{nameOf(batch, all)}</option>
            ))}
          </select>
        )}
      </div>
      {fetched.error && fetched.error.code !== 'OFFLINE' && <Failure message={fetched.error.message} />}
      {second ? table?.shared && <Comparison chosen={chosen} all={all} {...table.shared} /> : <Summary batch={first} />}
      {table?.count === 0 && <p class="hint">{search ? t('No task has such an id.') : t('No task has ended yet.')}</p>}
      {table && table.count > 0 && <Tasks chosen={chosen} all={all} lines={table.lines} />}
      {table && table.count > table.lines.length && (
        <button class="link" onClick={() => setLimit(limit + PAGE_SIZE)}>
          {t('Show more of the {n} tasks', { n: table.count })}
        </button>
      )}
    </div>
  )
}

function Summary({ batch }: { batch: BatchSummary }): VNode {
  const { total, totals } = batch
  return (
    <Facts
      facts={{
        [t('Tasks')]: String(total),
        ...countsOf(totals),
        [t('not finished')]: String(Math.max(0, total - finishedCount(totals)) || ''),
        [t('Cost')]: totalCostOf(totals),
        [t('Time')]: formatDuration(totals.durationMs),
        [t('Set-up')]: setupOf(batch),
      }}
    />
  )
}

function Comparison({ chosen, all, count, totals, fixed, broken }: Props & NonNullable<TaskTable['shared']>): VNode {
  const before = totals[0]!
  return (
    <>
      <p>
        {t('Tasks in both: {count}. Passed only in {first}: {broken}. Passed only in {second}: {fixed}.', {
          count,
          broken,
          fixed,
          first: nameOf(chosen[0]!, all),
          second: nameOf(chosen[1]!, all),
        })}
      </p>
      <table class="grid" aria-label={t('Totals of the tasks in both')}>
        <thead>
          <tr>
            <th>{t('Batch')}</th>
            <th>{t('Passed')}</th>
            <th>{t('Cost')}</th>
            <th>{t('Time')}</th>
          </tr>
        </thead>
        <tbody>
          {totals.map((each, at) => (
            <tr>
              <td class="wide">
                <a href={batchesHref(chosen[at]!.id)}>{nameOf(chosen[at]!, all)}</a>{' '}
                <small>{setupOf(chosen[at]!)}</small>
              </td>
              <td>
                {each.passed} / {count}
              </td>
              <td>
                {totalCostOf(each)}
                <Change from={costOfTotals(before).cost} to={costOfTotals(each).cost} />
              </td>
              <td>
                {formatDuration(each.durationMs)}
                <Change from={before.durationMs} to={each.durationMs} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  )
}

function Tasks({ chosen, all, lines }: Props & { lines: readonly TaskLine[] }): VNode {
  return (
    <table class="grid" aria-label={t('Tasks')}>
      <thead>
        <tr>
          <th>{t('Task')}</th>
          {chosen.map((batch) => (
            <>
              <th class="side">{chosen.length > 1 ? nameOf(batch, all) : t('State')}</th>
              <th>{t('Cost')}</th>
              <th>{t('Time')}</th>
            </>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map((line) => (
          <Line key={line.id} chosen={chosen} all={all} line={line} />
        ))}
      </tbody>
    </table>
  )
}

function Line({ chosen, all, line: { id, results } }: Props & { line: TaskLine }): VNode {
  const [isOpen, setOpen] = useState(false)
  // A task that could not finish has used little, which is no gain.
  const before = results.some((result) => result?.status === 'error') ? null : results[0]
  return (
    <>
      <tr>
        <td class="wide">
          <button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <Icon name="chevron" />
            {id}
          </button>
        </td>
        {results.map((result) =>
          result ? (
            <>
              <td class="side">
                <Status status={result.status} />
              </td>
              <td>
                {costOf(result)}
                <Change from={before?.cost} to={result.cost} />
              </td>
              <td>
                {formatDuration(result.durationMs)}
                <Change from={before?.durationMs} to={result.durationMs} />
              </td>
            </>
          ) : (
            <td class="side faint" colSpan={3}>
              {t('no result')}
            </td>
          ),
        )}
      </tr>
      {isOpen && (
        <tr>
          <td class="wide" colSpan={1 + 3 * results.length}>
            <div class="task-details">
              {chosen.map(
                (batch, at) =>
                  results[at] && (
                    <Task key={batch.id} batch={batch.id} name={nameOf(batch, all)} id={id} figures={results[at]} />
                  ),
              )}
            </div>
          </td>
        </tr>
      )}
    </>
  )
}
