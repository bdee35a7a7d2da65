import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { AUTO_PRESET } from '@dsh-keel/dsh-approval/permission'
import type { Session } from '@dsh-keel/dsh-session'
import { RUN_CODE_NAME, type ToolErrorInfo, type ToolExecution } from '@dsh-keel/dsh-tools'
import { AutoReviewDeniedError } from './denials.ts'
import type { Reviewer } from './reviewer.ts'
import type { Verdict } from './verdict.ts'

/** Whether the session's calls are reviewed. A subagent logs its parent's preset, so it is reviewed when its parent is. */
export function isUnderReview(session: Session): boolean {
  return session.latest('permission/preset')?.data.preset === AUTO_PRESET
}

/** `run_code` needs none: its program can do nothing but call tools, and each of those calls is reviewed. */
function needsReview({ agent, name, isCheck, parent }: ToolExecution): boolean {
  // Such a call never runs. It only asks the rules about what its parent call will do, and that has been reviewed.
  if (isCheck && parent) return false
  return agent !== undefined && name !== RUN_CODE_NAME && isUnderReview(agent.session)
}

/** Reviews every call of a session under the `auto` preset. */
export function reviewCalls(ctx: Context, reviewer: Reviewer): void {
  const reviews = new WeakMap<ToolExecution, Promise<Verdict>>()
  const verdicts = new WeakMap<ToolExecution, Verdict>()

  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const { agent, callId, name: toolName, signal } = exec
      if (!agent || !needsReview(exec)) return next()
      // A listener that calls `next()` twice must not get a second opinion.
      if (!reviews.has(exec)) {
        const outerCallId = exec.parent && exec.rootCallId !== callId ? exec.rootCallId : undefined
        const action = { agent, callId, toolName, arguments: exec.arguments, outerCallId, exec, signal }
        reviews.set(exec, reviewer.review(action))
      }
      const verdict = await reviews.get(exec)!
      verdicts.set(exec, verdict)
      if (verdict.decision === 'allow') return next()
      const { message, info } = denial(toolName, verdict)
      return { kind: 'deny', reason: message, info }
    },
    { prepend: true },
  )

  // An earlier listener could skip the one above or overrule it, so a guard checks again. Guards have the last word.
  ctx.tools.guard((exec) => {
    const { agent, callId, name: toolName } = exec
    const verdict = verdicts.get(exec)
    if (verdict ? verdict.decision === 'allow' : !needsReview(exec)) return undefined
    if (!verdict) {
      const reason = 'The call was let through before it was reviewed. A tools/pre-execute listener must call next().'
      agent?.session.append('auto-review/verdict', { callId, toolName, decision: 'deny', reason })
    }
    // Thrown, because a returned reason would be logged as a plain TOOL_DENIED.
    throw new AutoReviewDeniedError(toolName)
  })
}

/** Answers the escalations of sessions under `workspace-write`, in place of a person. */
export function reviewEscalations(ctx: Context, reviewer: Reviewer): void {
  const denied = new WeakMap<Agent, Map<string | undefined, Verdict>>()

  ctx.on('approval/screen', async (request, next) => {
    const { agent, callId, toolName, grants, signal } = request
    // The reviewer must know which host or folder is meant, since the call's arguments may not show it.
    const escalation = grants?.map(({ kind, value }) => `${kind} ${value}`).join(', ') ?? request.escalation
    // Whether to run without a limit is a choice about this machine, which only its user can make.
    if (grants?.some(({ kind }) => kind === 'limit')) return next()
    if (escalation === undefined || ctx.permissionPresets.inForce(agent.session).sandbox !== 'workspace-write')
      return next()
    // What a rule has settled needs no review, whichever row was loaded first.
    const settled = await next()
    if (settled !== undefined) return settled
    const verdict = await reviewer.review({ agent, callId, toolName, arguments: request.arguments, escalation, signal })
    if (verdict.decision === 'allow') return 'allowed-once'
    // A command whose connection is refused still ran, and its own result says what was refused.
    if (!grants) denied.set(agent, (denied.get(agent) ?? new Map()).set(callId, verdict))
    return 'rejected'
  })

  // The tool reports a refusal in its own words. The log should say that it was the reviewer's.
  ctx.on('tools/execute', async ({ agent, callId, name }, next) => {
    const result = await next()
    const verdict = agent && denied.get(agent)?.get(callId)
    if (agent) denied.get(agent)?.delete(callId)
    if (!verdict || !result.isError) return result
    const error = denial(name, verdict)
    return { isError: true, error, content: [{ type: 'text', text: `Error: ${error.message}` }] }
  })
}

function denial(toolName: string, { reason }: Verdict): { message: string; info: ToolErrorInfo } {
  const { message, name, code } = new AutoReviewDeniedError(toolName)
  return { message, info: { name, code, reason } }
}
