import type { SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { covers, lineage } from '@dsh-keel/dsh-sandbox/paths'

/** A subtree and the access to it, down to the next zone. */
export interface Zone {
  readonly path: string
  readonly access: 'write' | 'read' | 'none'
}

/**
 * The layout as the rules to apply, in order, over a read-only file system. Rules that change nothing are dropped.
 * @param reopened Paths to show again inside a hidden folder.
 */
export function zonesOf(layout: SandboxLayout, reopened: readonly string[] = []): Zone[] {
  const candidates: Zone[] = [
    ...layout.writable.map((path) => ({ path, access: 'write' as const })),
    ...[...layout.readOnly.map(({ path }) => path), ...reopened].map((path) => ({ path, access: 'read' as const })),
    ...layout.hidden.map((path) => ({ path, access: 'none' as const })),
  ]
  const zones: Zone[] = []
  // The sort is stable, so of two rules for one path the stricter comes last.
  for (const zone of candidates.sort((a, b) => a.path.length - b.path.length)) {
    const inherited = zoneAt(zones, zone.path)?.access ?? 'read'
    const wouldReveal = inherited === 'none' && zone.access === 'read' && !reopened.includes(zone.path)
    if (zone.access !== inherited && !wouldReveal) zones.push(zone)
  }
  return zones
}

export function zoneAt(zones: readonly Zone[], path: string): Zone | undefined {
  return zones.findLast((zone) => covers(zone.path, path))
}

/** The folders inside a writable root that must not be renamed, since that would move a rule's path. Deepest first. */
export function pinnedFolders(root: string, layout: SandboxLayout): string[] {
  const guarded = [...layout.readOnly.map(({ path }) => path), ...layout.hidden, ...layout.links.keys()]
  const folders = [...guarded.flatMap((path) => lineage(path).slice(1)), ...layout.writable.flatMap(lineage)]
  return [...new Set(folders)].filter((path) => path !== root && covers(root, path)).sort((a, b) => b.length - a.length)
}
