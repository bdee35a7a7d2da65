import type { Context, Plugin } from '@deepseek-ai/cordis'
import { HarnessError } from '../errors.ts'
import type {} from './launch.ts'

/**
 * Makes a function that gives a service, and loads its row on the first call. A profile decides which plugin provides
 * it. A flat wiring or a bare context need not list a row for it, and then gets the default export of `loadStock`.
 */
export function serviceOnDemand<Name extends keyof Context & string>(
  ctx: Context,
  name: Name,
  loadStock: () => Promise<{ default: Plugin }>,
): () => Promise<Context[Name]> {
  let mounting: Promise<unknown> | undefined
  return async () => {
    const launch = ctx.get('keelLaunch')
    await launch?.need(name)
    if (!ctx.get(name) && launch?.profile === undefined)
      await (mounting ??= loadStock().then((module) => ctx.plugin(module.default)))
    const service = ctx.get(name) as Context[Name] | undefined
    if (service) return service
    throw new HarnessError(`No running row provides the service "${name}". "dsh doctor" shows the rows.`, 'MISSING_SERVICE')
  }
}
