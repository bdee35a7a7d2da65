import { formatCost, formatDuration, formatTokens, promptTokens } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { t } from '../text.ts'
import { totalMs, type StepFacts } from './lanes.ts'

const MAX_BARS = 100
/** The bars of a short session are no wider than they would be with this many. */
const MIN_SLOTS = 16

interface Series {
  /** Its class, which gives it its colour. */
  name: string
  label: string
  of(facts: StepFacts): number
}

const TIME: Series[] = [
  { name: 'fresh', label: t('Model'), of: ({ step }) => step.replyMs ?? 0 },
  { name: 'output', label: t('Calls'), of: ({ calls }) => totalMs(calls, 'durationMs') },
]
const TOKENS: Series[] = [
  { name: 'cached', label: t('Cached'), of: ({ step }) => step.usage.cacheReadTokens },
  { name: 'fresh', label: t('Uncached'), of: ({ step: { usage } }) => promptTokens(usage) - usage.cacheReadTokens },
  { name: 'output', label: t('Output'), of: ({ step }) => step.usage.outputTokens },
]

interface ChartsProps {
  steps: readonly StepFacts[]
  /** The index of a step. */
  selected: number
  onSelect(key: string): void
}

/** Time, and tokens with their cost, over the steps. */
export function Charts({ steps, selected, onSelect }: ChartsProps): VNode {
  const size = Math.ceil(steps.length / MAX_BARS)
  const groups = useMemo(
    () =>
      Array.from({ length: Math.ceil(steps.length / size) }, (_, place) =>
        steps.slice(place * size, (place + 1) * size),
      ),
    [steps],
  )
  const shared = { groups, selected: Math.floor(selected / size) }
  return (
    <div class="charts">
      <Chart
        {...shared}
        title={t('Time per step')}
        series={TIME}
        format={formatDuration}
        onPick={(facts) => onSelect(slowestIn(facts))}
      />
      <Chart
        {...shared}
        title={t('Tokens per step')}
        series={TOKENS}
        format={formatTokens}
        showsCost
        onPick={({ step }, broken) => onSelect(`step-${(broken?.step ?? step).index}`)}
      />
    </div>
  )
}

interface ChartProps {
  title: string
  groups: readonly (readonly StepFacts[])[]
  series: readonly Series[]
  format(value: number): string
  /** Adds a line for the cost so far, and marks where the cached prefix changed. */
  showsCost?: boolean
  selected: number
  onPick(largest: StepFacts, broken: StepFacts | undefined): void
}

/** A bar that stands for several steps shows the largest of them, since a mean would hide the one that is looked for. */
function Chart({ title, groups, series, format, showsCost, selected, onPick }: ChartProps): VNode {
  const totalOf = (facts: StepFacts): number => series.reduce((sum, { of }) => sum + of(facts), 0)
  const bars = useMemo(() => {
    let costSoFar = 0
    return groups.map((group) => ({
      largest: group.reduce((a, b) => (totalOf(b) > totalOf(a) ? b : a)),
      broken: showsCost ? group.find(({ step }) => step.cacheBreaks.length > 0) : undefined,
      costSoFar: (costSoFar += group.reduce((sum, { step }) => sum + (step.knownCost ?? 0), 0)),
    }))
  }, [groups])
  const top = Math.max(1, ...bars.map(({ largest }) => totalOf(largest)))
  const cost = showsCost ? bars.at(-1)!.costSoFar : 0
  const slots = Math.max(MIN_SLOTS, bars.length)
  const describe = ({ largest, costSoFar }: (typeof bars)[number]): string =>
    [
      t('Step {step}', { step: `${largest.step.turn}.${largest.step.step}` }),
      ...series.map(({ label, of }) => `${label}: ${format(of(largest))}`),
      ...(cost > 0 ? [`${t('Cost so far')}: ${formatCost(costSoFar)}`] : []),
    ].join('\n')
  return (
    <figure class="chart">
      <figcaption>
        <span>{t('{title}, up to {top}', { title, top: format(top) })}</span>
        {series.map(({ name, label }) => (
          <span class={`key ${name}`}>{label}</span>
        ))}
        {cost > 0 && <span class="key cost">{t('Cost so far')}</span>}
        {bars.some(({ broken }) => broken) && <span class="key broken">{t('Prefix changed')}</span>}
      </figcaption>
      <div class="bars" role="img" aria-label={t('{title}. The timeline gives the same figures.', { title })}>
        {bars.map((bar, place) => (
          <div
            class={`${place === selected ? 'selected' : ''} ${bar.broken ? 'broken' : ''}`}
            style={{ width: `${100 / slots}%` }}
            title={describe(bar)}
            onClick={() => onPick(bar.largest, bar.broken)}
          >
            {series.map(({ name, of }) => (
              <span class={name} style={{ height: `${(of(bar.largest) / top) * 100}%` }} />
            ))}
          </div>
        ))}
        {cost > 0 && (
          <svg viewBox={`0 0 ${slots} 1`} preserveAspectRatio="none">
            <polyline
              points={['0,1', ...bars.map(({ costSoFar }, place) => `${place + 1},${1 - costSoFar / cost}`)].join(' ')}
            />
          </svg>
        )}
      </div>
    </figure>
  )
}

/** The key of the step's slowest call, or of the step if the model took longer than that. */
function slowestIn({ step, calls }: StepFacts): string {
  const [call] = calls.toSorted((a, b) => (b.durationMs ?? 0) - (a.durationMs ?? 0))
  return call && (call.durationMs ?? 0) > (step.replyMs ?? 0) ? `call-${call.index}` : `step-${step.index}`
}
