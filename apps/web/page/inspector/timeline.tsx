import { describeCost, describeTurnEnd, formatTokens, promptTokens } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import { CallLine } from '../parts/call-line.tsx'
import { Icon } from '../parts/icon.tsx'
import { LongList } from '../parts/long-list.tsx'
import { hrefOf } from '../route.ts'
import { t } from '../text.ts'
import { durationOf } from './facts.tsx'
import { isWholeLog, selectLanes, type Lane, type LaneQuery } from './lanes.ts'

/** Every lane is this high, so the place of any lane is known without mounting it. */
const LANE_PX = 28
const ORDERS: Record<LaneQuery['order'], string> = {
  log: t('In order'),
  time: t('Slowest first'),
  tokens: t('Most tokens first'),
  cost: t('Costliest first'),
}
const FILTERS: Record<LaneQuery['only'], string> = {
  all: t('Everything'),
  step: t('Steps'),
  call: t('Calls'),
  subagent: t('Subagents'),
  trouble: t('Failures and retries'),
}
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

interface TimelineProps {
  lanes: readonly Lane[]
  live: boolean
  selected: string
  onSelect(key: string): void
}

export function Timeline({ lanes, ...rest }: TimelineProps): VNode {
  const [query, setQuery] = useState<LaneQuery>({ order: 'log', only: 'all', text: '' })
  const shown = useMemo(() => selectLanes(lanes, query), [lanes, query])
  const picker = (field: 'order' | 'only', label: string, options: Record<string, string>): VNode => (
    <select
      aria-label={label}
      value={query[field]}
      onChange={(event) => setQuery({ ...query, [field]: event.currentTarget.value })}
    >
      {Object.entries(options).map(([value, name]) => (
        <option value={value}>{name}</option>
      ))}
    </select>
  )
  return (
    <div class="timeline">
      <div class="timeline-query">
        <input
          placeholder={t('Find a call')}
          aria-label={t('Find a call')}
          value={query.text}
          onInput={(event) => setQuery({ ...query, text: event.currentTarget.value })}
        />
        {picker('only', t('Show'), FILTERS)}
        {picker('order', t('Order'), ORDERS)}
      </div>
      {shown.length > 0 ? (
        <Lanes key={JSON.stringify(query)} lanes={shown} isTree={isWholeLog(query)} {...rest} />
      ) : (
        <p class="loading">{t('Nothing matches.')}</p>
      )}
    </div>
  )
}

function Lanes({ lanes, isTree, live, selected, onSelect }: TimelineProps & { isTree: boolean }): VNode {
  const scroller = useRef<HTMLDivElement>(null)
  const before = useRef<readonly Lane[] | undefined>(undefined)
  const selectedPlace = lanes.findIndex(({ key }) => key === selected)

  useLayoutEffect(() => {
    // A list that was just sorted or filtered is read from its top.
    if (selectedPlace < 0 || (!isTree && !before.current)) return
    const box = scroller.current!
    const top = selectedPlace * LANE_PX
    box.scrollTop = Math.min(top - LANE_PX, Math.max(box.scrollTop, top + 2 * LANE_PX - box.clientHeight))
  }, [selected])
  // When lanes arrive above the view, the one that was at its top stays there.
  useLayoutEffect(() => {
    const box = scroller.current!
    const place = Math.floor(box.scrollTop / LANE_PX)
    const topKey = box.scrollTop > 0 && before.current?.[place]?.key
    const moved = topKey ? lanes.findIndex(({ key }) => key === topKey) : -1
    if (moved >= 0 && moved !== place) box.scrollTop += (moved - place) * LANE_PX
    before.current = lanes
  }, [lanes])

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key]
    if (move === undefined || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    const stops = lanes.filter(({ kind }) => kind === 'step' || kind === 'call')
    const place = stops.findIndex(({ key }) => key === selected) + move
    const stop = stops[Math.max(0, Math.min(stops.length - 1, place))]
    if (stop) onSelect(stop.key)
  }
  const renderLane = (lane: Lane): VNode => (
    <div
      key={lane.key}
      id={lane.key}
      class={`lane lane-${lane.kind}`}
      style={{ height: `${LANE_PX}px` }}
      role="treeitem"
      aria-level={isTree ? levelOf(lane) : 1}
      aria-selected={lane.key === selected}
      onClick={() => (lane.kind === 'step' || lane.kind === 'call') && onSelect(lane.key)}
    >
      <span class="lane-label">
        {!isTree && lane.kind === 'call' && <span class="label faint">{`${lane.call.turn}.${lane.call.step}`}</span>}
        <Label lane={lane} live={live} isTree={isTree} />
      </span>
      {lane.kind !== 'turn' && isTree && <Bar lane={lane} />}
      <span class="duration">{durationOf(lane.durationMs)}</span>
    </div>
  )
  return (
    <div
      ref={scroller}
      class="scroller"
      role="tree"
      aria-label={t('Timeline')}
      aria-activedescendant={selectedPlace < 0 ? undefined : selected}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <LongList items={lanes} guessPx={LANE_PX} mounted={selectedPlace} renderItem={renderLane} />
    </div>
  )
}

