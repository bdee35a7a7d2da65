import { allowsNetwork, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'

/** What the model is told of its limits. It names no path that differs from one session to the next. */
export function describePolicy(policy: SandboxPolicy): string {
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
