import type { ShownImage, StepView, TurnView } from '@dsh-keel/dsh-session-view'
import { useEffect, useState } from 'preact/hooks'
import type { Row, SessionState, Update } from '../src/protocol.ts'
import { asApiError, post, readLines, sessionPath, type ApiError } from './api.ts'
import { useVisible } from './hooks.ts'
import { navigate } from './route.ts'
import { remember } from './storage.ts'

const RECONNECT_MS = 1000
/** A browser allows few connections to one server, so idle tabs that are out of sight give theirs up. */
const HIDDEN_GRACE_MS = 2000

export interface Session extends SessionState {
  id: string
  rows: readonly Row[]
  steps: readonly StepView[]
  turns: readonly TurnView[]
}

/**
 * Follows a session. Each connection starts with all of it, so whatever happened in between is there.
 * After an error, the session is as it was last seen.
 */
export function useSession(id: string | undefined): { session?: Session; error?: ApiError } {
  const [followed, setFollowed] = useState<{ id?: string; session?: Session; error?: ApiError }>({})
  // A turn in progress may come to need an answer, which the tab's title then shows.
  const wanted = useWanted() || ['running', 'waiting'].includes(followed.session?.activity ?? '')
  useEffect(() => {
    if (id === undefined || !wanted) return undefined
    const controller = new AbortController()
    const { signal } = controller
    let timer: ReturnType<typeof setTimeout>
    const connect = async (): Promise<void> => {
      let session: Session | undefined
      let failure: unknown
      try {
        for await (const update of readLines<Update>(sessionPath(id, '/stream'), signal)) {
          session = applyUpdate(session, update)
          setFollowed({ id, session })
        }
      } catch (error) {
        failure = error
      }
      if (signal.aborted) return
      const error = asApiError(failure)
      setFollowed((last) => ({ id, session: last.id === id ? last.session : undefined, error }))
      if (['OFFLINE', 'UNAUTHORIZED', 'INTERNAL'].includes(error.code)) timer = setTimeout(connect, RECONNECT_MS)
    }
    void connect()
    return () => {
      controller.abort()
      clearTimeout(timer)
    }
  }, [id, wanted])
  return followed.id === id ? followed : {}
}

function useWanted(): boolean {
  const visible = useVisible()
  const [longHidden, setLongHidden] = useState(false)
  useEffect(() => {
    setLongHidden(false)
    const timer = visible ? undefined : setTimeout(() => setLongHidden(true), HIDDEN_GRACE_MS)
    return () => clearTimeout(timer)
  }, [visible])
  return !longHidden
}

function applyUpdate(last: Session | undefined, { state, rows, steps, firstTurn, turns }: Update): Session {
  return {
    ...state,
    id: state.header.id,
    rows: merge(last?.rows ?? [], rows),
    steps: merge(last?.steps ?? [], steps),
    turns: [...(last?.turns.slice(0, firstTurn) ?? []), ...turns],
  }
}

function merge<Item extends { index: number }>(list: readonly Item[], changed: readonly Item[]): readonly Item[] {
  if (changed.length === 0) return list
  const merged = [...list]
  for (const item of changed) merged[item.index] = item
  return merged
}

export function titleOf({ status, turns }: Session): string {
  return status.title || turns[0]?.prompt.trim().split('\n', 1)[0] || 'Untitled session'
}

/** Whether a session's open turn is in anyone's hands. If not, its writer died. */
export const isLive = ({ activity }: Session): boolean => activity !== 'idle'

export const draftKey = (id: string | undefined): string => `draft:${id ?? 'new'}`
export const draftImagesKey = (id: string | undefined): string => `${draftKey(id)}:images`

/** Opens a copy of the session, up to the end of `atTurn` if given, with `draft` ready to edit. */
export async function fork(id: string, atTurn?: number, draft = '', images?: ShownImage[]): Promise<void> {
  const copy = await post<{ id: string }>(sessionPath(id, '/fork'), { atTurn })
  remember(draftKey(copy.id), draft)
  if (images) remember(draftImagesKey(copy.id), JSON.stringify(images))
  navigate({ tab: 'chat', id: copy.id })
}
