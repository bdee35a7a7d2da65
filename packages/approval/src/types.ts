import type { Agent } from '@dsh-keel/dsh-agent'
import type { Grant } from '@dsh-keel/dsh-sandbox'
import type { SessionEventMap } from '@dsh-keel/dsh-session'

/** `ask` puts a request to whoever listens. `never` rejects it at once. */
export type ApprovalPolicy = SessionEventMap['approval/policy']['policy']

/** Only `allowed-once` lets the call go on. */
export type ApprovalOutcome = SessionEventMap['approval/decided']['outcome']

/** What a plugin passes to `ctx.approval.request`. */
export interface ApprovalRequest {
  readonly agent: Agent
  readonly toolName: string
  readonly callId?: string
  readonly reason?: string
  readonly signal?: AbortSignal
  /** The call's exact arguments. By default, those that the log has for `callId`. */
  readonly arguments?: unknown
  /** Set when the call asks to get past the sandbox: what it asks for, such as `danger-full-access`. */
  readonly escalation?: string
  /** Set when the question is about these grants, such as a host, and not about whether the call may run. */
  readonly grants?: readonly Grant[]
}

/** One of the answers that allow a request. */
export interface ApprovalChoice {
  /** `once`, `session`, `session-wider` or `always`. */
  readonly id: string
  /** The whole text to show, such as `Always allow in this project`. */
  readonly label: string
}

/** A request as listeners get it. To answer, return an outcome or the result of one of the methods. */
export interface PendingApproval extends ApprovalRequest {
  /** The id in `approval/asked` and `approval/decided`. */
  readonly id: string
  /** Aborts when an answer is no longer wanted. Take the prompt down then. */
  readonly signal: AbortSignal
  /** The question, such as `Allow connections to example.com?`. `reason` is its detail. */
  readonly title: string
  /** The answers that allow it, the narrowest first. A front end shows them all, and adds a way to refuse. */
  readonly choices: readonly ApprovalChoice[]
  /** Answers with one of `choices`. Any other id allows once. */
  allow(choice: string): 'allowed-once'
  /** What {@link allowForSession} would cover, such as `this exact command`. If undefined, do not offer it. */
  readonly sessionScope: string | undefined
  /** Allows this request, and those within `sessionScope` until the agent ends. */
  allowForSession(): 'allowed-once'
  /** Refuses. The model is told the reason. */
  refuse(reason?: string): 'rejected'
}

type Answer = ApprovalOutcome | undefined

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** Waterfall for deciders that need no person, such as rules. It hears subagents too. `next()` abstains. */
    'approval/screen'(request: PendingApproval, next: () => Promise<Answer>): Answer | Promise<Answer>
    /** Waterfall for plugins that answer for a person. No answer, or a throw, means `unavailable`. */
    'approval/request'(request: PendingApproval, next: () => Promise<ApprovalOutcome>): Answer | Promise<Answer>
    /** Waterfall for front ends, which is reached when every `approval/request` listener has called `next()`. */
    'approval/prompt'(request: PendingApproval, next: () => Promise<ApprovalOutcome>): Answer | Promise<Answer>
  }
}

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    /**
     * Logged just before `approval/decided`. `by` is a plugin's name, `policy`, `session-grant`, `project-grant` or
     * `timeout`. The scopes say what an answer that lasts covers.
     */
    'approval/answered': { id: string; by: string; note?: string; sessionScope?: string; projectScope?: string }
  }
}
