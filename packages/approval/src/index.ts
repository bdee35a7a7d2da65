import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { HarnessError, onUnwrapped, rejectUnknownSettings } from '@dsh-keel/dsh-common'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'
import { ApprovalDecider, type ApprovalConfig } from './decider.ts'
import { grantsCommand } from './grants/command.ts'
import { GrantService } from './grants/service.ts'
import { GrantStore } from './grants/store.ts'
import { AUTO_PRESET, missingPreset } from './permission/presets.ts'
import type { ApprovalOutcome, ApprovalPolicy, ApprovalRequest } from './types.ts'

export type { ApprovalConfig } from './decider.ts'
export { loggedCall, rootOf } from './sessions.ts'
export * from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    approval: ApprovalService
  }
}

export const APPROVAL_POLICIES: readonly ApprovalPolicy[] = ['ask', 'never']

/** `ctx.approval`: asks whether one call may go on. Whatever is not a clear yes is a no. */
export class ApprovalService extends Service {
  static Config: Schema<Partial<ApprovalConfig>, ApprovalConfig> = Schema.object({
    policy: Schema.union(APPROVAL_POLICIES),
    timeoutMs: Schema.natural().default(60 * 60_000),
  })

  readonly config: Readonly<ApprovalConfig>
  private readonly decider: ApprovalDecider

  constructor(ctx: Context, given: Partial<ApprovalConfig> = {}) {
    super(ctx, 'approval')
    rejectUnknownSettings('approval', given, ApprovalService.Config)
    this.config = ApprovalService.Config(given)
    const store = new GrantStore(ctx)
    this.decider = new ApprovalDecider(ctx, this.config, store)
    ctx.provide('keelGrants', new GrantService(ctx, store, this.decider))
    ctx.inject(['commands'], (scoped) => void scoped.commands.register(grantsCommand(store)))

    // A log made under `auto` records full access. Without the presets row, it would resume with no reviewer.
    onUnwrapped(ctx, 'agent/pre-step', ({ agent }, next) => {
      const isAuto = agent.session.latest('permission/preset')?.data.preset === AUTO_PRESET
      if (isAuto && !ctx.get('permissionPresets')) throw missingPreset(AUTO_PRESET, [])
      return next()
    })
  }

  /** Logs the request and its outcome. Outside a turn nobody is asked, and the outcome is `unavailable`. */
  async request(request: ApprovalRequest): Promise<ApprovalOutcome> {
    return (await this.decider.decide(request)).outcome
  }

  /** Why a call of the current step was refused, in words for the model. */
  refusalNote(agent: Agent, callId: string): string | undefined {
    return this.decider.refusalNote(agent, callId)
  }

  setPolicy(agent: Agent, policy: ApprovalPolicy): void {
    setApprovalPolicy(agent.session, policy)
  }

  /** The policy that the session has logged, if any. `effectivePolicy` gives the one in force. */
  overrideOf(session: Session): ApprovalPolicy | undefined {
    return session.latest('approval/policy')?.data.policy
  }

  effectivePolicy(session: Session): ApprovalPolicy {
    return this.decider.effectivePolicy(session)
  }
}

export default ApprovalService

/** Changes a session's policy from the next request on. */
export function setApprovalPolicy(session: Session, policy: ApprovalPolicy): void {
  if (!APPROVAL_POLICIES.includes(policy)) {
    throw new HarnessError(`The approval policy must be "ask" or "never", not "${policy}".`, 'INVALID_POLICY')
  }
  session.append('approval/policy', { policy })
}

/** The last policy that these events record. */
export function effectiveApprovalPolicy(events: readonly SessionEvent[]): ApprovalPolicy | undefined {
  return events.findLast((event) => event.type === 'approval/policy')?.data.policy
}
