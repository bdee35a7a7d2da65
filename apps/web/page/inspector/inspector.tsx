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
import { useContext, useMemo, useState } from 'preact/hooks'
import { useNow } from '../hooks.ts'
import { hrefOf, indexIn, navigate } from '../route.ts'
import { callAt, isLive, RelativesContext, type Session } from '../session.ts'
import { language, t } from '../text.ts'
import { CallDetail } from './call-detail.tsx'
import { Charts } from './chart.tsx'
import { Facts } from './facts.tsx'
import { durationOfTurn, factsOf, lanesOf, totalMs, type StepFacts } from './lanes.ts'
import { StepDetailView } from './step-detail.tsx'
import { Timeline } from './timeline.tsx'

/** For a session with at least one step. With no `item` chosen it shows the step that was last when it opened. */
export function Inspector({ session, item }: { session: Session; item: string | undefined }): VNode {
  const { id } = session
  const live = isLive(session)
  const now = useNow(live)
  const relatives = useContext(RelativesContext)
  const steps = useMemo(() => factsOf(session), [session])
  const lanes = useMemo(() => lanesOf(session, steps, relatives, now), [steps, relatives, now])
  const [lastAtFirst] = useState(steps.length - 1)
  const call = callAt(session, indexIn(item, 'call'))
  const chosen = call
    ? steps.findLast(({ step }) => step.firstEntry <= call.index)
    : steps[indexIn(item, 'step') ?? lastAtFirst]
  const facts = chosen ?? steps[lastAtFirst]!
  const selected = call ? `call-${call.index}` : `step-${facts.step.index}`
  const select = (next: string): void => navigate({ tab: 'inspector', id, item: next }, { replace: true })

  return (
    <div class="inspector">
      <section class="overview" aria-label={t('Totals')}>
        <Totals session={session} steps={steps} now={now} />
        <Charts steps={steps} selected={facts.step.index} onSelect={select} />
      </section>
      <Timeline lanes={lanes} live={live} selected={selected} onSelect={select} />
      <section class="detail" aria-label={t('Details')} tabIndex={0}>
        {call ? (
          <CallDetail key={selected} id={id} call={call} live={live} />
        ) : (
          <StepDetailView id={id} facts={facts} />
        )}
      </section>
    </div>
  )
}

function Totals({ session, steps, now }: { session: Session; steps: readonly StepFacts[]; now: number }): VNode {
  const { turns, status } = session
  const calls = steps.flatMap((facts) => facts.calls)
  const waitedMs = totalMs(calls, 'waitedMs')
  const tokens = (counted: number): string => {
    if (!status.unreported) return formatTokens(counted)
    return counted > 0 ? t('unknown, over {tokens}', { tokens: formatTokens(counted) }) : t('unknown')
  }
  const facts = {
    [t('Turns')]: turns.length.toLocaleString(language),
    [t('Steps')]: steps.length.toLocaleString(language),
    [t('Calls')]: calls.length.toLocaleString(language),
    [t('Time')]: formatDuration(turns.reduce((sum, turn) => sum + (durationOfTurn(session, turn, now) ?? 0), 0)),
    [t('Of that, waiting')]: waitedMs > 0 ? formatDuration(waitedMs) : undefined,
    [t('Input')]: tokens(promptTokens(status.usage)),
    [t('Cache hits')]: `${Math.floor(cacheHitRate(status.usage) * 100)}%`,
    [t('Output')]: tokens(status.usage.outputTokens),
    [t('Cost')]: describeCost(status, t) ?? t('unknown'),
  }
  return (
    <>
      <Facts facts={facts} />
      {status.parts.length > 1 && (
        <ul class="spend-parts" aria-label={t('Spending by part')} tabIndex={0}>
          {status.parts.map((part) => (
            <li>
              {part.sessionId ? (
                <a class="truncate" href={hrefOf({ tab: 'inspector', id: part.sessionId })}>
                  {nameOfPart(part, t)}
                </a>
              ) : (
                <span class="truncate">{nameOfPart(part, t)}</span>
              )}{' '}
              <span class="label">{describeSpend(part, t)}</span>
            </li>
          ))}
        </ul>
      )}
    </>
  )
}
