import {
  cacheHitRate,
  describeCost,
  describeSpend,
  formatDuration,
  formatTokens,
  nameOfPart,
  promptTokens,
} from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { navigate } from '../route.ts'
import type { Session } from '../session.ts'
import { CallDetail } from './call-detail.tsx'
import { Chart } from './chart.tsx'
import { Facts } from './facts.tsx'
import { StepDetailView } from './step-detail.tsx'
import { Timeline } from './timeline.tsx'

/** For a session with at least one step. With no `item` chosen it shows the last. */
export function Inspector({ session, item = '' }: { session: Session; item: string | undefined }): VNode {
  const { id, rows, steps, turns, status } = session
  const [kind, index] = item.split('-')
  const row = kind === 'call' ? rows[Number(index)] : undefined
  const call = row?.kind === 'call' ? row : undefined
  const chosen = call
    ? steps.findLast(({ firstEntry }) => firstEntry <= call.index)
    : kind === 'step' && steps[Number(index)]
  const step = chosen || steps.at(-1)!
  const selected = call ? `call-${call.index}` : `step-${step.index}`
  const select = (next: string): void => navigate({ tab: 'inspector', id, item: next }, { replace: true })

  const tokens = (counted: number): string =>
    !status.unreported ? formatTokens(counted) : counted > 0 ? `unknown, over ${formatTokens(counted)}` : 'unknown'
  const facts = {
    Turns: turns.length.toLocaleString('en'),
    Steps: steps.length.toLocaleString('en'),
    Calls: turns.reduce((sum, { callCount }) => sum + callCount, 0).toLocaleString('en'),
    Time: formatDuration(turns.reduce((sum, { durationMs = 0 }) => sum + durationMs, 0)),
    Input: tokens(promptTokens(status.usage)),
    'Cache hits': `${Math.floor(cacheHitRate(status.usage) * 100)}%`,
    Output: tokens(status.usage.outputTokens),
    Cost: describeCost(status) ?? 'unknown',
  }
  return (
    <div class="inspector">
      <section class="overview" aria-label="Tokens">
        <Facts facts={facts} />
        {status.parts.length > 1 && (
          <ul class="spend-parts" aria-label="Spending by part">
            {status.parts.map((part) => (
              <li>
                <span class="truncate">{nameOfPart(part)}</span> {describeSpend(part)}
              </li>
            ))}
          </ul>
        )}
        <Chart steps={steps} selected={step.index} onSelect={(place) => select(`step-${place}`)} />
      </section>
      <Timeline session={session} selected={selected} onSelect={select} />
      <section class="detail" aria-label="Details" tabIndex={0}>
        {call ? <CallDetail key={selected} id={id} call={call} /> : <StepDetailView id={id} step={step} />}
      </section>
    </div>
  )
}
