// The seam to the Temporal package, which is installed apart from the CLI because of its size.
import { join } from 'node:path'
import type { FlagValues } from '@dsh-keel/dsh-command-line'
import { HarnessError } from '@dsh-keel/dsh-common'
import type { HostCommandContext } from '@dsh-keel/dsh-host'
import { openProfile, readManifest } from '@dsh-keel/dsh-loader'
import type { Batch } from './batch.ts'

const PACKAGE = '@dsh-keel/dsh-temporal'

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

export async function loadFleet({ importer, places, flags }: HostCommandContext): Promise<Fleet> {
  const { name, dir } = openProfile(places.home, flags.profile ?? 'headless')
  if (!readManifest(join(dir, 'node_modules', PACKAGE))) {
    const command = `dsh plugin --profile ${name} add ${PACKAGE} @dsh-keel/dsh-session-persistence-postgres`
    throw new HarnessError(`A fleet needs two more packages. Install them with: ${command}`, 'PLUGIN_NOT_FOUND')
  }
  return (await importer.import(PACKAGE, [dir])).exports as Fleet
}
