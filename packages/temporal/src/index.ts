// `dsh` loads this package for `dsh batch --temporal` and `dsh worker`. Each loads only its own half of the SDK.
import type { Fleet } from '@dsh-keel/dsh-batch'

export const runOnFleet: Fleet['runOnFleet'] = async (batch, options) =>
  (await import('./client.ts')).runOnFleet(batch, options)

export const runWorker: Fleet['runWorker'] = async (cli, options) =>
  (await import('./worker.ts')).runWorker(cli, options)
