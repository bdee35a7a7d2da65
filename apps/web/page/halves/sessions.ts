// What halves can know of sessions: the services `sessions` and `workspaces`, and the props that every entry gets.
import type { Context } from '@deepseek-ai/cordis'
import { useEffect, useSyncExternalStore } from 'react'
import type { HalfSession } from '../../src/halves/offer.ts'
import type { Row } from '../../src/protocol.ts'
import { get } from '../api.ts'
import { draftOf } from '../drafts.ts'
import { navigate } from '../route.ts'
import { isLive, type Session } from '../session.ts'
import { createSnapshotStore, hookOf, type SelectorHook, type Source } from './store.ts'

/** A streaming answer changes the session many times a second, and projections need not follow each time. */
const PROJECTION_PAUSE_MS = 500

/** The id of the session that is shown. It has none before its first message. */
export const shownId = createSnapshotStore<string | undefined>(undefined)
const shown = createSnapshotStore<Session | undefined>(undefined)
const projections = createSnapshotStore<Record<string, unknown>>({})
const list = createSnapshotStore({
  ids: [] as string[],
  byId: {},
  current: undefined as string | undefined,
  phase: 'pending',
})
const workspaces = createSnapshotStore({ items: [] as object[], phase: 'pending' })

/** Works out its value only when somebody reads it. */
function derived<From, To>(source: Source<From>, derive: (value: From) => To): Source<To> {
  let last: { from: From; to: To } | undefined
  return {
    subscribe: source.subscribe,
    getSnapshot() {
      const from = source.getSnapshot()
      if (!last || last.from !== from) last = { from, to: derive(from) }
      return last.to
    },
  }
}

/** The messages of the conversation. `seq` only orders them: it is not their place in the log. */
function nodeOf(row: Row): object[] {
  const { index: seq, time, turn, step } = row
  if (row.kind === 'user' && !row.from)
    return [{ kind: 'user', seq, time, content: [{ type: 'text', text: row.text }] }]
  if (row.kind !== 'assistant' || row.state === 'discarded') return []
  return [
    { kind: 'assistant', messageId: String(seq), seq, time, turn, step, blocks: [{ kind: 'text', text: row.text }] },
  ]
}

const conversation = derived(shown, (session) => {
  const rows = session?.rows ?? []
  const streaming = rows.findLast((row) => row.kind === 'assistant' && row.state === 'streaming')
  const nodes = rows.filter((row) => row !== streaming).flatMap(nodeOf)
  const partial = (streaming && nodeOf(streaming)[0]) ?? null
  const running = session !== undefined && isLive(session)
  return { sessionId: session?.id, running, blank: rows.length === 0, nodes, partial, chat: { legacy: { nodes } } }
})

export function showSession(id: string | undefined, session: Session | undefined): void {
  const before = shown.getSnapshot()
  const isOther = id !== shownId.getSnapshot()
  if (isOther) projections.set({})
  shownId.set(id)
  shown.set(session)
  if (isOther) list.set({ ...list.getSnapshot(), current: id })
  if (isOther || before?.activity !== session?.activity) void loadList()
  void loadProjections()
}

let latestAsked = 0

export async function loadList(): Promise<void> {
  const asked = ++latestAsked
  const rows = await get<HalfSession[]>('halves/sessions').catch(() => undefined)
  // An answer that was overtaken would tell a half that a session went back in time.
  if (!rows || asked !== latestAsked) return
  const byId = Object.fromEntries(rows.map((row) => [row.id, row]))
  list.set({ ids: Object.keys(byId), byId, current: shownId.getSnapshot(), phase: 'ready' })
  // The page has no list of workspaces, so each folder with a session is one.
  const items = [...new Set(rows.flatMap(({ cwd }) => cwd ?? []))].map((path) => ({
    workspaceId: path,
    path,
    title: path.split('/').at(-1),
    sessionIds: rows.filter(({ cwd }) => cwd === path).map(({ id }) => id),
  }))
  workspaces.set({ items, phase: 'ready' })
}

const following = { readers: 0, isBusy: false, loaded: undefined as Session | undefined }

async function loadProjections(): Promise<void> {
  const session = shown.getSnapshot()
  if (!session || following.readers === 0 || following.isBusy || following.loaded === session) return
  Object.assign(following, { isBusy: true, loaded: session })
  const values = await get<Record<string, unknown>>(
    `halves/sessions/${encodeURIComponent(session.id)}/projections`,
  ).catch(() => undefined)
  if (values && session.id === shownId.getSnapshot()) projections.set(values)
  await new Promise((resolve) => setTimeout(resolve, PROJECTION_PAUSE_MS))
  following.isBusy = false
  return loadProjections()
}

const useProjections = hookOf(projections)

function useProjection(key: string, select?: (value: unknown) => unknown): unknown {
  useEffect(() => {
    following.readers++
    void loadProjections()
    return () => void following.readers--
  }, [])
  const value = useProjections()[key]
  return select ? select(value) : value
}

export const useSession: SelectorHook<object> = hookOf<object>(conversation)

export function useInput(select: (input: { draft: string }) => unknown = (input) => input): unknown {
  const draft = draftOf(shownId.getSnapshot())
  const subscribe = (watcher: () => void) => (draft.watchers.add(watcher), () => void draft.watchers.delete(watcher))
  return select({ draft: useSyncExternalStore(subscribe, () => draft.content.text) })
}

export const SESSION_PROPS: object = {
  useSession,
  useSessions: hookOf(list),
  useWorkspaces: hookOf(workspaces),
  useProjection,
  useInput,
  inputActions: {
    setDraft: (text: string) => draftOf(shownId.getSnapshot()).update({ text }),
    // The message box sends, so that a half's message takes the same way as a typed one.
    submit: () => document.querySelector('#message')?.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' })),
  },
}

export function provideSessions(ctx: Context): void {
  const open = (id: string): void => navigate({ tab: 'chat', id })
  const binding = (id: string): object | undefined =>
    id === shownId.getSnapshot() ? { sessionId: id, session: conversation } : undefined
  ctx.provide('sessions', { list, open, binding })
  ctx.provide('workspaces', { list: workspaces })
  void loadList()
}
