import { assertNever } from '@dsh-keel/dsh-common'
import type { SandboxMode, SandboxPolicy } from './policy.ts'

/** The limit that refused something. */
export type SandboxLimit = 'read-only' | 'outside-workspace' | 'protected' | 'hidden' | 'network'

export interface SandboxDenial {
  readonly limit: SandboxLimit
  /** The refused path, where it is known. */
  readonly path?: string | undefined
  /** For `outside-workspace`: the narrowest folder whose grant would lift the limit, if one can be offered. */
  readonly folder?: string | undefined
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
  const { limit, folder } = denial
  const marker = limit === 'network' ? networkDenialMarker(policy.mode) : sandboxDenialMarker(policy.mode)
  if (policy.holdAdvice && limit !== 'network') return `${marker}\n${explain(denial, policy)} ${policy.holdAdvice}`
  const lines = [marker, `${explain(denial, policy)} The user can ${remedy(denial)}.`]
  if (subject === 'command' && folder) {
    lines.push(
      `[sandbox: escalation available: if the task needs it, retry this command with add_dir ${JSON.stringify(folder)} and a justification, and approval will be asked]`,
    )
  } else if (subject) {
    const permission =
      limit === 'network' ? 'network' : limit === 'read-only' ? 'workspace-write' : 'danger-full-access'
    lines.push(escalationHintMarker(subject, permission))
  }
  return lines.join('\n')
}

/** What a person is told: the limit, and the flag or setting that lifts it. */
export function denialForUser(denial: SandboxDenial, policy: SandboxPolicy): string {
  return `${explain(denial, policy)} To allow it, ${remedy(denial)}.`
}

function explain({ limit, path, folder }: SandboxDenial, policy: SandboxPolicy): string {
  switch (limit) {
    case 'read-only':
      return `The sandbox is read-only: only $TMPDIR can be written.`
    case 'outside-workspace':
      if (!folder && /^\/tmp\/[^/]+$/.test(path ?? ''))
        return `${path} cannot be written here. Use $TMPDIR in place of /tmp.`
      return `${path ?? 'The path'} is outside the writable folders: ${[policy.workspaceRoot, ...(policy.writableRoots ?? [])].join(', ')} and, for temporary files, $TMPDIR.${path?.includes('/.git/') ? ' Git can change a repository only when its whole checkout is writable.' : ''}`
    case 'protected':
      return `${path ?? 'The path'} is protected: git's hooks and config, and the harness's own files, run later outside the sandbox.`
    case 'hidden':
      return `${path ?? 'The path'} is hidden, because it may hold credentials.${/\/\.(?:env[^/]*|npmrc|gitconfig|git\/config)$/.test(path ?? '') ? ' A command can read its other settings.' : ''}`
    case 'network':
      return 'Commands reach allowed hosts only through the proxy that HTTP_PROXY and HTTPS_PROXY name. A program that ignores it has no network, and reaches only servers that this session started.'
    default:
      return assertNever(limit)
  }
}

function remedy({ limit, folder }: SandboxDenial): string {
  return {
    'read-only': 'run with --permission workspace-write',
    'outside-workspace': `run with --add-dir ${folder ?? 'FOLDER'}, or add the folder to writableRoots in the sandbox-policy row`,
    protected: 'approve full access for one call, or make the change outside dsh',
    hidden: 'approve full access for one call, or list the path under readablePaths in the sandbox-policy row',
    network: 'run with --allow-host HOST, or open the whole network with --network',
  }[limit]
}
