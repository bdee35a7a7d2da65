// The slots that need more of the page than a place: a session's extra views, a tool's own view, and faults.
import type { RowStatus } from '@dsh-keel/dsh-common'
import type { AssistantEntry } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import type { CallRow, EntryDetail } from '../../src/protocol.ts'
import { sessionPath } from '../api.ts'
import { useFetched } from '../hooks.ts'
import { hrefOf, type Route } from '../route.ts'
import { Slot, useHalves, useSlotEntries } from './slot.tsx'

const VIEW = 'view-'

/** Whether the address names a view that a plugin adds to the session. */
export const isPluginView = ({ tab, item }: Route): boolean => tab === 'chat' && !!item?.startsWith(VIEW)

export function PluginViewLinks({ route }: { route: Route }): VNode {
  const links = useSlotEntries('conversation.view').map(({ id, label }) => {
    const item = VIEW + encodeURIComponent(id)
    return (
      <a href={hrefOf({ tab: 'chat', id: route.id, item })} aria-current={item === route.item ? 'page' : undefined}>
        {label}
      </a>
    )
  })
  return <>{route.id && links}</>
}

export function PluginView({ route }: { route: Route }): VNode | null {
  const view = useSlotEntries('conversation.view').find(({ id }) => VIEW + encodeURIComponent(id) === route.item)
  return view ? <Slot name="conversation.view" only={view.id} /> : null
}

/** The buttons below a finished reply. A half finds the reply among the session's nodes by its `messageId`. */
export function ReplyActions({ row }: { row: AssistantEntry }): VNode | null {
  if (row.state === 'streaming' || !row.text.trim()) return null
  return <Slot name="conversation.chat.assistant-actions" props={{ messageId: String(row.index) }} />
}

/** It goes below the call's own line, which stays, so that a half cannot hide what was run. */
export function ToolView({ row, sessionId }: { row: CallRow; sessionId: string }): VNode | null {
  const hasView = useSlotEntries('tool.call.toolview').some(({ id }) => id === row.name)
  const path = hasView ? sessionPath(sessionId, `/entries/${row.index}`) : undefined
  const entry = useFetched<EntryDetail>(path, { version: row.state }).value?.entry
  if (entry?.kind !== 'call') return null
  const { callId, name, result, error, time } = entry
  const call = { name, argsRaw: entry.arguments }
  const block = result
    ? { kind: 'tool-result', callId, time, call, ...result, isError: entry.state === 'failed', error }
    : { callId, time, ...call }
  return <Slot name="tool.call.toolview" only={name} props={{ callId, toolName: name, block }} />
}

/** Adds to a row what went wrong with its browser half in this tab. */
export function useHalfFaults(): (row: RowStatus) => RowStatus {
  const halves = useHalves()
  return (row) => {
    const faults = halves?.faultsOf(row.id ?? row.name) ?? []
    if (faults.length === 0) return row
    const error = [...new Set([...(row.error?.split('\n') ?? []), ...faults])].join('\n')
    return { ...row, state: row.state === 'active' ? 'partial' : row.state, error }
  }
}
