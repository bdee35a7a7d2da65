import { sameJson } from '@dsh-keel/dsh-common'
import type { Origin } from '../problems.ts'
import { canonicalName } from '../modules/table.ts'
import type { Role } from './manifest.ts'
import { isMapping, mergeValues, type Expression, type Mapping } from './values.ts'

/** Where rows and patches come from. A safe start leaves out third-party rows of `bundle` and `home`. */
export type LayerKind = 'stock' | 'bundle' | 'home' | 'command-line'

export interface Layer {
  readonly kind: LayerKind
  /** What a dump calls it. */
  readonly label: string
}

/** The keys of a row that a patch can replace. */
export interface RowSettings {
  config?: unknown
  disabled?: boolean | Expression | null
  inject?: readonly string[] | Mapping | null
  /** Services that the row keeps to itself (`true`) or shares with the rows that give the same label. */
  isolate?: Readonly<Record<string, boolean | string>> | null
  intercept?: Mapping | null
}

/** Keys merged with a row's `config`: saved settings or flags. */
export interface Overlay {
  readonly config: unknown
  /** A place in a file, or the name of a flag. */
  readonly origin: Origin | string
  /** The row's own config wins over it. */
  readonly isWeak?: boolean
  /** It comes from a `settings.yaml`. */
  readonly isSaved?: boolean
  /** Its lists replace even those that would add up. */
  readonly replacesLists?: boolean
}

/** One plugin or group, after all patches. */
export interface Row extends RowSettings {
  id: string | undefined
  /** The module, as written. */
  readonly name: string
  readonly role: Role
  /** The module itself, for a plugin that a program passed in. `name` is then only a label. */
  readonly exports?: object
  /** Set for a group. */
  children?: Row[]
  readonly layer: Layer
  readonly origin: Origin
  /** The latest patch of each key. */
  readonly patched: Partial<Record<keyof RowSettings, { readonly layer: Layer; readonly origin: Origin }>>
  readonly overlays: Overlay[]
  /** Why the row is not loaded: a safe start, or Keel has its job built in. */
  skipped?: 'safe' | 'built-in'
}

/** Every row, each group before its children. */
export function allRows(rows: readonly Row[]): Row[] {
  // Most lists have no groups, and `flatMap` is slow enough to show in the start-up time.
  if (!rows.some(({ children }) => children)) return [...rows]
  return rows.flatMap((row) => (row.children ? [row, ...allRows(row.children)] : row))
}

/** Where the value of one key was last written. */
export function originOf(row: Row, key: keyof RowSettings): Origin {
  return row.patched[key]?.origin ?? row.origin.at(key)
}

/** What messages call a row. */
export function labelOf(row: Row): string {
  return row.id ?? row.name
}

/** The row with this id, else the first that loads `module`: a flat wiring need not give ids. */
export function findRow(rows: readonly Row[], id: string, module?: string): Row | undefined {
  const all = allRows(rows)
  const wanted = module && canonicalName(module)
  return all.find((row) => row.id === id) ?? all.find((row) => canonicalName(row.name) === wanted)
}

/** Rows that confine the agent. A mistake in their settings stops the run, where another would only warn. */
export function isPolicyRow(row: Row): boolean {
  return row.role.policy === true
}

export function isFrontEnd(row: Row): boolean {
  return row.role.frontEnd === true
}

export function isKeelOnlyRow(row: Row): boolean {
  return row.layer.kind === 'stock' && row.role.notUpstream === true
}

/** The row's config and its overlays, weakest first. */
export function configLayers(row: Row): Overlay[] {
  const own: Overlay = { config: row.config ?? undefined, origin: originOf(row, 'config') }
  return [
    ...row.overlays.filter((overlay) => overlay.isWeak),
    own,
    ...row.overlays.filter((overlay) => !overlay.isWeak),
  ]
}

/** Merges the layers of a row's config. The lists that its package declares `additive` keep the items of every layer. */
export function mergeLayers(row: Row, layers: readonly Overlay[]): unknown {
  return layers.reduce((under: unknown, { config: over, replacesLists }) => {
    const lists = (replacesLists ? [] : (row.role.additive ?? [])).flatMap((key) => {
      const [before, added] = [under, over].map((config) => (isMapping(config) ? config[key] : undefined) ?? [])
      if (!Array.isArray(before) || before.length === 0 || !Array.isArray(added)) return []
      const fields = Object.entries(row.role.additiveOnly?.[key] ?? {})
      // An item that the stronger layer repeats stands where that layer puts it, since the order of rules matters.
      const kept = before.filter(
        (item) =>
          fields.every(([field, value]) => item?.[field] === value) && !added.some((own) => sameJson(own, item)),
      )
      return [[key, [...kept, ...added]]]
    })
    const merged = mergeValues(under, over ?? undefined)
    return lists.length > 0 && isMapping(merged) ? { ...merged, ...Object.fromEntries(lists) } : merged
  }, undefined)
}
