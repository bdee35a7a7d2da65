import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { rejectUnknownSettings } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-commands'
import type { NetworkGate } from '@dsh-keel/dsh-sandbox'
import type { Gate } from './gate.ts'
import type { Resolver } from './route.ts'

export type { DecisionRecord } from './access.ts'
export type { Resolver } from './route.ts'

export const name = 'network'
export const inject: string[] = ['sandboxPolicy']

export interface Config {
  /** Git remotes that commands may use with the user's credentials, unasked. */
  allowRemotes?: string[]
  /** Replaces the system's resolver. */
  resolve?: Resolver
}

export const Config: Schema<Config> = Schema.object({
  allowRemotes: Schema.array(Schema.string().required()),
  resolve: Schema.function(),
})

/** Provides `ctx.keelNetwork`. The proxy's code is loaded when it is first needed. */
export async function apply(ctx: Context, config: Config): Promise<void> {
  rejectUnknownSettings(name, config, Config)
  let loading: Promise<Gate> | undefined
  const gate = (): Promise<Gate> => (loading ??= import('./gate.ts').then(({ Gate }) => new Gate(ctx, config)))
  // A mistyped host or remote stops the run here, and not at its first command.
  if (config.allowRemotes?.length || ctx.sandboxPolicy.resolve().allowHosts?.length) await gate()

  const service: NetworkGate = {
    open: async (request) => (await gate()).open(request),
    client: async (request) => (await gate()).client(request),
  }
  ctx.provide('keelNetwork', service)
  ctx.on('session/disposed', ({ id }) => void loading?.then((loaded) => loaded.endSession(id)))
  ctx.effect(() => async () => (await loading?.catch(() => undefined))?.dispose(), 'proxy')
  ctx.inject(['commands', 'keelGrants'], (scoped) => {
    scoped.commands.register({
      name: 'allow-host',
      description: 'Let commands reach a host, for this session or always',
      input: { hint: 'HOST[:PORT] [always]' },
      handler: async (invocation) => (await import('./command.ts')).allowHost(scoped, invocation),
    })
  })
}
