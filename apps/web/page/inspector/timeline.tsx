import { describeTurnEnd, formatTokens, promptTokens } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import type { SessionItem } from '../../src/protocol.ts'
import { sessionPath } from '../api.ts'
import { useFetched } from '../hooks.ts'
import { CallLine } from '../parts/call-line.tsx'
import { Icon } from '../parts/icon.tsx'
import { LongList } from '../parts/long-list.tsx'
import { hrefOf } from '../route.ts'
import { isLive, type Session } from '../session.ts'
import { durationOf } from './facts.tsx'
import { lanesOf, type Lane } from './lanes.ts'

/** Every lane is this high, so the place of any lane is known without mounting it. */
const LANE_PX = 28
const SUBAGENT_POLL_MS = 2000
const MOVES: Record<string, number> = {
  ArrowDown: 1,
  j: 1,
  ArrowUp: -1,
  k: -1,
  PageDown: 20,
  PageUp: -20,
  End: Infinity,
  Home: -Infinity,
}

export function Timeline({
  session,
  selected,
  onSelect,
}: {
  session: Session
  selected: string
  onSelect(key: string): void
}): VNode {
  const live = isLive(session)
  const subagents = useFetched<SessionItem[]>(sessionPath(session.id, '/subagents'), {
    everyMs: live ? SUBAGENT_POLL_MS : undefined,
  }).value
  const lanes = useMemo(() => lanesOf(session, subagents ?? []), [session, subagents])
  const scroller = useRef<HTMLDivElement>(null)

  useLayoutEffect(() => {
    const box = scroller.current!
    const top = lanes.findIndex(({ key }) => key === selected) * LANE_PX
    box.scrollTop = Math.min(top - LANE_PX, Math.max(box.scrollTop, top + 2 * LANE_PX - box.clientHeight))
  }, [selected, subagents?.length])

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key]
    if (move === undefined || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    const stops = lanes.filter(({ kind }) => kind === 'step' || kind === 'call')
    const place = stops.findIndex(({ key }) => key === selected) + move
    onSelect(stops[Math.max(0, Math.min(stops.length - 1, place))]!.key)
  }
  const renderLane = (lane: Lane): VNode => (
    <div
      key={lane.key}
      id={lane.key}
      class={`lane lane-${lane.kind}`}
      style={{ height: `${LANE_PX}px` }}
      role="treeitem"
      aria-level={lane.kind === 'turn' ? 1 : lane.kind === 'step' ? 2 : 3}
      aria-selected={lane.key === selected}
      onClick={() => (lane.kind === 'step' || lane.kind === 'call') && onSelect(lane.key)}
    >
      <span class="lane-label">
        <Label lane={lane} live={live} />
      </span>
      {lane.kind !== 'turn' && <Bar lane={lane} />}
      <span class="duration">{durationOf(lane.durationMs)}</span>
    </div>
  )
  return (
    <div
      ref={scroller}
      class="timeline scroller"
      role="tree"
      aria-label="Timeline"
      aria-activedescendant={selected}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <LongList items={lanes} guessPx={LANE_PX} renderItem={renderLane} />
    </div>
  )
}

function Label({ lane, live }: { lane: Lane; live: boolean }): VNode {
  switch (lane.kind) {
    case 'turn': {
      const { turn, prompt, reason } = lane.turn
      return (
        <>
          <strong>Turn {turn}</strong>
          <span class="truncate">{prompt.slice(0, 200)}</span>
          {reason && reason.kind !== 'completed' && (
            <span class={reason.kind === 'error' ? 'tag bad' : 'tag warn'} title={describeTurnEnd(reason)}>
              {reason.kind}
            </span>
          )}
        </>
      )
    }
    case 'step': {
      const { step, usage, cacheBreaks } = lane.step
      return (
        <>
          <span class="label">Step {step}</span>
          <span class="truncate faint">
            {formatTokens(promptTokens(usage))} in, {formatTokens(usage.outputTokens)} out
          </span>
          {cacheBreaks.length > 0 && <span class="tag warn">prefix changed</span>}
        </>
      )
    }
    case 'call':
      return <CallLine call={lane.call} live={live} />
    case 'subagent':
      return (
        <>
          <Icon name="fork" label="Subagent" tone="faint" />
          <a class="truncate" href={hrefOf({ tab: 'inspector', id: lane.child.id })}>
            {lane.child.title || 'Subagent'}
          </a>
        </>
      )
  }
}

/** A step's bar is the model's share of it. Its calls have bars of their own. */
function Bar({ lane }: { lane: Lane }): VNode {
  const { time, turn } = lane
  const durationMs = lane.kind === 'step' ? lane.step.replyMs : lane.durationMs
  if (time === undefined || turn.time === undefined || !turn.durationMs) return <span class="track" />
  const start = Math.max(0, Math.min(1, (time - turn.time) / turn.durationMs))
  const width = Math.min(1 - start, (durationMs ?? 0) / turn.durationMs)
  return (
    <span class="track">
      <span style={{ left: `${start * 100}%`, width: `${width * 100}%` }} />
    </span>
  )
}
