// A stock row that only provides services need not be loaded by a run in which nothing uses them.
import { readFileSync } from 'node:fs'
import type { Row } from '../config/rows.ts'
import type { Entry } from './entry.ts'

/** Whether the row may wait until it is needed. One that the user has touched loads at once, so its mistakes show. */
export function mayWait({ role, layer, patched, overlays }: Row): boolean {
  return !!role.onDemand && layer.kind === 'stock' && Object.keys(patched).length === 0 && overlays.length === 0
}

/**
 * The idle rows that the given plugins may use. Injecting a service wakes its row at any time, but `ctx.get` cannot
 * wait for one, so a row also counts if a plugin's source holds the name of one of its services.
 */
export function idleRowsNamedBy(plugins: readonly Entry[], entries: readonly Entry[]): Entry[] {
  const idle = entries.filter(({ state, row }) => state === 'idle' && !row.role.onlyIfRequired)
  if (idle.length === 0) return []
  // A plugin that a program passed in has no source to look at.
  const named = new Set(
    plugins.some(({ row }) => row.exports)
      ? idle.flatMap(({ row: { role } }) => (role.costly ? [] : role.onDemand!))
      : [],
  )
  const services = new RegExp(`\\b(?:${idle.flatMap(({ row }) => row.role.onDemand!).join('|')})\\b`, 'g')
  for (const file of new Set(plugins.flatMap(({ module }) => module?.files() ?? []))) {
    try {
      for (const service of readFileSync(file, 'latin1').match(services) ?? []) named.add(service)
    } catch {
      return idle
    }
  }
  return idle.filter(({ row }) => row.role.onDemand!.some((service) => named.has(service)))
}
