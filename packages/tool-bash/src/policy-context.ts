import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { peek } from '@dsh-keel/dsh-common'
import { allowsNetwork, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'

/** The context's text. Resolving a policy touches the disk, so it is done once a turn and when the mode changes. */
export function policyText(ctx: Context): (context: { agent?: Agent }) => string | undefined {
  const known = new WeakMap<Agent, { key: string; text: string | undefined }>()
  const describe = (agent?: Agent): string | undefined => {
    const policy = peek(ctx, 'sandboxPolicy')?.resolve({ session: agent?.session })
    return policy && describePolicy(policy, peek(ctx, 'keelNetwork') !== undefined)
  }
  return ({ agent }) => {
    if (!agent) return describe()
    const key = `${agent.session.latest('turn/start')?.seq} ${peek(ctx, 'sandboxPolicy')?.overrideOf(agent.session)}`
    if (known.get(agent)?.key !== key) known.set(agent, { key, text: describe(agent) })
    return known.get(agent)!.text
  }
}

/** What the model is told of its limits. It names no path that differs from one session to the next. */
function describePolicy(policy: SandboxPolicy, hasProxy: boolean): string {
  const { mode, workspaceRoot, writableRoots = [] } = policy
  if (mode === 'danger-full-access') return `Sandbox: ${mode}. Nothing confines your commands or file tools.`
  const writable =
    mode === 'read-only'
      ? 'You can write only in $TMPDIR.'
      : `You can write only in ${[workspaceRoot, ...writableRoots].join(', ')} and $TMPDIR, and not in git's hooks or config.`
  const network = allowsNetwork(policy)
    ? 'The network is on.'
    : hasProxy
      ? 'The network is reached only through $HTTPS_PROXY, which git, curl and package managers use by themselves. Just run the command: a new host, local port or git login is put to the user while it waits. Servers that you start need no approval.'
      : 'The network is off, but you can reach servers that you start.'
  return `Sandbox: ${mode}. ${writable} Credentials and most environment variables are withheld. ${network}`
}
