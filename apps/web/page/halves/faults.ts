// What has gone wrong with each half in this tab, for the Plugins screen.
import { errorMessage } from './remote.ts'
import { createSnapshotStore, type Store } from './store.ts'

const MAX_PER_HALF = 10

/** By the half's id. */
export const faults: Store<ReadonlyMap<string, readonly string[]>> = createSnapshotStore<
  ReadonlyMap<string, readonly string[]>
>(new Map())

export function report(id: string, what: string, error?: unknown): void {
  const known = faults.getSnapshot().get(id) ?? []
  const text = error === undefined ? what : `${what}: ${errorMessage(error)}`
  if (known.includes(text) || known.length >= MAX_PER_HALF) return
  console.warn(`${id}: ${what}`, error ?? '')
  faults.set(new Map(faults.getSnapshot()).set(id, [...known, text]))
}

/** Errors in a half's timers and handlers reach the window. The address of its script tells whose they are. */
export function watchStrayErrors(): void {
  const blame = (place: string | undefined, what: string, error?: unknown): void => {
    const id = /\/plugins\/((?:@[^/]+\/)?[^/]+)\/client\.js/.exec(place ?? '')?.[1]
    if (id) report(id, what, error)
  }
  addEventListener('error', ({ filename, error, message }) =>
    blame(filename, 'Its browser half threw', error ?? message),
  )
  addEventListener('unhandledrejection', ({ reason }) => blame(reason?.stack, 'Its browser half threw', reason))
  addEventListener('securitypolicyviolation', ({ sourceFile, blockedURI }) => {
    // Libraries try `eval` to learn whether they may use it, and go on without.
    if (blockedURI !== 'eval')
      blame(sourceFile, `The page does not let its browser half load ${blockedURI.split('?')[0]}.`)
  })
}
