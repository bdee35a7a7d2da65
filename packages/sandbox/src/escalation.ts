import { HarnessError } from '@dsh-keel/dsh-common'
import { allowsNetwork, isSandboxMode, type SandboxMode, type SandboxPolicy } from './policy.ts'

export const ESCALATION_TARGETS = ['workspace-write', 'danger-full-access'] as const

export const WIDER_MODES: Readonly<Record<SandboxMode, readonly SandboxMode[]>> = {
  'read-only': ESCALATION_TARGETS,
  'workspace-write': ['danger-full-access'],
  'danger-full-access': [],
}

/** Who is asking, and who answers. `approver` is `ctx.get('approval')`. */
export interface EscalationContext<Agent, CallId> {
  approver:
    | {
        request(request: {
          agent: Agent
          toolName: string
          callId?: CallId
          reason?: string
          /** The mode that is asked for, or `network`. */
          escalation?: string
          arguments?: unknown
          signal?: AbortSignal
        }): Promise<string>
        /** Why the last request for this call was refused, in the words of whoever refused it. */
        refusalNote?(agent: Agent, callId: CallId): string | undefined
      }
    | undefined
  agent: Agent | undefined
  toolName: string
  callId?: CallId
  /** The call's arguments, for whoever decides. */
  arguments?: unknown
  signal?: AbortSignal
}

export interface EscalationRequest {
  requestedMode: string
  effectiveMode: SandboxMode
  justification: string
  /** What would run with more permission, such as `command`. */
  subject: string
}

/** Throws unless both arguments are absent, or both are given and the justification says something. */
export function validateEscalationArgs(permissions: string | undefined, justification: string | undefined): void {
  if (permissions === undefined && justification !== undefined) {
    throw invalid('justification goes with sandbox_permissions. Give both or neither.')
  }
  if (permissions !== undefined && !justification?.trim()) {
    throw invalid('sandbox_permissions needs a justification: one sentence that says why.')
  }
}

/** Resolves to the requested mode if it is strictly wider and is approved. Otherwise it rejects. */
export async function approveEscalation<Agent, CallId>(
  { requestedMode, effectiveMode, justification, subject }: EscalationRequest,
  context: EscalationContext<Agent, CallId>,
): Promise<SandboxMode> {
  if (!isSandboxMode(requestedMode) || !WIDER_MODES[effectiveMode].includes(requestedMode)) {
    throw invalid(`"${requestedMode}" is not a wider sandbox mode than ${effectiveMode}.`)
  }
  await ask(requestedMode, { justification, subject }, context)
  return requestedMode
}

/**
 * The policy for one call, given its `sandbox_permissions`: a mode, or `network` to open only the network.
 * Nobody is asked when the call wants nothing, or what it already has. A refusal rejects, with the reason.
 */
export async function escalatePolicy<Agent, CallId>(
  policy: SandboxPolicy,
  request: { permissions: string | undefined; justification: string | undefined; subject: string },
  context: EscalationContext<Agent, CallId>,
): Promise<SandboxPolicy> {
  const { permissions, justification = '', subject } = request
  if (permissions === undefined || alreadyHas(policy, permissions)) return policy
  validateEscalationArgs(permissions, justification)
  if (permissions === 'network') {
    await ask('network', { justification, subject }, context)
    return { ...policy, network: 'on' }
  }
  const escalation = { requestedMode: permissions, effectiveMode: policy.mode, justification, subject }
  return { ...policy, mode: await approveEscalation(escalation, context) }
}

function alreadyHas(policy: SandboxPolicy, permissions: string): boolean {
  if (permissions === 'network') return allowsNetwork(policy)
  return isSandboxMode(permissions) && !WIDER_MODES[policy.mode].includes(permissions)
}

async function ask<Agent, CallId>(
  escalation: SandboxMode | 'network',
  { justification, subject }: Pick<EscalationRequest, 'justification' | 'subject'>,
  { approver, agent, ...call }: EscalationContext<Agent, CallId>,
): Promise<void> {
  const [grant, flag] =
    escalation === 'network' ? ['network access', '--network'] : [escalation, `--permission ${escalation}`]
  const reason = `escalate sandbox to ${grant}: ${justification}`
  const outcome = agent && (await approver?.request({ ...call, agent, reason, escalation }))
  if (outcome === 'allowed-once') return
  const why =
    outcome === 'rejected' || outcome === 'cancelled'
      ? `the request was ${outcome}`
      : `it needs approval, and nobody is there to give it. The user can run with ${flag}`
  const note = agent && call.callId && approver?.refusalNote?.(agent, call.callId)
  const message = `This ${subject} did not get ${grant}: ${why}.`
  throw new HarnessError(note ? `${message} ${note}` : message, 'SANDBOX_ESCALATION_DENIED')
}

function invalid(message: string): HarnessError {
  return new HarnessError(message, 'INVALID_ESCALATION')
}
