/** @jsxImportSource react */
// Renders the entries of a slot with React, each behind a boundary that keeps its failure to itself.
import { Component, Suspense, useMemo, type ReactNode } from 'react'
import { createRoot } from 'react-dom/client'
import { report } from './faults.ts'
import { locale } from './locale.ts'
import { SESSION_PROPS, shownId, useInput, useSession } from './sessions.ts'
import type { Halves } from './slot.tsx'
import { entries, entriesIn, type Entry } from './slots.ts'
import { hookOf, type Source, type StoreInstance } from './store.ts'

const [useEntries, useShownId, useLocale] = [hookOf(entries), hookOf(shownId), hookOf(locale)]
const stores = new WeakMap<object, Map<string | undefined, StoreInstance>>()

export const attach: Halves['attach'] = (element, name) => {
  const root = createRoot(element, { identifierPrefix: `${name}-` })
  return {
    render: (props, only) => root.render(<Outlet name={name} props={props} only={only} />),
    // React may be rendering at this moment, as when a half's own click leads to another screen.
    detach: () => queueMicrotask(() => root.unmount()),
  }
}

function Outlet({ name, props, only }: { name: string; props: object; only?: string }): ReactNode {
  useEntries()
  useLocale()
  const shown = useShownId()
  const isOfSession = /^(?:conversation|tool)\./.test(name)
  // These have nothing to show before a session's first message. The slots around the message box do.
  if (shown === undefined && isOfSession && !name.startsWith('conversation.input.')) return null
  const sessionId = isOfSession ? shown : undefined
  return entriesIn(name)
    .filter(({ id }) => only === undefined || id === only)
    .map((entry) => (
      <Boundary key={`${entry.serial}/${sessionId}`} entry={entry}>
        <Suspense>
          <EntryView entry={entry} scope={isOfSession ? [sessionId] : []} props={props} />
        </Suspense>
      </Boundary>
    ))
}

/** `scope` holds the session's id, in a slot that belongs to a session. */
function EntryView({ entry, scope, props }: { entry: Entry; scope: (string | undefined)[]; props: object }): ReactNode {
  const own = useMemo(() => propsOf(entry, scope), [])
  if (entry.options.name.startsWith('conversation.input.'))
    return <InputEntry entry={entry} props={{ ...own, ...props }} />
  return <entry.Component {...own} {...props} />
}

/** Around the message box, an entry also gets the draft and the session as plain values. */
function InputEntry({ entry, props }: { entry: Entry; props: object }): ReactNode {
  return <entry.Component {...{ input: useInput(), session: useSession() }} {...props} />
}

function propsOf(entry: Entry, scope: (string | undefined)[]): object {
  const { options } = entry
  const store = storeOf(entry, scope[0])
  const { hooks = {}, ...injected } = options.inject?.(...scope, ...(store ? [store.actions] : [])) ?? {}
  const named = Object.entries(hooks as Record<string, Source<unknown>>).map(([name, source]) => [
    `use${name[0]!.toUpperCase()}${name.slice(1)}`,
    hookOf(source),
  ])
  return {
    ...SESSION_PROPS,
    ...(scope.length > 0 && { sessionId: scope[0] }),
    ...(options.locale && { t: locale.bind(options.locale) }),
    ...(store && { useStore: hookOf(store), actions: store.actions }),
    renderSlot: (name: string, props: object = {}, { only, entryKey }: { only?: string; entryKey?: string } = {}) => (
      <Outlet name={name} props={props} only={only ?? entryKey} />
    ),
    ...Object.fromEntries(named),
    ...injected,
  }
}

/** Entries that name the same store share it. In a session's slot, each session has its own. */
function storeOf({ options: { store } }: Entry, sessionId: string | undefined): StoreInstance | undefined {
  if (!store) return undefined
  const made = stores.get(store) ?? stores.set(store, new Map()).get(store)!
  if (!made.has(sessionId)) made.set(sessionId, (typeof store === 'function' ? store() : store).create())
  return made.get(sessionId)
}

class Boundary extends Component<{ entry: Entry; children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false }

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true }
  }

  override componentDidCatch(error: unknown): void {
    const { owner, options } = this.props.entry
    report(owner, `What its browser half shows in "${options.name}" failed`, error)
  }

  override render(): ReactNode {
    return this.state.hasFailed ? null : this.props.children
  }
}
