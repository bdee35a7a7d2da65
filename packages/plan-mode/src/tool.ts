// What is added once a session first plans: the tool, and the limits that the sandbox cannot hold by itself.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { isRecord } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-system-prompt'
import { defineTool, type ToolExecution } from '@dsh-keel/dsh-tools'

export const EXIT_PLAN_MODE = 'exit_plan_mode'

/** What the model is told when it tries a change while it plans. */
export const NOT_YET: string = `Plan mode is on, so nothing may be changed yet. Put this in the plan, and present it with ${EXIT_PLAN_MODE}.`

const GUIDANCE =
  'Plan mode is on. Read, search and ask what you need to, and change nothing: a wider sandbox is not granted. ' +
  `When you know what to do, present the plan with ${EXIT_PLAN_MODE}: the changes, the files, and how you will check them. ` +
  'If the user only asked a question, just answer it.'

/** Gives one agent the tool and its guidance. `commit` logs a pending switch. Returns a function that removes it all. */
export function equipForPlanning(ctx: Context, agent: Agent, commit: () => void): () => void {
  const tool = defineTool({
    name: EXIT_PLAN_MODE,
    description:
      'In plan mode, present your plan and wait for the user. If they accept it, plan mode ends: carry it out.',
    parameters: {
      plan: { type: 'string', required: true, description: 'The whole plan, in Markdown that opens with a # heading.' },
    },
    output: {
      schema: {
        type: 'object',
        additionalProperties: false,
        properties: { approved: { type: 'boolean', required: true } },
      },
      render: (_args, { approved }) => [
        {
          type: 'text',
          text: approved
            ? 'The user accepted the plan, and plan mode is off. Carry it out.'
            : 'Nobody is there to accept the plan, so it is your answer. Plan mode stays on.',
        },
      ],
    },
    changesFiles: false,
    // It waits for a person.
    timeoutMs: Infinity,
    presentCall: ({ plan }) => ({ card: 'generic', title: plan.trim().split('\n')[0]!.replace(/^# */, '') }),
    async execute({ plan }, exec) {
      const approved = await (await import('./review.ts')).reviewPlan(ctx, agent, plan, exec)
      commit()
      return { approved }
    },
  })
  const text = (): string | undefined => {
    const { active, pending = active } = ctx.get('planMode')!.get(agent)
    return pending ? GUIDANCE : 'Plan mode is off.'
  }
  const stops = [
    agent.ctx.tools.register(tool),
    agent.ctx.systemPrompt.context({ name: 'plan-mode', order: 90, text }),
    agent.ctx.on('agent/pre-step', (_step, next) => (commit(), next())),
    agent.ctx.on('agent/status', ({ status }) => void (status === 'idle' && commit())),
  ]
  return () => stops.forEach((stop) => stop())
}

/** Keeps a planning agent from asking for a wider sandbox, and asks before the MCP tools that no sandbox holds. */
export function guardPlanning(ctx: Context, isPlanning: (sessionId: string) => boolean): void {
  const applies = ({ agent }: ToolExecution): boolean => agent !== undefined && isPlanning((agent as Agent).id)
  // A rule, a saved answer or the reviewer could otherwise grant it without the person who asked for a plan.
  ctx.tools.guard((exec) => {
    const { sandbox_permissions: wanted } = isRecord(exec.arguments) ? exec.arguments : {}
    if (!wanted || wanted === 'network' || !applies(exec)) return undefined
    return NOT_YET
  })
  ctx.on('tools/pre-execute', async (exec, next) => {
    const decision = await next()
    if (decision.kind !== 'allow' || !exec.name.startsWith('mcp__') || !applies(exec)) return decision
    return { kind: 'ask', reason: 'Plan mode is on, and an MCP tool can change things outside the sandbox.' }
  })
}