function levelOf(lane: Lane): number {
  if (lane.kind === 'call') return lane.call.parent === undefined ? 3 : 4
  return { turn: 1, step: 2, subagent: 4 }[lane.kind]
}

function Label({ lane, live, isTree }: { lane: Lane; live: boolean; isTree: boolean }): VNode {
  switch (lane.kind) {
    case 'turn': {
      const { turn, prompt, reason } = lane.turn
      return (
        <>
          <strong>{t('Turn {turn}', { turn })}</strong>
          <span class="truncate">{prompt.slice(0, 200)}</span>
          {reason && reason.kind !== 'completed' && (
            <span class={reason.kind === 'error' ? 'tag bad' : 'tag warn'} title={describeTurnEnd(reason, t)}>
              {reason.kind === 'error' ? t('failed') : reason.kind === 'aborted' ? t('Cancelled') : t('unfinished')}
            </span>
          )}
        </>
      )
    }
    case 'step': {
      const { turn, step, usage, cacheBreaks } = lane.step
      return (
        <>
          <span class="label">{t('Step {step}', { step: isTree ? step : `${turn}.${step}` })}</span>
          <span class="truncate faint">
            {[
              t('{input} in, {output} out', {
                input: formatTokens(promptTokens(usage)),
                output: formatTokens(usage.outputTokens),
              }),
              describeCost(lane.step, t),
            ]
              .filter(Boolean)
              .join(', ')}
          </span>
          {lane.error && <span class="tag bad">{t('failed')}</span>}
          {lane.retries.length > 0 && (
            <span class="tag warn">{t('{n} {n|retry|retries}', { n: lane.retries.length })}</span>
          )}
          {cacheBreaks.length > 0 && <span class="tag warn">{t('Prefix changed')}</span>}
        </>
      )
    }
    case 'call':
      return <CallLine call={lane.call} live={live} />
    case 'subagent':
      return (
        <>
          <Icon name="fork" label={t('Subagent')} tone="faint" />
          <a class="truncate" href={hrefOf({ tab: 'inspector', id: lane.child.id })}>
            {lane.child.title || t('Subagent')}
          </a>
        </>
      )
  }
}

/** A call's bar starts after its wait. */
function Bar({ lane }: { lane: Lane }): VNode {
  const { turn, durationMs } = lane
  const time = lane.time && lane.time + (lane.kind === 'call' ? (lane.call.waitedMs ?? 0) : 0)
  if (time === undefined || turn.time === undefined || !turn.durationMs) return <span class="track" />
  const start = Math.max(0, Math.min(1, (time - turn.time) / turn.durationMs))
  const width = Math.min(1 - start, (durationMs ?? 0) / turn.durationMs)
  return (
    <span class="track">
      <span style={{ left: `${start * 100}%`, width: `${width * 100}%` }} />
    </span>
  )
}
