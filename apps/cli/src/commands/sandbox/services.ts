import type {} from '@dsh-keel/dsh-approval/permission'
import { HarnessError } from '@dsh-keel/dsh-common'
import type { SandboxPolicy, SandboxProvider } from '@dsh-keel/dsh-sandbox'
import type { ShellExecutor } from '@dsh-keel/dsh-sandbox/shell'
import type { Cli } from '../../cli.ts'

export interface SandboxServices {
  readonly sandbox: SandboxProvider
  readonly shell: ShellExecutor
  /** What a new session would get. */
  readonly policy: SandboxPolicy
}

/** Boots the whole tree, since any row may replace a service, and every row's files are protected. */
export async function bootSandbox(cli: Cli): Promise<SandboxServices> {
  const { ctx } = await cli.boot()
  const [sandbox, policies, shell] = [ctx.get('sandbox'), ctx.get('sandboxPolicy'), ctx.get('shell')]
  if (!sandbox || !policies || !shell) {
    throw new HarnessError(
      'This configuration has no sandbox. It needs the rows sandbox, sandbox-policy and bash.',
      'SANDBOX_UNAVAILABLE',
    )
  }
  return { sandbox, shell, policy: policies.resolve({ mode: ctx.get('permissionPresets')?.inForce().sandbox }) }
}
