import { formatTokens, promptTokens, type StepView } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'

const MAX_BARS = 120
/** A short session does not get bars as wide as doors. */
const MIN_SLOTS = 16
const SERIES = { cached: 'Cached input', fresh: 'Uncached input', output: 'Output' }

/** The mean of a run of steps. */
type Bar = Record<keyof typeof SERIES, number> & {
  steps: readonly StepView[]
  /** The first of them that broke the cached prefix. */
  broken: StepView | undefined
}

export function Chart({
  steps,
  selected,
  onSelect,
}: {
  steps: readonly StepView[]
  selected: number
  onSelect(index: number): void
}): VNode {
  const stepsPerBar = Math.ceil(steps.length / MAX_BARS)
  const bars = useMemo(() => barsOf(steps, stepsPerBar), [steps])
  const top = Math.max(1, ...bars.map(({ cached, fresh, output }) => cached + fresh + output))
  const width = `${100 / Math.max(MIN_SLOTS, bars.length)}%`
  const series = Object.entries(SERIES) as [keyof typeof SERIES, string][]
  return (
    <figure class="chart">
      <figcaption>
        <span>
          Tokens per step{stepsPerBar > 1 && ` (mean of ${stepsPerBar})`}, up to {formatTokens(top)}
        </span>
        {series.map(([name, label]) => (
          <span class={`key ${name}`}>{label}</span>
        ))}
        <span class="key broken">Prefix changed</span>
      </figcaption>
      <div class="bars" role="img" aria-label="Tokens per step. The timeline gives the same figures.">
        {bars.map((bar, place) => (
          <div
            class={`${place === Math.floor(selected / stepsPerBar) ? 'selected' : ''} ${bar.broken ? 'broken' : ''}`}
            style={{ width }}
            title={describeBar(bar)}
            onClick={() => onSelect((bar.broken ?? bar.steps[0]!).index)}
          >
            {series.map(([name]) => (
              <span class={name} style={{ height: `${(bar[name] / top) * 100}%` }} />
            ))}
          </div>
        ))}
      </div>
    </figure>
  )
}

function barsOf(all: readonly StepView[], stepsPerBar: number): Bar[] {
  return Array.from({ length: Math.ceil(all.length / stepsPerBar) }, (_, place) => {
    const steps = all.slice(place * stepsPerBar, (place + 1) * stepsPerBar)
    const mean = (of: (usage: StepView['usage']) => number): number =>
      steps.reduce((sum, { usage }) => sum + of(usage), 0) / steps.length
    const cached = mean((usage) => usage.cacheReadTokens)
    const broken = steps.find(({ cacheBreaks }) => cacheBreaks.length > 0)
    return { steps, broken, cached, fresh: mean(promptTokens) - cached, output: mean((usage) => usage.outputTokens) }
  })
}

function describeBar({ steps, cached, fresh, output }: Bar): string {
  const [first, last] = [steps[0]!, steps.at(-1)!].map(({ turn, step }) => `${turn}.${step}`)
  const name = first === last ? `Step ${first}` : `Steps ${first} to ${last}`
  return `${name}: ${formatTokens(cached)} cached, ${formatTokens(fresh)} uncached, ${formatTokens(output)} out`
}
