import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type {} from '@dsh-keel/dsh-system-prompt'
import { editTool, writeTool } from './change.ts'
import { cleanUpInterruptedChanges } from './interrupted.ts'
import { guardChanges } from './observations.ts'
import { readTool } from './read.ts'
import { readImageTool } from './read-image.ts'

export interface Config {
  /** Whether the stock listener refuses changes to a file that is unread or has changed since. */
  requireRead: boolean
}

export const name = 'tool-fs'
export const inject: string[] = ['tools', 'systemPrompt', 'fs']
export const Config: Schema<Partial<Config>, Config> = Schema.object({
  requireRead: Schema.boolean().default(true),
})

const GUIDANCE =
  'Work on files with read, edit and write rather than cat, sed or echo. Prefer edit for a file that exists.'
const READ_RULE =
  ' Read a file before you edit or overwrite it, and again if a command has changed it. After your own edit or write there is no need.'

/** Registers `read`, `read_image`, `write` and `edit`, and the listener that makes a read come first. */
export function apply(ctx: Context, { requireRead }: Config): void {
  for (const tool of [readTool(ctx), writeTool(ctx), editTool(ctx)]) ctx.tools.register(tool)
  ctx.inject(['attachments'], (inner) => void inner.tools.register(readImageTool(inner)))
  if (requireRead) guardChanges(ctx)
  ctx.on('agent/created', ({ agent }) => cleanUpInterruptedChanges(ctx, agent))
  ctx.systemPrompt.section({
    name: 'tool:fs',
    order: 100,
    tool: 'edit',
    text: GUIDANCE + (requireRead ? READ_RULE : ''),
  })
}
