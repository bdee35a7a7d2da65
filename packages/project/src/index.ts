import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { onUnwrapped, placesOf, type Places } from '@dsh-keel/dsh-common'
import type { Enforcer } from './enforce.ts'
import { findMainPermissions, findSetupFiles, type SetupFile } from './layout.ts'
import type { TrustOptions } from './setup.ts'

export { findSetupFiles, type SetupFile, type TrustOptions }

export const name = 'project'
export const inject: string[] = ['tools']

export const Config: Schema<TrustOptions> = Schema.object({
  /** Use the project's own settings and servers without asking, as `--trust-project` does. */
  trust: Schema.boolean(),
  /** Trust nothing of the project, as `--safe` does. Its deny rules still hold. */
  safe: Schema.boolean(),
})

/** Applies the rules and MCP servers of each project that an agent works in. For one with none, it loads nothing more. */
export async function apply(ctx: Context, options: TrustOptions): Promise<void> {
  const places = placesOf(ctx)
  let loading: Promise<Enforcer> | undefined
  const refresh = async (cwd: string, agent?: Agent): Promise<void> => {
    const files = findSetupFiles({ ...places, cwd })
    const isEmpty = files.length === 0 && findMainPermissions({ ...places, cwd }).length === 0
    if (isEmpty && !loading && !options.trust) return
    const enforcer = await (loading ??= import('./enforce.ts').then(({ Enforcer }) => new Enforcer(ctx, options)))
    const setup = enforcer.load(cwd, files, agent)
    await (agent ? enforcer.start(agent, cwd, setup) : enforcer.mountServers(ctx, setup.servers))
  }

  ctx.on('agent/created', async ({ agent }) => {
    const { cwd = places.cwd } = agent.session.header
    if (cwd !== places.cwd) await refresh(cwd, agent)
  })
  // This comes before the other listeners, which read files for the model.
  onUnwrapped(
    ctx,
    'agent/pre-step',
    async ({ agent, step }, next) => {
      if (step === 1) await refresh(agent.session.header.cwd ?? places.cwd, agent)
      return next()
    },
    { prepend: true },
  )
  await refresh(places.cwd)
}

/** The project's `.dsh` patches and settings that may be applied. The host asks before it composes the rows. */
export async function trustedLayers(
  places: Places,
  { trust, safe }: TrustOptions,
): Promise<{ patches: string[]; settings: string[] }> {
  let files = safe ? [] : findSetupFiles(places).filter(({ kind }) => kind === 'patch' || kind === 'settings')
  if (files.length > 0 && !trust) {
    const { guardedAmong } = await import('./trust.ts')
    files = guardedAmong(files, places.home).flatMap(({ file, state }) => (state === 'trusted' ? file : []))
  }
  const pathsOf = (wanted: SetupFile['kind']): string[] =>
    files.flatMap(({ kind, path }) => (kind === wanted ? path : []))
  return { patches: pathsOf('patch'), settings: pathsOf('settings') }
}
