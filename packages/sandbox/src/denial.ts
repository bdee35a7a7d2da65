import { assertNever } from '@dsh-keel/dsh-common'
import type { SandboxMode, SandboxPolicy } from './policy.ts'

/** The limit that refused something. */
export type SandboxLimit = 'read-only' | 'outside-workspace' | 'protected' | 'hidden' | 'network'

export interface SandboxDenial {
  readonly limit: SandboxLimit
  /** The refused path, where it is known. */
  readonly path?: string | undefined
}

export function sandboxDenialMarker(mode: SandboxMode): string {
  return `[sandbox: file access denied under ${mode} mode]`
}

function networkDenialMarker(mode: SandboxMode): string {
  return `[sandbox: network access denied under ${mode} mode]`
}

/** @param subject What would be retried, such as `command`. */
export function escalationHintMarker(subject: string, permission?: string): string {
  const parameter = permission
    ? `sandbox_permissions "${permission}"`
    : 'the narrowest sandbox_permissions that will do'
  return `[sandbox: escalation available: if the task needs it, retry this ${subject} with ${parameter} and a justification, and approval will be asked]`
}

/**
 * What the model is told: the marker, the limit, and how to ask for more.
 * @param subject What can be retried with `sandbox_permissions`. Leave it out for a tool without that parameter.
 */
export function denialForModel(denial: SandboxDenial, policy: SandboxPolicy, subject?: string): string {
  const { limit } = denial
  const marker = limit === 'network' ? networkDenialMarker(policy.mode) : sandboxDenialMarker(policy.mode)
  const permission = limit === 'network' ? 'network' : limit === 'read-only' ? 'workspace-write' : 'danger-full-access'
  const lines = [marker, `${explain(denial, policy)} The user can ${remedy(limit)}.`]
  if (subject) lines.push(escalationHintMarker(subject, permission))
  return lines.join('\n')
}

/** What a person is told: the limit, and the flag or setting that lifts it. */
export function denialForUser(denial: SandboxDenial, policy: SandboxPolicy): string {
  return `${explain(denial, policy)} To allow it, ${remedy(denial.limit)}.`
}

function explain({ limit, path }: SandboxDenial, policy: SandboxPolicy): string {
  switch (limit) {
    case 'read-only':
      return `The sandbox is read-only: only $TMPDIR can be written.`
    case 'outside-workspace':
      return `${path ?? 'The path'} is outside the writable folders: ${[policy.workspaceRoot, ...(policy.writableRoots ?? [])].join(', ')} and, for temporary files, $TMPDIR.`
    case 'protected':
      return `${path ?? 'The path'} is protected: git's hooks and config, and the harness's own files, run later outside the sandbox.`
    case 'hidden':
      return `${path ?? 'The path'} is hidden, because it may hold credentials.`
    case 'network':
      return "The network is off, the host's loopback and Unix sockets included. Only servers that this session started can be reached."
    default:
      return assertNever(limit)
  }
}

function remedy(limit: SandboxLimit): string {
  return {
    'read-only': 'run with --permission workspace-write',
    'outside-workspace': 'add the folder to writableRoots in the sandbox-policy row',
    protected: 'approve full access for one call, or make the change outside dsh',
    hidden:
      'approve full access for one call, or list a credential store under readablePaths in the sandbox-policy row',
    network: 'run with --network, or set "network: on" in the sandbox-policy row',
  }[limit]
}
