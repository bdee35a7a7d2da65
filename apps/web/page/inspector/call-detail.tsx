import { explainCall, type CallExplanation } from '@dsh-keel/dsh-session-view/inspect'
import { formatDuration } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import type { CallRow, EntryDetail } from '../../src/protocol.ts'
import { sessionPath } from '../api.ts'
import { useFetched } from '../hooks.ts'
import { CallBody } from '../parts/call-body.tsx'
import { hasFailed, wasRefused } from '../parts/call-line.tsx'
import { Code } from '../parts/code.tsx'
import { Fold } from '../parts/fold.tsx'
import { Failure } from '../parts/notices.tsx'
import { SubagentLinks } from '../parts/subagent-links.tsx'
import { hrefOf } from '../route.ts'
import { describeDecision, fromServer, t, tx } from '../text.ts'
import { durationOf, Facts } from './facts.tsx'

const ACTIONS: Record<string, { label: string; tone: string }> = {
  passed: { label: t('passed'), tone: '' },
  denied: { label: t('denied'), tone: 'bad' },
  threw: { label: t('threw'), tone: 'bad' },
  'forgot-next': { label: t('forgot next()'), tone: 'bad' },
  asked: { label: t('asked'), tone: 'warn' },
  changed: { label: t('changed it'), tone: 'warn' },
  answered: { label: t('answered'), tone: 'warn' },
  ran: { label: t('ran'), tone: 'good' },
}

export function CallDetail({ id, call, live }: { id: string; call: CallRow; live: boolean }): VNode {
  const { value, error } = useFetched<EntryDetail>(sessionPath(id, `/entries/${call.index}`), { version: call })
  const entry = value?.entry.kind === 'call' ? value.entry : undefined
  // If nobody is writing the session, a call without a result will never get one.
  const explanation = entry && explainCall(live || entry.result ? entry : { ...entry, state: 'unfinished' }, t)
  const facts = {
    [t('Step')]: `${call.turn}.${call.step}`,
    [t('Time')]: durationOf(call.durationMs),
    [t('Waited for an answer')]: durationOf(call.waitedMs),
    [t('Registered by')]: explanation?.owner,
    [t('Call id')]: entry?.callId,
  }
  return (
    <>
      <h2>{tx('Call to {name}', { name: <code>{call.name}</code> })}</h2>
      <Facts facts={facts} />
      <a class="link" href={hrefOf({ tab: 'chat', id, item: `call-${call.index}` })}>
        {t('Show in the conversation')}
      </a>
      <SubagentLinks call={call.index} tab="inspector" />
      {error && <Failure message={error.message} />}
      {explanation && <Explanation explanation={explanation} call={call} />}
      {value && <h3>{t('Input and result')}</h3>}
      {value && <CallBody detail={value} />}
    </>
  )
}

function Explanation({ explanation, call }: { explanation: CallExplanation; call: CallRow }): VNode {
  const { summary, warnings, trace, approvals, notes } = explanation
  return (
    <>
      <p class={hasFailed(call) ? 'banner bad' : 'banner'}>{summary}</p>
      {warnings.map((warning) => (
        <p class="banner warn">{warning}</p>
      ))}
      {trace && trace.length > 0 && <Pipeline trace={trace} call={call} />}
      {approvals.length + notes.length > 0 && <h3>{t('Decisions')}</h3>}
      {approvals.map((approval) => (
        <p class="plain">
          {describeDecision(approval)}{' '}
          <span class="faint">
            {approval.reason && t('It was asked because: {reason}', { reason: fromServer(approval.reason) })}
          </span>
        </p>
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

function Pipeline({ trace, call }: { trace: NonNullable<CallExplanation['trace']>; call: CallRow }): VNode {
  // A tool that asks a person itself waits in its body, and throws if it is refused. Neither is the tool's doing.
  const waitedBeforeMs = trace.reduce((sum, { stage, ms }) => sum + (stage === 'approval' ? ms : 0), 0)
  const waitedInBodyMs = Math.max(0, (call.waitedMs ?? 0) - waitedBeforeMs)
  const rows = trace.map(({ stage, plugin, action, detail, ms }) => {
    const did = ACTIONS[action] ?? { label: action, tone: '' }
    if (stage !== 'body') return { stage, plugin, did, detail, ms }
    const isRefusal = action === 'threw' && wasRefused(call)
    return { stage, plugin, did: isRefusal ? ACTIONS.asked! : did, ms: Math.max(0, ms - waitedInBodyMs) }
  })
  return (
    <table class="grid" aria-label={t('Pipeline')}>
      <thead>
        <tr>
          <th>{t('Stage')}</th>
          <th>{t('Plugin')}</th>
          <th>{t('Did')}</th>
          <th class="right">{t('Time')}</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ stage, plugin, did, detail, ms }) => (
          <tr>
            <td>{stage}</td>
            <td>{plugin}</td>
            <td class="wide">
              <span class={`tag ${did.tone}`}>{did.label}</span> {detail}
            </td>
            <td class="right">{formatDuration(ms)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}
