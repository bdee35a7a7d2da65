import type { Context } from '@deepseek-ai/cordis'
import { DeepSeekHttpAdapter } from './adapter.ts'
import { unusedKeys, type Config } from './config.ts'

export { Config, type DeepSeekModel } from './config.ts'
export { resolveAdapterOptions, DeepSeekAdapter } from './standalone.ts'

export const name = 'llm-deepseek'
export const inject: string[] = ['llm']

/** Serves the provider `deepseek-official`. */
export function apply(ctx: Context, config: Config): void {
  const unused = unusedKeys(config)
  if (unused.length > 0) {
    ctx.logger.warn('%s', `llm-deepseek sends images inline, so it ignores ${unused.join(', ')}.`)
  }
  ctx.llm.registerAdapter(['deepseek-official'], new DeepSeekHttpAdapter(ctx, config))
  ctx.llm.registerConfigurableProviders([
    { provider: 'deepseek-official', displayName: 'DeepSeek', settingsNs: name, settingsPath: [] },
  ])
}
