import type {} from '@deepseek-ai/cordis'
import type { SandboxPolicy } from './policy.ts'

/** The kinds of thing that a person can allow, each with what a grant's `value` holds. */
export const GRANT_KINDS = {
  host: 'a host name or address, with an optional port',
  registry: "the host and port of one of the project's package registries",
  port: "a port on the host's loopback",
  remote: "the URL of a git remote, which git may use with the user's credentials",
  folder: 'the real path of a folder that may be written',
  variable: 'the name of an environment variable that commands may inherit',
  limit: 'the name of a limit that commands may run without',
  command: 'the first words of a shell command',
  tool: 'the name of an MCP tool',
} as const

export type GrantKind = keyof typeof GRANT_KINDS

/** One thing that a person has allowed, or is asked to allow. */
export interface Grant {
  readonly kind: GrantKind
  readonly value: string
  /** For a command or tool: the escalation that it gets, or the reason for asking that is waived. */
  readonly access?: string | undefined
}

/** How long an answer lasts. `project` is saved, and holds for every session in the same workspace. */
export type GrantScope = 'once' | 'session' | 'project'

/** Whose grants are meant. Any `SandboxPolicy` will do. A subagent shares the grants of its top-level session. */
export type GrantSubject = Pick<SandboxPolicy, 'workspaceRoot' | 'sessionId'>

/** The tool call on whose behalf something is asked. Rules and the reviewer judge its arguments. */
export interface AskingCall {
  readonly toolName: string
  readonly callId?: string | undefined
  readonly arguments?: unknown
  /** The caller means to be refused, as a probe does, so an unattended run prints no warning. */
  readonly expectsRefusal?: boolean
}

export interface GrantRequest {
  readonly subject: GrantSubject
  /** They are allowed or refused together, in one question. Those that are already held are left out of it. */
  readonly grants: readonly Grant[]
  /** Why they are wanted, in a sentence or two for the person. The question's title is made from the grants. */
  readonly reason?: string | undefined
  readonly call?: AskingCall | undefined
  /** Aborting takes the question back. */
  readonly signal?: AbortSignal | undefined
}

export type GrantDecision =
  /** The service keeps `session` and `project`. For `once`, the caller lets this one action through. */
  | { readonly allowed: true; readonly scope: GrantScope }
  /** `message` says what was not allowed and why. If nobody could be asked (`unattended`), it names the flag that allows it. */
  | { readonly allowed: false; readonly message: string; readonly unattended: boolean }

/** `ctx.keelGrants`: what a person has allowed beyond the configured policy. */
export interface Grants {
  /** The values of one kind that are allowed now. It costs a few microseconds, so call it for each command. */
  values(subject: GrantSubject, kind: GrantKind): string[]
  /** Asks for whatever is not yet held. It never rejects, and anything but a clear yes is a refusal. */
  ask(request: GrantRequest): Promise<GrantDecision>
  /** Records a grant that the person gave without being asked, as with a slash command. */
  add(subject: GrantSubject, grant: Grant, scope: Exclude<GrantScope, 'once'>): Promise<void>
  /** How long the session has waited for answers in all, up to now. A deadline adds what this grows by. */
  waitedMs(subject: GrantSubject): number
}

declare module '@deepseek-ai/cordis' {
  interface Context {
    keelGrants: Grants
  }
}
