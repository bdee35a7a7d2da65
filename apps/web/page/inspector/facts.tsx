import { formatDuration } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'

/** Labelled figures in a row. Those without a value are left out. */
export function Facts({ facts }: { facts: Record<string, string | undefined> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([label, value]) =>
          value && (
            <div>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  )
}

export function durationOf(ms: number | undefined): string | undefined {
  return ms === undefined ? undefined : formatDuration(ms)
}
