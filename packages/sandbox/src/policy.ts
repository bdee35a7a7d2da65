import type {} from '@deepseek-ai/cordis'

/** The modes, from the narrowest to the widest. */
export const SANDBOX_MODES = ['read-only', 'workspace-write', 'danger-full-access'] as const

export type SandboxMode = (typeof SANDBOX_MODES)[number]

/** What one call may do. Only the first two fields are needed: the rest default to the safe choice. */
export interface SandboxPolicy {
  readonly mode: SandboxMode
  /** Set while a plugin holds the session to `read-only`. A denial gives this advice, and offers no wider sandbox. */
  readonly holdAdvice?: string
  readonly workspaceRoot: string
  /** Calls with one id share a temp folder, a loopback and a process list. */
  readonly sessionId?: string
  /** Default `off`. Full access always has the network. */
  readonly network?: 'on' | 'off'
  /** With the network off: the hosts that commands reach unasked through the proxy, as `HOST[:PORT]`. */
  readonly allowHosts?: readonly string[]
  /** Limits that this call may run without, where the back end cannot hold them. */
  readonly acceptedLimits?: readonly string[]
  /** More folders that `workspace-write` may write in. */
  readonly writableRoots?: readonly string[]
  /** Paths that stay read-only inside a writable root, besides git's hooks and config and `$DSH_HOME`. */
  readonly readOnlyPaths?: readonly string[]
  /** Paths that cannot be read, besides the harness's own credentials. By default, `CREDENTIAL_STORES` of sandbox-policy. */
  readonly hiddenPaths?: readonly string[]
  /** Variables that commands inherit besides the built-in allow-list. `*` matches any text. */
  readonly allowEnv?: readonly string[]
}

/** Upstream's name. */
export type SandboxExecutionPolicy = SandboxPolicy

/** The part of a session that decides its policy. */
export interface PolicySession {
  readonly id: string
  readonly header: { readonly cwd?: string | undefined }
  latest(type: 'sandbox/mode'): { readonly data: { readonly mode: SandboxMode } } | undefined
}

/** `ctx.sandboxPolicy` */
export interface SandboxPolicyResolver {
  /** The mode of a session that has logged none. */
  readonly defaultMode: SandboxMode
  /** An explicit mode beats the session's last `sandbox/mode` event, which beats the configuration. */
  resolve(request?: { session?: PolicySession | undefined; mode?: SandboxMode | undefined }): SandboxPolicy
  /** The last mode that the session has logged, or `read-only` while a plugin holds it to that. */
  overrideOf(session: PolicySession): SandboxMode | undefined
  /**
   * Keeps each session for which `applies` is true read-only, whatever its log says, until the result is called.
   * @param advice What a denial then tells the model to do, in place of asking for a wider sandbox.
   */
  holdReadOnly?(applies: (sessionId: string) => boolean, advice?: string): () => void
  /** Hides and protects in `copy` whatever is hidden and protected in `original`, until the result is called. */
  mirror?(original: string, copy: string): () => void
  /** Hides and protects more absolute paths in each workspace, until the result is called. */
  restrict?(limits: (workspaceRoot: string) => Pick<SandboxPolicy, 'hiddenPaths' | 'readOnlyPaths'>): () => void
}

declare module '@deepseek-ai/cordis' {
  interface Context {
    sandboxPolicy: SandboxPolicyResolver
  }
}

export function isSandboxMode(value: unknown): value is SandboxMode {
  return SANDBOX_MODES.includes(value as SandboxMode)
}

export function allowsNetwork(policy: SandboxPolicy): boolean {
  return policy.mode === 'danger-full-access' || policy.network === 'on'
}
