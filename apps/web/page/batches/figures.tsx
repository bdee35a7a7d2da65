// How the batch views word a batch and its figures.
import { costOfTotals, type BatchTotals, type TaskStatus } from '@dsh-keel/dsh-batch/results'
import { describeCost } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import type { BatchSummary } from '../../src/batches/protocol.ts'
import { t } from '../text.ts'

const STATUSES: Record<TaskStatus, { label: string; tone: string }> = {
  passed: { label: t('passed'), tone: 'good' },
  failed: { label: t('check failed'), tone: 'bad' },
  limit: { label: t('reached a limit'), tone: 'warn' },
  error: { label: t('could not finish'), tone: 'bad' },
}

export function Status({ status }: { status: TaskStatus }): VNode {
  return <span class={`tag ${STATUSES[status].tone}`}>{STATUSES[status].label}</span>
}

/** How many tasks ended in each way, for the ways that occur. */
export function countsOf(totals: BatchTotals): Record<string, string> {
  const statuses = Object.keys(STATUSES) as TaskStatus[]
  return Object.fromEntries(statuses.map((status) => [STATUSES[status].label, String(totals[status] || '')]))
}

/** The shortest end of its output folder that no other batch has. */
export function nameOf({ dir }: BatchSummary, all: readonly BatchSummary[]): string {
  const names = dir.split('/')
  const ends = names.map((_, at) => names.slice(-1 - at).join('/'))
  return ends.find((end) => !all.some((other) => other.dir !== dir && other.dir.endsWith(`/${end}`))) ?? dir
}

/** The flags that chose its model and plugins. */
export function setupOf({ setup: { model, profile, config, patches = [] } }: BatchSummary): string {
  const files = [config, ...patches].map((path) => path?.split('/').at(-1))
  return [model, profile, ...files].filter(Boolean).join(', ')
}

export function costOf(spend: { cost?: number; knownCost?: number }): string {
  return describeCost(spend, t) ?? t('unknown')
}

export const totalCostOf = (totals: BatchTotals): string => costOf(costOfTotals(totals))

/** By how much the second of two figures is larger, where less is better. Nothing is said unless both are known. */
export function Change({ from, to }: { from: number | undefined; to: number | undefined }): VNode | null {
  if (!from || to === undefined) return null
  const percent = Math.round((100 * (to - from)) / from)
  if (percent === 0) return null
  return <small class={percent > 0 ? 'bad' : 'good'}>{` ${percent > 0 ? '+' : '−'}${Math.abs(percent)}%`}</small>
}
