// The seam to the Temporal package, which is installed apart from the CLI because of its size.
import type { FlagValues } from '@dsh-keel/dsh-command-line'
import type { HostCommandContext } from '@dsh-keel/dsh-host'
import type { Batch } from './batch.ts'

export const FLEET_FLAGS = {
  temporal: { value: 'ADDRESS', needs: 'an address, such as localhost:7233', help: 'The Temporal server of a fleet' },
  queue: { value: 'NAME', help: "The fleet's task queue: dsh by default" },
} as const

export type FleetFlags = FlagValues<typeof FLEET_FLAGS>

export interface SubmitOptions extends FleetFlags {
  readonly takeoverMs?: number
}

export interface WorkerOptions extends FleetFlags {
  readonly jobs: number
  readonly workDir?: string
  readonly local?: boolean
}

/** What the Temporal package exports. */
export interface Fleet {
  /** Runs the unfinished tasks on the workers. It resolves to the limit's message if the budget ran out first. */
  runOnFleet(batch: Batch, options: SubmitOptions): Promise<string | undefined>
  /** Takes tasks until the command's signal aborts. */
  runWorker(cli: HostCommandContext, options: WorkerOptions): Promise<void>
}

/** @throws HarnessError `PLUGIN_NOT_FOUND`, with the command that installs the package. */
export async function loadFleet({ importer }: HostCommandContext): Promise<Fleet> {
  return (await importer.import('@dsh-keel/dsh-temporal', [])).exports as Fleet
}
