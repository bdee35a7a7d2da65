import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-approval'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { HarnessError, isInside, peek, placesOf } from '@dsh-keel/dsh-common'
import { escalatePolicy, type Grant, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { isFolder, realPath } from '@dsh-keel/dsh-sandbox/paths'
import { withheldVariables } from '@dsh-keel/dsh-sandbox-policy/environment'
import { ToolArgsError, type ToolExecution } from '@dsh-keel/dsh-tools'

/** The arguments of `bash` that ask for more than the session's policy gives. */
export interface AccessArgs {
  readonly sandbox_permissions?: string | undefined
  readonly add_dir?: string | undefined
  readonly pass_env?: readonly string[] | undefined
  readonly justification?: string | undefined
}

/** The policy for one call. It resolves once whatever the call asks for has been granted, and rejects if it is not. */
export async function policyFor(
  ctx: Context,
  args: AccessArgs,
  exec: ToolExecution,
): Promise<SandboxPolicy | undefined> {
  const { agent, name: toolName, callId, signal } = exec
  const { sandbox_permissions: permissions, justification } = args
  const call = { toolName, callId, arguments: args }
  const current = peek(ctx, 'sandboxPolicy')?.resolve({ session: agent?.session })
  if (!current) return undefined
  const context = { ...call, approver: peek(ctx, 'approval'), agent, signal }
  const policy = await escalatePolicy(current, { permissions, justification, subject: 'command' }, context)

  const [folders, names] = [missingFolders(ctx, policy, args.add_dir), missingVariables(ctx, policy, args.pass_env)]
  const grants: Grant[] = [
    ...folders.map((value) => ({ kind: 'folder' as const, value })),
    ...names.map((value) => ({ kind: 'variable' as const, value })),
  ]
  if (grants.length === 0) return policy
  if (!justification?.trim())
    throw new ToolArgsError(['add_dir and pass_env need a justification: one sentence that says why'])
  const decision = await peek(ctx, 'keelGrants')?.ask({ subject: policy, grants, reason: justification, call, signal })
  if (!decision?.allowed) {
    const why = decision?.message ?? 'Nobody can be asked, since the approval row is not loaded.'
    throw new HarnessError(`The command did not run. ${why}`, 'SANDBOX_ESCALATION_DENIED')
  }
  return {
    ...policy,
    writableRoots: [...(policy.writableRoots ?? []), ...folders],
    allowEnv: [...(policy.allowEnv ?? []), ...names],
  }
}

function missingFolders(ctx: Context, policy: SandboxPolicy, given: string | undefined): string[] {
  if (!given || policy.mode === 'danger-full-access') return []
  if (policy.mode === 'read-only') {
    throw new ToolArgsError([
      'add_dir has no effect under read-only: also set sandbox_permissions to "workspace-write"',
    ])
  }
  const folder = realPath(resolve(policy.workspaceRoot, expandTilde(given, placesOf(ctx).userHome)))
  if ([policy.workspaceRoot, ...(policy.writableRoots ?? [])].some((root) => isInside(root, folder))) return []
  if (!isFolder(folder)) throw new ToolArgsError([`add_dir must be a folder that exists, and ${folder} is not`])
  return [folder]
}

function missingVariables(ctx: Context, policy: SandboxPolicy, given: readonly string[] = []): string[] {
  if (given.length === 0) return []
  const unset = given.find((name) => placesOf(ctx).env[name] === undefined)
  if (unset !== undefined)
    throw new ToolArgsError([`pass_env names ${unset}, which is not set in the user's environment`])
  return withheldVariables(policy).filter((name) => given.includes(name))
}
