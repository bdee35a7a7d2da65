import type { Context, Plugin } from '@deepseek-ai/cordis'
import { HarnessError } from '../errors.ts'
import type {} from './launch.ts'

/**
 * Gives a service, and loads its row if that is still idle. A profile decides which plugin provides it. A flat wiring or
 * a bare context need not list a row for it, and then gets the default export of `loadStock`, mounted under `ctx`.
 */
export async function serviceOnDemand<Name extends keyof Context & string>(
  ctx: Context,
  name: Name,
  loadStock: () => Promise<{ default: Plugin }>,
): Promise<Context[Name]> {
  const launch = ctx.get('keelLaunch')
  await launch?.need(name)
  if (!ctx.get(name) && launch?.profile === undefined) {
    const { default: plugin } = await loadStock()
    // Another call may have mounted it meanwhile.
    const [mounted] = ctx.registry.get(plugin)?.fibers ?? []
    await (mounted ?? ctx.plugin(plugin)).await()
  }
  const service = ctx.get(name) as Context[Name] | undefined
  if (service) return service
  throw new HarnessError(
    `No running row provides the service "${name}". "dsh doctor" shows the rows.`,
    'MISSING_SERVICE',
  )
}
