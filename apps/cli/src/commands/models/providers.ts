import type { Context } from '@deepseek-ai/cordis'
import { usageError } from '@dsh-keel/dsh-common'
import { requireService } from '@dsh-keel/dsh-host/rehearsal'
import type { Cli } from '../../cli.ts'

/**
 * Starts the user's plugins, any of which may serve a provider.
 * @param named The provider that the command line names, if any. `--base-url` is then that provider's address.
 */
export async function bootProviders(cli: Cli, named = ''): Promise<Context> {
  const { baseUrl, model } = cli.flags
  const takesUrl = baseUrl && !model && /^[\w.-]+$/.test(named)
  const { ctx } = await (takesUrl ? cli.withFlags({ model: `${named.toLowerCase()}/auto` }) : cli).boot()
  requireService(ctx, 'llm', 'llm')
  return ctx
}

/** The provider of the model that a run would use. */
export function defaultProvider(ctx: Context): string | undefined {
  return ctx.get('agentDefaultModel')?.currentSelection().provider
}

/** Keeps a key from going to a provider's usual address when `--base-url` has named another. */
export function refuseUnusedUrl(cli: Cli, ctx: Context, provider: string): void {
  const owner = defaultProvider(ctx)
  if (!cli.flags.baseUrl || provider === owner) return
  throw usageError(
    `--base-url is the address of ${owner} here, not of ${provider}. Name ${provider} in the command and leave out --model, or set the address in its row.`,
  )
}
