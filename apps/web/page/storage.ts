import { useLayoutEffect, useState } from 'preact/hooks'

/** What the browser keeps between visits. Where it refuses to, values last as long as the page. */
const memory = new Map<string, string>()

export function recall(key: string): string {
  try {
    return memory.get(key) ?? localStorage.getItem(key) ?? ''
  } catch {
    return ''
  }
}

export function remember(key: string, value: string): void {
  try {
    if (value) localStorage.setItem(key, value)
    else localStorage.removeItem(key)
    memory.delete(key)
  } catch {
    memory.set(key, value)
  }
}

export function storedKeys(prefix: string): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix))
  } catch {
    return []
  }
}

/** The values of this tab alone. They outlive a reload, if the browser lets the page store them. */
const keptValues = new Map<string, unknown>()
const watchers = new Set<() => void>()

export function kept<Value>(key: string): Value | undefined {
  try {
    if (!keptValues.has(key)) keptValues.set(key, JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined)
  } catch {
    // Nothing was stored.
  }
  return keptValues.get(key) as Value | undefined
}

export function keep(key: string, value: unknown): void {
  keptValues.set(key, value)
  try {
    if (value === undefined) sessionStorage.removeItem(key)
    else sessionStorage.setItem(key, JSON.stringify(value))
  } catch {
    // It lasts as long as the page.
  }
  for (const watcher of watchers) watcher()
}

/** State that survives a reload and a visit to another view, and that all components with this key share. */
export function useKept<Value>(key: string): [Value | undefined, (value: Value | undefined) => void] {
  const [, show] = useState(kept(key))
  useLayoutEffect(() => {
    const watcher = (): void => show(kept(key))
    watchers.add(watcher)
    return () => void watchers.delete(watcher)
  }, [key])
  return [kept<Value>(key), (value) => keep(key, value)]
}
