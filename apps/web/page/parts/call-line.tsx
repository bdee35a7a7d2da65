import type { CallFault } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import type { CallRow } from '../../src/protocol.ts'
import { t } from '../text.ts'
import { Icon, type IconName } from './icon.tsx'

const LOOKS: Record<CallRow['state'], [icon: IconName, tone: string, label: string]> = {
  queued: ['ring', 'faint', t('queued')],
  running: ['spinner', 'accent', t('running')],
  waiting: ['pause', 'warn', t('waiting')],
  done: ['check', 'good', t('done')],
  failed: ['cross', 'bad', t('failed')],
  unfinished: ['dash', 'faint', t('unfinished')],
}

export const hasFailed = ({ state, fault }: CallRow): boolean => state === 'failed' || fault !== undefined

/** A refusal is somebody's decision, which the code of the error that it causes would hide. */
export function wasRefused({ verdict, approvals }: CallRow): boolean {
  return verdict?.isAccepted === false || approvals?.at(-1)?.outcome === 'rejected'
}

/** A call's state, name, title and outcome on one line. Unless the session is `live`, nothing is still running. */
export function CallLine({ call, live }: { call: CallRow; live: boolean }): VNode {
  const { name, title, errorCode, fault } = call
  const state = live || call.state === 'done' || call.state === 'failed' ? call.state : 'unfinished'
  const [icon, tone, label] = fault ? (['cross', 'warn', t('failed')] as const) : LOOKS[state]
  const isRefused = wasRefused(call)
  return (
    <>
      <Icon name={icon} label={label} tone={tone} />
      <span class="tool-name">{name}</span>
      <span class="call-title truncate">{title}</span>
      {errorCode && (
        <span class={isRefused ? 'tag bad' : 'tag bad call-outcome truncate'} title={errorCode}>
          {isRefused ? t('refused') : errorCode}
        </span>
      )}
      {fault && <span class="tag warn">{tagOf(fault)}</span>}
    </>
  )
}

function tagOf({ kind, detail }: CallFault): string {
  return {
    blocked: t('blocked'),
    'timed-out': t('timed out'),
    killed: detail,
    exit: t('exit {detail}', { detail }),
    http: `HTTP ${detail}`,
  }[kind]
}
