import type { VNode } from 'preact'
import type { CallRow } from '../../src/protocol.ts'
import { Icon, type IconName } from './icon.tsx'

const LOOKS: Record<CallRow['state'], [icon: IconName, tone: string]> = {
  queued: ['ring', 'faint'],
  running: ['spinner', 'accent'],
  waiting: ['pause', 'warn'],
  done: ['check', 'good'],
  failed: ['cross', 'bad'],
  unfinished: ['dash', 'faint'],
}

/** A call's state, name, title and outcome on one line. Unless the session is `live`, nothing is still running. */
export function CallLine({ call, live }: { call: CallRow; live: boolean }): VNode {
  const { name, title, errorCode, exitCode } = call
  const state = live || call.state === 'done' || call.state === 'failed' ? call.state : 'unfinished'
  const [icon, tone] = exitCode ? (['cross', 'warn'] as const) : LOOKS[state]
  return (
    <>
      <Icon name={icon} label={state} tone={tone} />
      <span class="tool-name">{name}</span>
      <span class="call-title truncate">{title}</span>
      {errorCode && (
        <span class="tag bad call-outcome truncate" title={errorCode}>
          {errorCode}
        </span>
      )}
      {Boolean(exitCode) && <span class="tag warn">exit {exitCode}</span>}
    </>
  )
}
