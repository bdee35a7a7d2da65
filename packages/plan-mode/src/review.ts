import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import type { UserAnswer } from '@dsh-keel/dsh-approval/questions'
import { errorCode, HarnessError } from '@dsh-keel/dsh-common'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import { ToolArgsError, type ToolExecution } from '@dsh-keel/dsh-tools'

const ACCEPT = 'Accept'

/**
 * Puts a plan to the user, and ends plan mode if they accept it. False means that nobody is there, and ends the turn.
 * @throws HarnessError `PLAN_REFUSED`, with what the user said.
 */
export async function reviewPlan(ctx: Context, agent: Agent, plan: string, exec: ToolExecution): Promise<boolean> {
  const planMode = ctx.get('planMode')!
  const { active, pending = active } = planMode.get(agent)
  if (!pending) throw new HarnessError('Plan mode is off, so no plan is needed. Do the work.', 'NOT_IN_PLAN_MODE')
  if (!/^\s*# +\S/.test(plan))
    throw new ToolArgsError(['plan must open with a level-1 heading, such as "# Add retries"'])

  const answer = await ask(ctx, agent, plan, exec.signal)
  exec.signal.throwIfAborted()
  if (!answer) {
    agent.session.append('plan/unreviewed', { plan })
    exec.concludeTurn()
    return false
  }
  const said = answer.custom?.trim()
  if (answer.selected.length !== 1 || answer.selected[0] !== ACCEPT) {
    const next = said ? `Revise it, and present it again. They said: ${said}` : 'Stop, and wait for their next message.'
    throw new HarnessError(`The user did not accept the plan, and plan mode stays on. ${next}`, 'PLAN_REFUSED')
  }
  if (said && said !== plan.trim()) {
    const text = `I accepted the plan with my own changes. Where this differs from yours, follow this:\n\n${said}`
    exec.deferContext(createTextMessage(text, { kind: 'user' }))
  }
  planMode.set(agent, false)
  return true
}

async function ask(ctx: Context, agent: Agent, plan: string, signal: AbortSignal): Promise<UserAnswer | undefined> {
  const question = {
    id: 'plan-review',
    question: 'Carry out this plan?',
    detail: plan,
    editable: true,
    options: [{ label: ACCEPT }, { label: 'Keep planning' }],
  }
  try {
    return (await ctx.get('userQuestions')?.ask({ questions: [question], agent, signal }))?.answers[0]
  } catch (error) {
    if (errorCode(error) === 'NO_PROVIDER') return undefined
    throw error
  }
}
