import type { CallExplanation } from '@dsh-keel/dsh-session-view/inspect'
import { formatDuration, type Approval } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import type { CallRow, EntryDetail } from '../../src/protocol.ts'
import { sessionPath } from '../api.ts'
import { useFetched } from '../hooks.ts'
import { CallBody } from '../parts/call-body.tsx'
import { Code } from '../parts/code.tsx'
import { Fold } from '../parts/fold.tsx'
import { Failure } from '../parts/notices.tsx'
import { durationOf, Facts } from './facts.tsx'

const TONES: Record<string, string> = {
  denied: 'bad',
  threw: 'bad',
  'forgot-next': 'bad',
  asked: 'warn',
  changed: 'warn',
  answered: 'warn',
  ran: 'good',
}

export function CallDetail({ id, call }: { id: string; call: CallRow }): VNode {
  const { value, error } = useFetched<EntryDetail>(sessionPath(id, `/entries/${call.index}`), { version: call })
  const explanation = value?.explanation
  const facts = {
    Step: `${call.turn}.${call.step}`,
    Time: durationOf(call.durationMs),
    'Registered by': explanation?.owner,
    'Call id': value?.entry.kind === 'call' ? value.entry.callId : undefined,
  }
  return (
    <>
      <h2>
        Call to <code>{call.name}</code>
      </h2>
      <Facts facts={facts} />
      {error && <Failure message={error.message} />}
      {explanation && <Explanation explanation={explanation} failed={call.state === 'failed'} />}
      {value && <h3>Input and result</h3>}
      {value && <CallBody detail={value} />}
    </>
  )
}

function Explanation({ explanation, failed }: { explanation: CallExplanation; failed: boolean }): VNode {
  const { summary, warnings, trace, approvals, notes } = explanation
  return (
    <>
      <p class={failed ? 'banner bad' : 'banner'}>{summary}</p>
      {warnings.map((warning) => (
        <p class="banner warn">{warning}</p>
      ))}
      {trace && trace.length > 0 && <Pipeline trace={trace} />}
      {approvals.length + notes.length > 0 && <h3>Decisions</h3>}
      {approvals.map((approval) => (
        <p class="plain">{describeApproval(approval)}</p>
      ))}
      {notes.map(({ type, data }) => (
        <Fold
          summary={
            <span class="truncate">
              {[type, data.decision, data.reason].filter((part) => typeof part === 'string').join(': ')}
            </span>
          }
        >
          <Code text={JSON.stringify(data, null, 2)} />
        </Fold>
      ))}
    </>
  )
}

function Pipeline({ trace }: { trace: NonNullable<CallExplanation['trace']> }): VNode {
  return (
    <table class="grid" aria-label="Pipeline">
      <thead>
        <tr>
          <th>Stage</th>
          <th>Plugin</th>
          <th>Did</th>
          <th class="right">Time</th>
        </tr>
      </thead>
      <tbody>
        {trace.map(({ stage, plugin, action, detail, ms }) => (
          <tr>
            <td>{stage}</td>
            <td>{plugin}</td>
            <td class="wide">
              <span class={`tag ${TONES[action] ?? ''}`}>{action}</span> {stage !== 'body' && detail}
            </td>
            <td class="right">{formatDuration(ms)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}

function describeApproval({ reason, outcome, by, note, waitedMs }: Approval): string {
  const answer = [
    outcome ?? 'not answered',
    by && `by ${by}`,
    waitedMs !== undefined && `after ${formatDuration(waitedMs)}`,
  ]
  return `Approval${reason ? ` (${reason})` : ''}: ${answer.filter(Boolean).join(' ')}${note ? `: ${note}` : ''}`
}
