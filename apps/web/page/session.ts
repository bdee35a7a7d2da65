import type { ShownImage, StepView, TurnView } from '@dsh-keel/dsh-session-view'
import { createContext, type Context } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { CallRow, Relatives, Row, SessionState, Update } from '../src/protocol.ts'
import { asApiError, get, post, readLines, sessionPath, type ApiError } from './api.ts'
import { draftOf } from './drafts.ts'
import { useFetched, useVisible } from './hooks.ts'
import { navigate } from './route.ts'
import { t } from './text.ts'

const RECONNECT_MS = 1000
const POLL_MS = 400
const HIDDEN_POLL_MS = 2000
const RELATIVES_POLL_MS = 2000
/** A browser opens six connections to a server, for all its tabs together. The others are left for requests. */
const MAX_STREAMS = 3

export interface Session extends SessionState {
  id: string
  cursor: string
  rows: readonly Row[]
  steps: readonly StepView[]
  turns: readonly TurnView[]
}

interface Followed {
  id?: string
  session?: Session
  error?: ApiError
}

/**
 * Follows a session, by a stream if the tab is in view and one is free, and otherwise by asking again and again.
 * After an error, the session is as it was last seen.
 */
export function useSession(id: string | undefined): Followed {
  const [followed, setFollowed] = useState<Followed>({})
  const latest = useRef<Session | undefined>(undefined)
  const visible = useVisible()
  useEffect(() => {
    if (id === undefined) return undefined
    if (latest.current?.id !== id) latest.current = undefined
    const controller = new AbortController()
    const { signal } = controller
    let timer: ReturnType<typeof setTimeout>
    const pathOf = (rest: string): string => sessionPath(id, `${rest}?since=${latest.current?.cursor ?? ''}`)
    const accept = (update: Update): void => {
      if (signal.aborted) return
      const session = (latest.current = applyUpdate(latest.current, update))
      setFollowed((last) => (last.session === session && !last.error ? last : { id, session }))
    }
    const stream = async (): Promise<void> => {
      for await (const update of readLines<Update>(pathOf('/stream'), signal)) accept(update)
    }
    const follow = async (): Promise<void> => {
      let delayMs = visible ? POLL_MS : HIDDEN_POLL_MS
      try {
        if (!visible || !(await withStreamSlot(stream))) accept(await get<Update>(pathOf(''), signal))
      } catch (failure) {
        if (signal.aborted) return
        const error = asApiError(failure)
        setFollowed({ id, session: latest.current, error })
        if (!['OFFLINE', 'UNAUTHORIZED', 'INTERNAL'].includes(error.code)) return
        delayMs = RECONNECT_MS
      }
      if (!signal.aborted) timer = setTimeout(follow, delayMs)
    }
    void follow()
    return () => {
      controller.abort()
      clearTimeout(timer)
    }
  }, [id, visible])
  return followed.id === id ? followed : {}
}

/** Runs `stream` unless all the browser's tabs together have enough streams, and tells whether it did. */
async function withStreamSlot(stream: () => Promise<void>): Promise<boolean> {
  for (let slot = 0; slot < MAX_STREAMS; slot++) {
    const hasRun = await navigator.locks.request(`stream:${slot}`, { ifAvailable: true }, async (lock) => {
      if (lock) await stream()
      return lock !== null
    })
    if (hasRun) return true
  }
  return false
}

function applyUpdate(known: Session | undefined, update: Update): Session {
  const { cursor, isWhole, state, rows, steps, firstTurn, turns } = update
  const last = isWhole ? undefined : known
  if (
    last?.cursor === cursor &&
    JSON.stringify({ ...last, ...state }, withoutLists) === JSON.stringify(last, withoutLists)
  )
    return last
  return {
    ...state,
    id: state.header.id,
    cursor,
    rows: merge(last?.rows ?? [], rows),
    steps: merge(last?.steps ?? [], steps),
    turns: [...(last?.turns.slice(0, firstTurn) ?? []), ...turns],
  }
}

function withoutLists(key: string, value: unknown): unknown {
  return key === 'rows' || key === 'steps' || key === 'turns' ? undefined : value
}

function merge<Item extends { index: number }>(list: readonly Item[], changed: readonly Item[]): readonly Item[] {
  if (changed.length === 0) return list
  const merged = [...list]
  for (const item of changed) merged[item.index] = item
  return merged
}

const NO_RELATIVES: Relatives = { subagents: [] }

/** The parent and the subagents of the session that is shown. */
export const RelativesContext: Context<Relatives> = createContext(NO_RELATIVES)

export function useRelatives(session: Session | undefined): Relatives {
  const delegates = session?.rows.some((row) => row.kind === 'call' && row.name.startsWith('subagent'))
  const subagentCount = session?.status.parts.filter(({ kind }) => kind === 'subagent').length
  const path =
    session && (delegates || subagentCount || session.header.parentSession)
      ? sessionPath(session.id, '/relatives')
      : undefined
  const fetched = useFetched<Relatives>(path, {
    version: subagentCount,
    everyMs: session && delegates && isLive(session) ? RELATIVES_POLL_MS : undefined,
  })
  return (fetched.path === path && fetched.value) || NO_RELATIVES
}

export function titleOf({ header, status, turns }: Session): string {
  const task = header.origin === 'subagent' ? status.task : undefined
  return (!task && status.title) || (task ?? turns[0]?.prompt)?.trim().split('\n', 1)[0] || t('Untitled session')
}

/** Enough of an id to tell sessions apart, and to find one by. */
export function shortId(id: string): string {
  return id.replace(/^session-/, '').slice(0, 8)
}

export function callAt({ rows }: Session, index: number | undefined): CallRow | undefined {
  const row = index === undefined ? undefined : rows[index]
  return row?.kind === 'call' ? row : undefined
}

/** Whether a session's open turn is in anyone's hands. If not, its writer died. */
export const isLive = ({ activity }: Session): boolean => activity !== 'idle'

/** Opens a copy of the session, up to the end of `atTurn` if given, with `text` ready to edit. */
export async function fork(id: string, atTurn?: number, text = '', images?: ShownImage[]): Promise<void> {
  const copy = await post<{ id: string }>(sessionPath(id, '/fork'), { atTurn })
  draftOf(copy.id).prepend(text, images)
  navigate({ tab: 'chat', id: copy.id })
}
