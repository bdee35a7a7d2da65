import { dirname } from 'node:path'
import { allowsNetwork, type SandboxGuarantee, type SandboxLayout, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { isWritable, type Backend } from './backend.ts'

/** The limits that no command runs without until the user has accepted that. */
export type AcceptableLimit = Extract<SandboxGuarantee, 'protected-paths' | 'network' | 'unix-sockets'>

const RISKS: Record<AcceptableLimit, string> = {
  'protected-paths': 'commands can change git hooks, git config and plugins, and read secrets, inside the workspace',
  network: 'commands can reach any host',
  'unix-sockets': "commands can reach the host's Unix sockets, such as Docker's",
}

export const ACCEPTABLE_LIMITS = Object.keys(RISKS) as AcceptableLimit[]

export const FULL_SANDBOX_REMEDY: string =
  process.platform === 'linux'
    ? 'For the full sandbox, run "sudo apt-get install bubblewrap util-linux perl-base" or the like. Ubuntu 24.04 also needs "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0", and a container must allow user namespaces.'
    : 'For the full sandbox, run dsh on Linux (WSL 2 will do) with bubblewrap.'

/** The limits that matter under this policy and layout, and that the back end cannot hold. */
export function unheldLimits(backend: Backend, policy: SandboxPolicy, layout: SandboxLayout): AcceptableLimit[] {
  const holdsPaths = backend.enforces.includes('protected-paths')
  // The files that build a sandbox lie beside the temp folders. A command that can change them can lift any limit.
  const isExposed = !holdsPaths && isWritable(layout, dirname(layout.tempDir))
  const matters = (limit: AcceptableLimit): boolean => {
    if (limit !== 'protected-paths') return !allowsNetwork(policy)
    const secrets = [...layout.hidden, ...layout.substitutes.keys()]
    const isInWorkspace = (path: string): boolean => isWritable(layout, path)
    return layout.readOnly.length > 0 || layout.links.size > 0 || secrets.some(isInWorkspace)
  }
  return ACCEPTABLE_LIMITS.filter((limit) => (isExposed || !backend.enforces.includes(limit)) && matters(limit))
}

/** What is open, why, and how to close it. */
export function explainUnheld(
  backend: Backend,
  limits: readonly AcceptableLimit[],
  skipped: readonly string[],
): string {
  const reasons = [...skipped, ...(backend.shortcoming ? [backend.shortcoming] : [])]
  const why = reasons.length > 0 ? ` (${reasons.join('; ')})` : ''
  const risks = limits.map((limit) => `Without ${limit}, ${RISKS[limit]}.`)
  return [`The ${backend.name} sandbox cannot hold every limit here${why}.`, ...risks, FULL_SANDBOX_REMEDY].join(' ')
}
