import type { SessionStatus } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { Fold } from '../parts/fold.tsx'
import { Icon } from '../parts/icon.tsx'
import { t } from '../text.ts'

const ICONS = { pending: 'ring', in_progress: 'chevron', completed: 'check' } as const
const LABELS = { pending: t('queued'), in_progress: t('running'), completed: t('done') }

export function Todos({ todos }: Pick<SessionStatus, 'todos'>): VNode | null {
  const left = todos.filter(({ status }) => status !== 'completed')
  const current = left.find(({ status }) => status === 'in_progress') ?? left[0]
  if (todos.length === 0) return null
  const summary = (
    <>
      <span class="tag">{t('{done} of {n} done', { done: todos.length - left.length, n: todos.length })}</span>
      <span class="truncate">{current?.content ?? t('To-do list')}</span>
    </>
  )
  return (
    <Fold class="todos" summary={summary}>
      {todos.map(({ content, status }) => (
        <p class={status}>
          <Icon name={ICONS[status] ?? 'ring'} label={LABELS[status]} />
          {content}
        </p>
      ))}
    </Fold>
  )
}
