import type { SessionStatus } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { Fold } from '../parts/fold.tsx'
import { Icon } from '../parts/icon.tsx'

const ICONS = { pending: 'ring', in_progress: 'chevron', completed: 'check' } as const

export function Todos({ todos }: Pick<SessionStatus, 'todos'>): VNode | null {
  const left = todos.filter(({ status }) => status !== 'completed')
  const current = left.find(({ status }) => status === 'in_progress') ?? left[0]
  if (!current) return null
  const summary = (
    <>
      <span class="tag">
        {todos.length - left.length} of {todos.length} done
      </span>
      <span class="truncate">{current.content}</span>
    </>
  )
  return (
    <Fold class="todos" summary={summary}>
      {todos.map(({ content, status }) => (
        <p class={status}>
          <Icon name={ICONS[status] ?? 'ring'} label={status} />
          {content}
        </p>
      ))}
    </Fold>
  )
}
