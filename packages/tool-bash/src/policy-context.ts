import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { allowsNetwork, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'

/** The context's text. Resolving a policy touches the disk, so it is done once a turn and when the mode changes. */
export function policyText(ctx: Context): (context: { agent?: Agent }) => string | undefined {
  const known = new WeakMap<Agent, { seq: number; text: string | undefined }>()
  const describe = (agent?: Agent): string | undefined => {
    const policy = ctx.get('sandboxPolicy')?.resolve({ session: agent?.session })
    return policy && describePolicy(policy)
  }
  return ({ agent }) => {
    if (!agent) return describe()
    const seq = Math.max(agent.session.latest('turn/start')?.seq ?? -1, agent.session.latest('sandbox/mode')?.seq ?? -1)
    if (known.get(agent)?.seq !== seq) known.set(agent, { seq, text: describe(agent) })
    return known.get(agent)!.text
  }
}

/** What the model is told of its limits. It names no path that differs from one session to the next. */
function describePolicy(policy: SandboxPolicy): string {
  const { mode, workspaceRoot, writableRoots = [] } = policy
  if (mode === 'danger-full-access') return `Sandbox: ${mode}. Nothing confines your commands or file tools.`
  const writable =
    mode === 'read-only'
      ? 'You can write only in $TMPDIR.'
      : `You can write only in ${[workspaceRoot, ...writableRoots].join(', ')} and $TMPDIR, and not in git's hooks or config.`
  const network = allowsNetwork(policy)
    ? 'The network is on.'
    : 'The network is off, but you can reach servers that you start.'
  return `Sandbox: ${mode}. ${writable} Use $TMPDIR in place of /tmp. Credential stores are hidden. ${network}`
}
