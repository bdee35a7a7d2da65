// Values that React components can follow. Halves make their own with `dsh-client-runtime/client`, which this is.
import { useMemo, useSyncExternalStore } from 'react'

export interface Source<Value> {
  getSnapshot(): Value
  subscribe(listener: () => void): () => void
}

export interface Store<Value> extends Source<Value> {
  set(value: Value): void
  /** `change` edits a copy, which then becomes the value. */
  update(change: (draft: Value) => void): void
}

interface StoreOptions {
  /** Keeps the value in the browser under this name, so that it outlasts a reload. */
  persist?: { name: string }
}

export function createSnapshotStore<Value>(initial: Value, { persist }: StoreOptions = {}): Store<Value> {
  let value = (persist && (readKept(persist.name) as Value | undefined)) ?? initial
  const listeners = new Set<() => void>()
  const set = (next: Value): void => {
    if (Object.is(next, value)) return
    value = next
    if (persist) keep(persist.name, next)
    for (const listener of Array.from(listeners)) {
      // One half's listener must not keep the others, or the page, from going on.
      try {
        listener()
      } catch (error) {
        reportError(error)
      }
    }
  }
  return {
    getSnapshot: () => value,
    subscribe: (listener) => (listeners.add(listener), () => void listeners.delete(listener)),
    set,
    update(change) {
      const draft = structuredClone(value)
      change(draft)
      set(draft)
    },
  }
}

function readKept(name: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(name) ?? 'null')
  } catch {
    return undefined
  }
}

function keep(name: string, value: unknown): void {
  try {
    localStorage.setItem(name, JSON.stringify(value))
  } catch (error) {
    console.warn(`"${name}" could not be kept in the browser.`, error)
  }
}

interface StoreDefinition {
  init(): unknown
  actions?: Record<string, (draft: unknown, ...args: unknown[]) => void>
}

export type StoreInstance = Store<unknown> & { actions: Record<string, (...args: unknown[]) => void> }

/** The `store` option of a slot's entry. */
export function defineStore({ init, actions = {} }: StoreDefinition): { create(): StoreInstance } {
  const create = (): StoreInstance => {
    const store = createSnapshotStore(init())
    const bound = Object.entries(actions).map(([name, action]) => [
      name,
      (...args: unknown[]) => store.update((draft) => action(draft, ...args)),
    ])
    return { ...store, actions: Object.fromEntries(bound) }
  }
  return { create }
}

export type SelectorHook<Value> = <Picked = Value>(select?: (value: Value) => Picked) => Picked

/** A hook that follows the source. A selector may build a new object, since it runs only for a new snapshot. */
export function hookOf<Value>(source: Source<Value>): SelectorHook<Value> {
  const subscribe = (listener: () => void): (() => void) => source.subscribe(listener)
  return function useSource<Picked>(select?: (value: Value) => Picked): Picked {
    const value = useSyncExternalStore(subscribe, () => source.getSnapshot())
    return useMemo(() => (select ? select(value) : (value as unknown as Picked)), [value, select])
  }
}
