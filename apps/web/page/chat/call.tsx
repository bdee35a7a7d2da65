import { formatDuration } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useContext, useMemo, useState } from 'preact/hooks'
import type { CallRow } from '../../src/protocol.ts'
import { ToolView } from '../halves/views.tsx'
import { CallLine, hasFailed } from '../parts/call-line.tsx'
import { FileDiffs, OutputLines } from '../parts/code.tsx'
import { Fold, OpenFolds } from '../parts/fold.tsx'
import { Images } from '../parts/images.tsx'
import { StyledText } from '../parts/styled.tsx'
import { SubagentLinks } from '../parts/subagent-links.tsx'
import { hrefOf } from '../route.ts'
import { isLive, type Session } from '../session.ts'
import { describeDecision, t } from '../text.ts'
import { Detail } from './detail.tsx'

/** More lines of a running command would push the command itself out of a low window. */
const LIVE_LINES = 10
/** Of the calls that a program made, this many show without a click. */
const INNER_CALLS = 5

interface CallProps {
  row: CallRow
  session: Session
}

export function Call({ row, session }: CallProps): VNode {
  const summary = (
    <>
      <CallLine call={row} live={isLive(session)} />
      <span class="duration">{row.durationMs ? formatDuration(row.durationMs) : ''}</span>
    </>
  )
  const preview = (row.diffs || row.lastLines || row.diagnostics) && (
    <>
      {row.diffs && <FileDiffs diffs={row.diffs} />}
      {row.lastLines && <OutputLines lines={row.lastLines} />}
      {row.diagnostics && <p class="diagnostics plain warn">{row.diagnostics}</p>}
    </>
  )
  return (
    <>
      <Fold id={`row-${row.index}`} class="call" summary={summary} whenClosed={preview}>
        <Detail row={row} session={session} />
        <a href={hrefOf({ tab: 'inspector', id: session.id, item: `call-${row.index}` })}>{t('Explain this call')}</a>
      </Fold>
      {row.output && (
        <pre class="code output live-output" role="log" aria-live="off" aria-label={t('Latest output')}>
          <StyledText lines={row.output.slice(-LIVE_LINES)} />
        </pre>
      )}
      {row.approvals?.map((approval) => (
        <p class={approval.outcome === 'allowed-once' ? 'call-note' : 'call-note warn'}>{describeDecision(approval)}</p>
      ))}
      <ToolView row={row} sessionId={session.id} />
      {row.answers?.map((answer) => (
        <p class="call-note plain">{answer ? t('You answered: {answer}', { answer }) : t('Not answered')}</p>
      ))}
      {row.verdict && <p class="call-note plain">{describeVerdict(row.verdict)}</p>}
      <SubagentLinks call={row.index} tab="chat" />
      <Images images={row.images} />
      {row.name === 'run_code' && <InnerCalls row={row} session={session} />}
    </>
  )
}

function describeVerdict({ isAccepted, wish }: NonNullable<CallRow['verdict']>): string {
  if (isAccepted) return t('You accepted the plan')
  return wish ? t('You asked for another plan: {wish}', { wish }) : t('You did not accept the plan')
}

/** The calls that a program made. There may be a thousand, so at first only the last few that did more than read show. */
function InnerCalls({ row, session }: CallProps): VNode | null {
  const [showsAll, setShowsAll] = useState(false)
  const openFolds = useContext(OpenFolds)
  const calls = useMemo(
    () => session.rows.filter((each): each is CallRow => each.kind === 'call' && each.parent === row.index),
    [session.rows],
  )
  if (calls.length === 0) return null
  const isLong = calls.length > INNER_CALLS
  const notable = calls
    .filter((call) => call.state !== 'done' || call.fault || call.diffs || call.approvals)
    .slice(-INNER_CALLS)
  const shown = calls.filter(
    (call) => !isLong || showsAll || notable.includes(call) || openFolds?.has(`row-${call.index}`),
  )
  const failedCount = calls.filter(hasFailed).length
  return (
    <div class="inner-calls">
      {isLong && (
        <button class="chip" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll
            ? t('Show fewer of the {n} calls', { n: calls.length })
            : t('Show all {n} calls', { n: calls.length })}{' '}
          {failedCount > 0 && <span class="tag bad">{t('{n} failed', { n: failedCount })}</span>}
        </button>
      )}
      {shown.map((call) => (
        <Call key={call.index} row={call} session={session} />
      ))}
    </div>
  )
}
