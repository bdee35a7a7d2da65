// The places where plugins' browser halves appear. This is all of them that a page without halves loads.
import { h, type VNode } from 'preact'
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { SlotName } from '../../src/halves/offer.ts'
import type { Session } from '../session.ts'

export interface SlotEntry {
  slot: SlotName
  /** In a keyed slot, its key. */
  id: string
  label: string
}

/** What the rest of the page sees of the halves. */
export interface Halves {
  entriesOf(slot: SlotName): SlotEntry[]
  /** Renders a slot with React, in an element that Preact leaves empty. */
  attach(element: HTMLElement, slot: SlotName): { render(props: object, only?: string): void; detach(): void }
  showSession(id: string | undefined, session: Session | undefined): void
  /** What has gone wrong in this tab with the half of a row. */
  faultsOf(row: string): string[]
}

let halves: Halves | undefined
const watchers = new Set<() => void>()
const notify = (): void => watchers.forEach((watcher) => watcher())

export function startHalves(): void {
  if (!document.querySelector('meta[name=keel-halves]')) return
  import('./runtime.ts')
    .then(({ start }) => start(notify))
    .then((started) => ((halves = started), notify()))
    .catch((error: unknown) => console.error('The browser halves of plugins could not be started.', error))
}

export function useHalves(): Halves | undefined {
  const [, show] = useState({})
  useLayoutEffect(() => {
    const watcher = (): void => show({})
    watchers.add(watcher)
    return () => void watchers.delete(watcher)
  }, [])
  return halves
}

export function useSlotEntries(slot: SlotName): SlotEntry[] {
  return useHalves()?.entriesOf(slot) ?? []
}

interface SlotProps {
  name: SlotName
  /** Shows only the entry with this id or key. */
  only?: string
  /** Each entry gets them. */
  props?: object
  as?: 'div' | 'ul'
}

/** It leaves no trace in the document while no half uses it. */
export function Slot(props: SlotProps): VNode | null {
  const { name, only } = props
  const isUsed = useSlotEntries(name).some(({ id }) => only === undefined || id === only)
  return isUsed ? <UsedSlot key={name} {...props} /> : null
}

function UsedSlot({ name, only, props = {}, as = 'div' }: SlotProps): VNode {
  const element = useRef<HTMLElement>(null)
  const attached = useRef<ReturnType<Halves['attach']>>(undefined)
  useLayoutEffect(() => (attached.current = halves!.attach(element.current!, name)).detach, [])
  useLayoutEffect(() => attached.current!.render(props, only), [only, JSON.stringify(props)])
  return h(as, { ref: element, class: 'slot', 'data-slot': name } as object)
}

/** Tells the halves which session is shown, and holds what they lay over the page. */
export function HalvesRoot({ id, session }: { id: string | undefined; session: Session | undefined }): VNode {
  const running = useHalves()
  useEffect(() => running?.showSession(id, session), [running, id, session])
  return <Slot name="shell.overlay" />
}
