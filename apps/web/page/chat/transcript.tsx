import type { RefObject, VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import { useAction } from '../hooks.ts'
import { OpenFolds } from '../parts/fold.tsx'
import { Icon } from '../parts/icon.tsx'
import { LongList } from '../parts/long-list.tsx'
import { Failure } from '../parts/notices.tsx'
import { indexIn } from '../route.ts'
import { callAt, isLive, type Session } from '../session.ts'
import { t } from '../text.ts'
import { isShown, RowView } from './rows.tsx'

const ROW_GUESS_PX = 40
const AT_END_SLACK_PX = 24

/** It opens at the end, or at the call that `item` names. */
export function Transcript({ session, item }: { session: Session; item: string | undefined }): VNode {
  const scroller = useRef<HTMLDivElement>(null)
  const [following, setFollowing] = useFollowing(scroller)
  const wanted = indexIn(item, 'call')
  const openFolds = useMemo(() => new Set(wanted === undefined ? [] : [`row-${wanted}`]), [])
  const rows = useMemo(() => session.rows.filter(isShown), [session.rows])
  const mountedIndex = callAt(session, wanted)?.parent ?? wanted
  const action = useAction()
  const lastSaid = rows.findLast((row) => row.kind === 'command' || (row.kind === 'user' && !row.from))?.index

  useLayoutEffect(() => {
    if (session.held) setFollowing(true)
  }, [lastSaid])
  useLayoutEffect(() => {
    const call = scroller.current!.querySelector<HTMLElement>(`#row-${wanted} > button`)
    if (!call) return
    setFollowing(false)
    call.scrollIntoView({ block: 'center' })
    // The message box takes the focus as the view opens.
    queueMicrotask(() => call.focus())
  }, [wanted])

  // What a person has just unfolded should not scroll away from them.
  const onClick = ({ target }: MouseEvent): void => {
    if ((target as Element).closest('[aria-expanded="false"]')) setFollowing(false)
  }
  return (
    <div class="transcript">
      {action.error && <Failure message={action.error} onDismiss={action.dismiss} />}
      <div
        ref={scroller}
        class="scroller"
        role="region"
        aria-label={t('Conversation')}
        tabIndex={0}
        onClickCapture={onClick}
      >
        <div class="column">
          <h2 class="unseen">{t('Conversation')}</h2>
          <OpenFolds.Provider value={openFolds}>
            <LongList
              items={rows}
              guessPx={ROW_GUESS_PX}
              mounted={wanted === undefined ? undefined : rows.findIndex(({ index }) => index === mountedIndex)}
              renderItem={(row) => <RowView key={row.index} row={row} session={session} run={action.run} />}
            />
          </OpenFolds.Provider>
          <Progress session={session} />
        </div>
      </div>
      {!following && (
        <button class="icon-button to-end" aria-label={t('Go to the end')} onClick={() => setFollowing(true)}>
          <Icon name="down" />
        </button>
      )}
    </div>
  )
}

function Progress({ session }: { session: Session }): VNode {
  const { rows, status, activity } = session
  const last = rows.at(-1)
  const preparing = last?.kind === 'assistant' && last.preparing
  const working = activity === 'running' || (activity === 'elsewhere' && status.turnOpen)
  return (
    <p class="progress" role="status">
      {working && <Icon name="spinner" tone="accent" />}
      {working && (preparing ? t('Writing a call to {tool}…', { tool: preparing }) : t('Working…'))}
      {activity === 'waiting' && t('Waiting for your answer')}
      {status.turnOpen && !isLive(session) && (
        <span class="warn">
          {t('The process that ran this turn ended before it finished. Send a message to go on.')}
        </span>
      )}
    </p>
  )
}

/** Keeps the end in view as the content grows, until the reader scrolls up. */
function useFollowing(ref: RefObject<HTMLElement | null>): [boolean, (following: boolean) => void] {
  const [following, setShown] = useState(true)
  const wanted = useRef(true)
  const lastTop = useRef(0)
  const pin = (): void => {
    const box = ref.current
    if (!box || !wanted.current) return
    box.scrollTop = box.scrollHeight
    lastTop.current = box.scrollTop
  }
  const setFollowing = (value: boolean): void => {
    wanted.current = value
    setShown(value)
    pin()
  }

  useLayoutEffect(() => {
    const box = ref.current!
    const onScroll = (): void => {
      const atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < AT_END_SLACK_PX
      const wentUp = box.scrollTop < lastTop.current
      lastTop.current = box.scrollTop
      if (wanted.current ? wentUp && !atEnd : atEnd && !wentUp) setFollowing(atEnd)
    }
    const observer = new ResizeObserver(pin)
    observer.observe(box)
    observer.observe(box.firstElementChild!)
    box.addEventListener('scroll', onScroll, { passive: true })
    pin()
    return () => observer.disconnect()
  }, [])
  return [following, setFollowing]
}
