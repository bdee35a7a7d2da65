import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type {} from '@dsh-keel/dsh-system-prompt'
import { globTool } from './search/glob.ts'
import { grepTool } from './search/grep.ts'

export interface Config {
  /** How long one `grep` or `glob` may take. */
  timeoutMs: number
  /** Upstream's key. Keel always lists the first paths, which is what `false` asks for. */
  sampleOverCapGlobResults: boolean
}

export const name = 'tool-fs-search'
export const inject: string[] = ['tools', 'systemPrompt', 'fs', 'shell']
export const Config: Schema<Partial<Config>, Config> = Schema.object({
  timeoutMs: Schema.number().min(1).default(30_000),
  sampleOverCapGlobResults: Schema.boolean().default(false),
})

const GUIDANCE = 'Find files with glob and text with grep, rather than with shell commands.'

/** Registers `glob` and `grep`. */
export function apply(ctx: Context, { timeoutMs, sampleOverCapGlobResults }: Config): void {
  if (sampleOverCapGlobResults)
    ctx.logger.warn('sampleOverCapGlobResults is not supported: glob lists the first paths.')
  for (const tool of [globTool(ctx, timeoutMs), grepTool(ctx, timeoutMs)]) ctx.tools.register(tool)
  ctx.systemPrompt.section({ name: 'tool:fs-search', order: 110, tool: 'grep', text: GUIDANCE })
}
