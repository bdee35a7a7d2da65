import { clip, type ListenerReport } from '@dsh-keel/dsh-common'
import type { TraceEntry } from './types.ts'

const MAX_DETAIL_CHARS = 500

/** Records who handled a call, so that its outcome can be explained later. */
export class Trace {
  readonly entries: TraceEntry[] = []

  /** Starts timing one piece of work. Call the result when it ends. */
  start(stage: TraceEntry['stage'], plugin: string): (action: TraceEntry['action'], detail?: string) => void {
    const startedAt = performance.now()
    return (action, detail) => this.entries.push(entry(stage, plugin, action, performance.now() - startedAt, detail))
  }

  /** A waterfall's `report`. Listeners report innermost first, and are listed in the order they were called. */
  listeners(stage: TraceEntry['stage']): (report: ListenerReport<unknown>) => void {
    const position = this.entries.length
    return ({ plugin, ms, action, value }) => {
      const { kind, reason } = (action === 'passed' ? {} : (value ?? {})) as { kind?: string; reason?: unknown }
      const verdict = kind === 'deny' || kind === 'block' ? 'denied' : kind === 'ask' ? 'asked' : action
      this.entries.splice(
        position,
        0,
        entry(stage, plugin, verdict, ms, typeof reason === 'string' ? reason : undefined),
      )
    }
  }
}

function entry(
  stage: TraceEntry['stage'],
  plugin: string,
  action: TraceEntry['action'],
  ms: number,
  detail: string | undefined,
): TraceEntry {
  const rounded = Math.round(Math.max(0, ms) * 100) / 100
  return { stage, plugin, action, ms: rounded, ...(detail && { detail: clip(detail, MAX_DETAIL_CHARS) }) }
}
