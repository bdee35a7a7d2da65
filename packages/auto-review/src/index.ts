import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { AUTO_PRESET } from '@dsh-keel/dsh-approval/permission'
import { HarnessError, onUnwrapped, rejectUnknownSettings } from '@dsh-keel/dsh-common'
import type { Session } from '@dsh-keel/dsh-session'
import { limitDenials, type DenialLimits } from './denials.ts'
import { isUnderReview, reviewCalls, reviewEscalations } from './gate.ts'
import { Reviewer, type ReviewerConfig } from './reviewer.ts'

export { isReviewRequest } from './policy.ts'
export type { VerdictRecord } from './reviewer.ts'

export const name = 'auto-review'
export const inject: string[] = ['llm', 'permissionPresets', 'sessions', 'tools']

export interface Config extends ReviewerConfig, DenialLimits {
  /** The reviewer also answers escalations under `workspace-write`. */
  escalations: boolean
}

export const Config: Schema<Partial<Config>, Config> = Schema.object({
  provider: Schema.string(),
  /** The model that reviews. By default it is the session's own. */
  model: Schema.string(),
  /** How hard the reviewer thinks. */
  reasoningEffort: Schema.string(),
  /** The limit on the reviewer's reply. */
  maxTokens: Schema.natural().min(1),
  /** A review that takes longer denies the call. */
  timeoutMs: Schema.natural().min(1).default(120_000),
  maxActionChars: Schema.natural().min(1).default(200_000),
  escalations: Schema.boolean().default(false),
  /** So many denials in a row end the turn. 0 is no limit. */
  maxDenialsInARow: Schema.natural().default(3),
  /** So many denials in one turn end it. 0 is no limit. */
  maxDenialsPerTurn: Schema.natural().default(10),
})

/** Adds the preset `auto`, under which a model reviews each call before it runs. */
export function apply(ctx: Context, config: Config): void {
  rejectUnknownSettings(name, config, Config)
  if (config.provider && !config.model) {
    throw new HarnessError('The auto-review config names a provider, so it needs a model too.', 'INVALID_CONFIG')
  }
  const reviewer = new Reviewer(ctx, config)
  limitDenials(ctx, config)
  if (config.escalations) reviewEscalations(ctx, reviewer)

  // The listeners are added when a session first uses `auto`, so that other runs neither pay for them nor trace them.
  let isGated = false
  const gate = (session: Session): void => {
    if (isGated || !isUnderReview(session)) return
    isGated = true
    reviewCalls(ctx, reviewer)
  }
  ctx.on('session/created', gate)
  onUnwrapped(ctx, 'session/event', (session, { type }) => type === 'permission/preset' && gate(session))
  ctx.sessions.list().forEach(gate)

  ctx.permissionPresets.register({
    name: AUTO_PRESET,
    sandbox: 'danger-full-access',
    approval: 'never',
    description: 'No sandbox, and a model reviews each call first',
  })
}
