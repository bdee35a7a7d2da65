import { useEffect, useState } from 'preact/hooks'

export const TABS = ['chat', 'inspector', 'plugins'] as const
export type Tab = (typeof TABS)[number]

/** Kept in the address as `#/tab/session/item`, so that a reload and the back button work. */
export interface Route {
  tab: Tab
  /** Absent for a session that has not started. */
  id?: string
  /** What the inspector shows: `step-N` or `call-N`, by index. */
  item?: string
}

export function hrefOf({ tab, id, item }: Route): string {
  return `#/${[tab, id && encodeURIComponent(id), id && item].filter(Boolean).join('/')}`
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
  const tab = TABS.find((known) => known === name) ?? 'chat'
  try {
    return { tab, id: id ? decodeURIComponent(id) : undefined, item }
  } catch {
    return { tab, id }
  }
}
