import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { placesOf } from '@dsh-keel/dsh-common'
import { FsError, type FsTarget } from '@dsh-keel/dsh-fs'
import { denialForModel, escalatePolicy, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { ToolArgsError, type ToolExecution } from '@dsh-keel/dsh-tools'

export const FILE_PATH = {
  type: 'string',
  required: true,
  description: 'Absolute, or relative to the working folder.',
} as const

export const ESCALATION = {
  sandbox_permissions: {
    type: 'string',
    enum: ['workspace-write', 'danger-full-access'],
    description: 'Only after a sandbox denial: asks approval for a wider mode, for this one call.',
  },
  justification: { type: 'string', description: 'With sandbox_permissions: one sentence that tells the user why.' },
} as const

export function cwdOf(ctx: Context, agent: Agent | undefined): string {
  return agent?.session.header.cwd ?? placesOf(ctx).cwd
}

/** Undefined where no policy is mounted. */
export function sessionPolicy(ctx: Context, agent: Agent | undefined): SandboxPolicy | undefined {
  return ctx.get('sandboxPolicy')?.resolve({ session: agent?.session })
}

export function targetOf(ctx: Context, path: string, { agent, signal }: ToolExecution): Promise<FsTarget> {
  if (!path.trim()) throw new ToolArgsError(['the path is empty'])
  if (path.includes('\0')) throw new ToolArgsError(['a path cannot hold a NUL character'])
  return ctx.fs.resolve(path, { cwd: agent?.session.header.cwd, signal, policy: sessionPolicy(ctx, agent) })
}

/**
 * A tool's `prepareArguments` that spells the path under `key` as the disk does.
 * It runs before the rules, or an invisible character in a name would get a call past them.
 */
export function exactPath<Key extends string>(
  ctx: Context,
  key: Key,
): <Args extends { [K in Key]?: string }>(args: Args, exec: ToolExecution) => Promise<Args> {
  return async (args, { agent }) => {
    const path = args[key]
    if (!path?.trim() || path.includes('\0')) return args
    const options = { cwd: agent?.session.header.cwd, policy: sessionPolicy(ctx, agent) }
    // A plugin's provider need not extend our class.
    return { ...args, [key]: (await ctx.fs.spellingOf?.(path, options)) ?? path }
  }
}

/**
 * Makes a change under the session's policy, or under the wider one that the call asks for and is granted.
 * A change beyond the workspace asks for its folder.
 */
export async function withPermission<T>(
  ctx: Context,
  args: { sandbox_permissions?: string; justification?: string },
  { agent, name: toolName, callId, signal }: ToolExecution,
  { targetKey, displayPath }: FsTarget,
  change: (policy: SandboxPolicy | undefined) => Promise<T>,
): Promise<T> {
  const base = sessionPolicy(ctx, agent)
  if (!base) return change(undefined)

  // Whoever approves sees the path as the model wrote it, which may be a link to anywhere.
  const warning = targetKey === displayPath ? '' : `[the path leads to ${targetKey}] `
  const justification = args.justification?.trim() ? warning + args.justification : undefined
  const context = { approver: ctx.get('approval'), agent, toolName, callId, arguments: args, signal }
  const policy = await escalatePolicy(
    base,
    { permissions: args.sandbox_permissions, justification, subject: toolName },
    context,
  )
  const attempt = (given: SandboxPolicy): Promise<T> =>
    change(given).catch((cause) => {
      if (!(cause instanceof FsError) || !cause.denial) throw cause
      throw new FsError(denialForModel(cause.denial, given, toolName), cause.code, { cause, denial: cause.denial })
    })
  try {
    return await attempt(policy)
  } catch (error) {
    const grants = ctx.get('keelGrants')
    if (!(error instanceof FsError) || !error.denial?.folder || !grants) throw error
    const { folder } = error.denial
    const decision = await grants.ask({
      subject: policy,
      grants: [{ kind: 'folder', value: folder }],
      reason: `${toolName} would change ${targetKey}, which is outside the workspace.`,
      call: { toolName, callId, arguments: args },
      signal,
    })
    if (decision.allowed) return attempt({ ...policy, writableRoots: [...(policy.writableRoots ?? []), folder] })
    throw new FsError(`${denialForModel(error.denial, policy)}\n${decision.message}`, error.code, { cause: error })
  }
}
