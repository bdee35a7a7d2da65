// What the tool and the check of edits have in common.
import { relative } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { isInside, placesOf } from '@dsh-keel/dsh-common'
import { realPath } from '@dsh-keel/dsh-sandbox/paths'
import type { ToolExecution } from '@dsh-keel/dsh-tools'
import type { LspService } from './index.ts'

/** Wakes the `lsp` row if it is idle. */
export async function serviceOf(ctx: Context): Promise<LspService | undefined> {
  await ctx.get('keelLaunch')?.need('lsp')
  return ctx.get('lsp')
}

/** Relative to the workspace, for a file inside it. */
export function shownPath(ctx: Context, { agent }: ToolExecution, path: string): string {
  const root = realPath((agent as Agent | undefined)?.session.header.cwd ?? placesOf(ctx).cwd)
  return isInside(root, path) ? relative(root, path) : path
}
