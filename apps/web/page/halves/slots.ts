// `ctx.slots`: which components the halves have put where.
import { Service, type Context } from '@deepseek-ai/cordis'
import type { ComponentType } from 'react'
import { describeGap, SLOTS } from '../../src/halves/offer.ts'
import { report } from './faults.ts'
import { createSnapshotStore, type StoreInstance } from './store.ts'

/** The context of each half carries its id under this key. */
export const OWNER: unique symbol = Symbol('half')
/** The slots whose entries go by `key`. Each key has one entry, that of the lowest `priority`. */
const KEYED = ['tool.call.toolview', 'settings.plugin.item']

export interface EntryOptions {
  name: string
  id?: string
  key?: string
  order?: number
  priority?: number
  label?: string | (() => string)
  /** The namespace of the entry's `t`. */
  locale?: string
  store?: { create(): StoreInstance } | (() => { create(): StoreInstance })
  /** Slots that the entry itself fills in, with `renderSlot`. */
  children?: Record<string, object>
  /** Returns more props. Each source in its `hooks` becomes a hook: `notes` gives `useNotes`. */
  inject?(...args: unknown[]): Record<string, unknown>
}

export interface Entry {
  /** Tells entries apart for React. */
  serial: number
  id: string
  owner: string
  options: EntryOptions
  Component: ComponentType<object>
}

export const entries = createSnapshotStore<readonly Entry[]>([])
/** The slots that halves have asked for, each with the half's id. */
const wanted = new Set<{ owner: string; name: string }>()
let serial = 0

export function entriesIn(name: string): Entry[] {
  const all = entries.getSnapshot().filter(({ options }) => options.name === name)
  const first = (id: string): Entry | undefined =>
    all.filter((entry) => entry.id === id).sort((a, b) => (a.options.priority ?? 0) - (b.options.priority ?? 0))[0]
  return all
    .filter((entry) => first(entry.id) === entry)
    .sort((a, b) => (a.options.order ?? 0) - (b.options.order ?? 0))
}

export function labelOf({ id, owner, options: { label } }: Entry): string {
  try {
    return String((typeof label === 'function' ? label() : label) ?? id)
  } catch (error) {
    report(owner, 'A label of its browser half failed', error)
    return id
  }
}

function exists(name: string): boolean {
  return SLOTS.some((slot) => slot === name) || entries.getSnapshot().some(({ options }) => options.children?.[name])
}

export function missingSlotsOf(id: string): string[] {
  return [...wanted]
    .filter(({ owner, name }) => owner === id && !exists(name))
    .map(({ name }) => describeGap('slot', name))
}

export class Slots extends Service {
  constructor(ctx: Context) {
    super(ctx, 'slots')
  }

  register(options: EntryOptions, Component: ComponentType<object>): () => void {
    const { name, key } = options
    const owner = this.want(name)
    const id = (KEYED.includes(name) ? key : undefined) ?? options.id ?? key ?? `${owner}-${serial}`
    const entry = { serial: serial++, id, owner, options, Component }
    return this.ctx.effect(() => {
      entries.set([...entries.getSnapshot(), entry])
      return () => entries.set(entries.getSnapshot().filter((other) => other !== entry))
    })
  }

  /** Runs `fill` once the slot exists. What it returns or yields is called when the half unloads. */
  inject(name: string, fill: () => () => void): () => void {
    const { ctx } = this
    const owner = this.want(name)
    return ctx.effect(() => {
      let undo: (() => void) | undefined
      const check = (): void => {
        if (!exists(name)) return
        stop()
        try {
          undo = ctx.effect(fill)
        } catch (error) {
          report(owner, `Its browser half could not fill the slot "${name}"`, error)
        }
      }
      const stop = entries.subscribe(check)
      check()
      return () => (stop(), undo?.())
    })
  }

  private want(name: string): string {
    const owner = Reflect.get(this.ctx, OWNER) as string
    wanted.add({ owner, name })
    return owner
  }
}
