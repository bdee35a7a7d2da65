import { isRecord, sameJson } from '@dsh-keel/dsh-common'
import type { ApprovalRequest } from './types.ts'

/** The requests that one "for this session" answer covers. */
export interface Grant {
  /** For the person who is asked. */
  readonly scope: string
  /** Requests with equal keys are covered. */
  readonly key: unknown
}

/** Undefined when the arguments are not known, since the grant would then cover the whole tool. */
export function grantFor({ toolName, arguments: args, escalation, reason }: ApprovalRequest): Grant | undefined {
  if (!isRecord(args)) return undefined
  // An escalation's reason is the model's own wording. Any other reason says which concern was waived.
  const question = escalation === undefined ? { toolName, reason } : { toolName, escalation }
  if (toolName === 'bash') {
    const { description: _description, justification: _justification, timeoutMs: _timeoutMs, ...effective } = args
    return { scope: 'this exact command', key: [question, effective] }
  }
  if ((toolName === 'write' || toolName === 'edit') && typeof args.file_path === 'string') {
    return { scope: `every ${toolName} of this file`, key: [question, args.file_path] }
  }
  return { scope: 'this exact call', key: [question, args] }
}

export function covers(grants: readonly Grant[], wanted: Grant): boolean {
  return grants.some(({ key }) => sameJson(key, wanted.key))
}
