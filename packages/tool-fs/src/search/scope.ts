import { basename, dirname, join, relative } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { isInside, spill } from '@dsh-keel/dsh-common'
import { FsError } from '@dsh-keel/dsh-fs'
import type { SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { maskedText, pathDenial, sandboxLayout } from '@dsh-keel/dsh-sandbox-policy/layout'
import type { ToolExecution } from '@dsh-keel/dsh-tools'
import { cwdOf, sessionPolicy, targetOf } from '../access.ts'

/** Where a search looks. */
export interface SearchScope {
  readonly policy: SandboxPolicy | undefined
  /** The folder that ripgrep runs in, and so the one that globs start from. */
  readonly workdir: string
  /** The one file to search, by its name in `workdir`. */
  readonly file: string | undefined
  /** How the model should write a path that ripgrep printed, or undefined if the policy hides it. */
  show(found: string): string | undefined
  /** Whether only the text without its secrets may be shown. */
  isMasked(found: string): boolean
}

export async function scopeOf(ctx: Context, path: string | undefined, exec: ToolExecution): Promise<SearchScope> {
  const policy = sessionPolicy(ctx, exec.agent)
  const target = await targetOf(ctx, path || '.', exec)
  const { displayPath } = target
  const info = await ctx.fs.stat(target, exec.signal, policy)
  if (!info) throw new FsError(`Cannot search "${displayPath}": it does not exist.`, 'FS_NOT_FOUND')
  if (info.type === 'other') {
    throw new FsError(`Cannot search "${displayPath}": it is a pipe, socket or device.`, 'FS_NOT_REGULAR_FILE')
  }

  const cwd = cwdOf(ctx, exec.agent)
  const realPath = ctx.fs.processPath(target)
  const file = info.type === 'file' ? basename(realPath) : undefined
  const workdir = file ? dirname(realPath) : realPath
  const layout = policy && sandboxLayout(policy)
  const isMasked = (found: string): boolean =>
    !!policy && maskedText(policy, join(workdir, found), layout) !== undefined
  return {
    isMasked,
    policy,
    workdir,
    file,
    show(found) {
      // Not every back end can hide a path from a command, so each find is checked here as well.
      if (policy && pathDenial(policy, 'read', join(workdir, found), layout) && !isMasked(found)) return undefined
      if (ctx.bail('tools/hides-file', exec, join(workdir, found))) return undefined
      const shown = file ? displayPath : join(displayPath, found)
      return isInside(cwd, shown) ? relative(cwd, shown) : shown
    },
  }
}

/** Saves a list that is too long for a result, and says where it is. */
export async function saveOverflow(text: string, complete: boolean, { agent }: ToolExecution): Promise<string> {
  const stopped = complete ? '' : 'The search was stopped early, so there are more. '
  return stopped + (await spill(`${text}\n`, agent?.id ?? 'no-session'))
}

/** What `glob` and `grep` give a `run_code` program, which would silently skip whatever a short list left out. */
export const MAX_ITEMS_FOR_PROGRAM = 10_000
