import type { Context } from '@deepseek-ai/cordis'
import { CloudAdapter } from './adapter.ts'
import type { Config } from './config.ts'

export { Config } from './config.ts'

export const name = 'llm-cloud'
export const inject: string[] = ['llm']

/** Serves `bedrock` and `vertex`. Their libraries load with the first request. */
export function apply(ctx: Context, config: Config): void {
  ctx.llm.registerAdapter(['bedrock', 'vertex'], new CloudAdapter(config, ctx))
}
