import type { Context } from '@deepseek-ai/cordis'
import { requireService } from '@dsh-keel/dsh-host/rehearsal'
import type { Cli } from '../../cli.ts'

/** Starts the user's plugins, any of which may serve a provider. */
export async function bootProviders(cli: Cli): Promise<Context> {
  const { ctx } = await cli.boot()
  requireService(ctx, 'llm', 'llm')
  return ctx
}

/** The provider of the model that a run would use. */
export function defaultProvider(ctx: Context): string | undefined {
  return ctx.get('agentDefaultModel')?.currentSelection().provider
}
