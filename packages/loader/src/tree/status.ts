import { errorMessage, type RowStatus } from '@dsh-keel/dsh-common'
import type { Row } from '../config/rows.ts'
import { RENAMED_SERVICES, UPSTREAM_ONLY_SERVICES } from '../upstream.ts'
import { diagnose } from './diagnose.ts'
import { entryOf, type Entry } from './entry.ts'
import { allFibers, errorOf, missingServices } from './fibers.ts'
import type { Tree } from './tree.ts'

/** The kernel's state of a plugin that waits for a service. */
const PENDING = 0

/** Each row of the tree, followed by what the latest reload could not add to it. */
export function statusOf({ ctx, composition, entries, importer, reloadProblems }: Tree): RowStatus[] {
  const fibers = allFibers(ctx)
  const failed = fibers.filter((fiber) => errorOf(fiber) !== undefined)

  const waiting = fibers.filter((fiber) => fiber.state === PENDING)
  // A service whose row is idle is not missing: this kind of run has no use for it.
  const idle = entries.filter(({ isIdle }) => isIdle).flatMap(({ row }) => row.role.onDemand ?? [])
  const lackedWithin = (entry: Entry): Set<string> =>
    new Set(
      waiting
        .filter((fiber) => entryOf(fiber.ctx) === entry && !importer.provides(entry.row.name))
        .flatMap(missingServices)
        .filter((service) => !idle.includes(service) && !injects(entry, RENAMED_SERVICES.get(service))),
    )
  const injects = (entry: Entry, service: string | undefined): boolean =>
    service !== undefined && fibers.some((fiber) => service in fiber.inject && entryOf(fiber.ctx) === entry)

  const faultsWithin = (entry: Entry): string[] => [
    ...failed
      .filter((fiber) => entryOf(fiber.ctx) === entry)
      .map((fiber) => `Its inner plugin "${fiber.name}" failed: ${errorMessage(errorOf(fiber))}`),
    ...[...lackedWithin(entry)].map((service) => {
      const why = UPSTREAM_ONLY_SERVICES.has(service) ? 'upstream has and Keel does not' : 'no running plugin provides'
      return `A part of it waits for the service "${service}", which ${why}.`
    }),
    ...reloadProblems
      .filter(({ row }) => row === entry.key)
      .map(({ message }) => `The latest change was not applied, so it runs as before. ${message}`),
  ]
  const describe = (row: Row): RowStatus => {
    const basics = { id: row.id, name: row.name, source: row.origin.toString() }
    const entry = entries.find((candidate) => candidate.row === row)
    if (!entry) {
      return {
        ...basics,
        state: row.disabled === true ? 'disabled' : 'active',
        children: (row.children ?? []).map(describe),
      }
    }
    const { state, waitingFor } = entry
    const faults = state === 'active' ? faultsWithin(entry) : diagnose(entry, entries).map(({ message }) => message)
    return {
      ...basics,
      state: state === 'active' && faults.length > 0 ? 'partial' : state,
      ...(waitingFor.length > 0 && { waitingFor }),
      ...(faults.length > 0 && state !== 'loading' && { error: faults.join('\n') }),
    }
  }
  const notAdded = reloadProblems
    .filter(({ row }) => !entries.some(({ key, state }) => key === row && state === 'active'))
    .map(({ row, source = '', message }): RowStatus => ({
      id: row,
      name: '',
      source,
      state: 'failed',
      error: `The latest change was not applied. ${message}`,
    }))
  return [...composition.rows.map(describe), ...notAdded]
}
