import type { SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { lineage } from '@dsh-keel/dsh-sandbox/paths'

/** A subtree and the access to it, down to the next zone. */
export interface Zone {
  readonly path: string
  readonly access: 'write' | 'read' | 'none'
  /** What commands see at the path, if it is not what the host has there. */
  readonly source?: string
}

/** The layout as the rules to apply, in order, over a read-only file system. Rules that change nothing are dropped. */
export class Zones {
  readonly list: Zone[] = []
  readonly #byPath = new Map<string, Zone>()

  /** @param reopened Paths to show again inside a hidden folder. */
  constructor(layout: SandboxLayout, reopened: readonly string[] = []) {
    const candidates: Zone[] = [
      ...layout.writable.map((path): Zone => ({ path, access: 'write' })),
      ...layout.binds.map(({ path, source, writable }): Zone => ({
        path,
        source,
        access: writable ? 'write' : 'read',
      })),
      ...[...layout.readOnly.map(({ path }) => path), ...reopened].map((path): Zone => ({ path, access: 'read' })),
      ...[...layout.substitutes].map(([path, source]): Zone => ({ path, source, access: 'read' })),
      ...layout.hidden.map((path): Zone => ({ path, access: 'none' })),
    ]
    // The sort is stable, so of two rules for one path the stricter comes last.
    for (const zone of candidates.sort((a, b) => a.path.length - b.path.length)) {
      const inherited = this.at(zone.path)?.access ?? 'read'
      const wouldReveal = inherited === 'none' && zone.access === 'read' && !reopened.includes(zone.path)
      if ((zone.access === inherited && !zone.source) || wouldReveal) continue
      this.list.push(zone)
      this.#byPath.set(zone.path, zone)
    }
  }

  /** The zone that decides about a path. */
  at(path: string): Zone | undefined {
    const owner = lineage(path).find((step) => this.#byPath.has(step))
    return owner === undefined ? undefined : this.#byPath.get(owner)
  }
}

/** The folders in writable zones that must not be renamed, since that would move a rule's path. Deepest first. */
export function pinnedFolders(layout: SandboxLayout, zones: Zones): string[] {
  const guarded = [
    ...[...layout.readOnly, ...layout.binds].map(({ path }) => path),
    ...layout.hidden,
    ...layout.links.keys(),
    ...layout.substitutes.keys(),
  ]
  const folders = new Set([...guarded.flatMap((path) => lineage(path).slice(1)), ...layout.writable.flatMap(lineage)])
  const isMovable = (path: string): boolean => {
    const zone = zones.at(path)
    return zone?.access === 'write' && zone.path !== path
  }
  return [...folders].filter(isMovable).sort((a, b) => b.length - a.length)
}
