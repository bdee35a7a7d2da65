import { isRecord, type JsonValue } from '@dsh-keel/dsh-common'
import type { ToolResultView } from '@dsh-keel/dsh-tools'

/** A search logs its view as the result's `meta`. */
export function searchView(_args: unknown, { meta }: { meta?: JsonValue }): ToolResultView | undefined {
  return isRecord(meta) ? { ...meta, card: 'search' } : undefined
}
