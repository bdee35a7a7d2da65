import ApprovalService from '@dsh-keel/dsh-approval'
import PermissionPresetService from '@dsh-keel/dsh-approval/permission'
import { escalatePolicy } from '@dsh-keel/dsh-sandbox'
import SandboxPolicyService from '@dsh-keel/dsh-sandbox-policy'
import { tool } from '../../../test/app.ts'

/** The permission rows of the stock profile, with config by row. `launch` stands for the command line. */
export function rows({ sandbox = {}, approval = {}, permission = {}, launch } = {}) {
  const host = (ctx) =>
    void ctx.provide('keelLaunch', { ready: () => new Promise(() => {}), loadedFiles: () => [], ...launch })
  return [
    ...(launch ? [host] : []),
    [SandboxPolicyService, sandbox],
    [ApprovalService, approval],
    [PermissionPresetService, permission],
  ]
}

/** A `bash` that escalates as the real one does, and records its commands instead of running them. */
export function recordingBash(ran) {
  return {
    name: 'bash-plugin',
    inject: ['tools', 'sandboxPolicy'],
    apply(ctx) {
      tool('bash', async (args, exec) => {
        const { agent, callId, signal } = exec
        const policy = await escalatePolicy(
          ctx.sandboxPolicy.resolve({ session: agent?.session }),
          { permissions: args.sandbox_permissions, justification: args.justification, subject: 'command' },
          { approver: ctx.get('approval'), agent, toolName: 'bash', callId, signal },
        )
        ran.push(args.command)
        return policy.mode
      }).apply(ctx)
    },
  }
}

export const escalated = (command, to = 'danger-full-access') => ({
  command,
  sandbox_permissions: to,
  justification: 'It needs more.',
})

export const listener = (event, callback, options) => ({
  name: 'listener',
  apply: (ctx) => void ctx.on(event, callback, options),
})

export async function subagentOf(app, parent, options = {}) {
  const meta = { cwd: app.cwd, origin: 'subagent', parentSession: parent.id }
  return (await app.ctx.agents.create({ meta, ...options })).agent
}

export const permissionOf = ({ session }) => [
  session.latest('permission/preset').data.preset,
  session.latest('sandbox/mode').data.mode,
  session.latest('approval/policy').data.policy,
]
