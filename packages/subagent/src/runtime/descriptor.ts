import { snapshotJson } from '@dsh-keel/dsh-common'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import type { SubagentDescriptor } from './types.ts'

export const SUBAGENT_DESCRIPTOR_VERSION = 2

export function snapshotSubagentDescriptor(fields: Omit<SubagentDescriptor, 'version'>): SubagentDescriptor {
  return snapshotJson({ ...fields, version: SUBAGENT_DESCRIPTOR_VERSION })
}

/** The child's own descriptor. It is the last one, since a fork's log also holds those of its ancestors. */
export function foldSubagentDescriptor(events: readonly SessionEvent[]): SubagentDescriptor | undefined {
  return events.findLast((event) => event.type === 'subagent/descriptor')?.data
}
