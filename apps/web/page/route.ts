import { useEffect, useState } from 'preact/hooks'

/** The views, each with the digit that leads to it together with Alt. */
export const TAB_KEYS = { chat: 1, inspector: 2, plugins: 3, changes: 4, settings: 5 }
export type Tab = keyof typeof TAB_KEYS
export const TABS = Object.keys(TAB_KEYS) as Tab[]

/** Kept in the address as `#/tab/session/item`, so that a reload and the back button work. */
export interface Route {
  tab: Tab
  /** Absent for a session that has not started. */
  id?: string
  /** What to show: `step-N` or `call-N` by index, or among the changes the number of a turn. */
  item?: string
  /** In place of a session: the list of batches, or the one or two with these ids. The address is `#/batches/id/id`. */
  batches?: string[]
}

export function batchesHref(...ids: string[]): string {
  return ['#/batches', ...ids].join('/')
}

export function hrefOf({ tab, id, item }: Route): string {
  return `#/${[tab, id && encodeURIComponent(id), id && item].filter(Boolean).join('/')}`
}

/** The index in an `item` such as `call-7`, if it is of that kind. */
export function indexIn(item: string | undefined, kind: 'call' | 'step'): number | undefined {
  return item?.startsWith(`${kind}-`) ? Number(item.slice(kind.length + 1)) : undefined
}

export function navigate(route: Route, { replace = false }: { replace?: boolean } = {}): void {
  if (replace) location.replace(hrefOf(route))
  else location.assign(hrefOf(route))
}

export function useRoute(): Route {
  const [route, setRoute] = useState(readRoute)
  useEffect(() => {
    const update = (): void => setRoute(readRoute())
    addEventListener('hashchange', update)
    return () => removeEventListener('hashchange', update)
  }, [])
  return route
}

function readRoute(): Route {
  const [, name, id, item] = location.hash.split('/')
  if (name === 'batches') return { tab: 'chat', batches: [id, item].flatMap((each) => each || []) }
  const tab = TABS.find((known) => known === name) ?? 'chat'
  try {
    return { tab, id: id ? decodeURIComponent(id) : undefined, item }
  } catch {
    return { tab, id }
  }
}
