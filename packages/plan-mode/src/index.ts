import { Service, type Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import type {} from '@dsh-keel/dsh-commands'
import { direct } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-sandbox'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import { equipForPlanning, guardPlanning, NOT_YET } from './tool.ts'

export { EXIT_PLAN_MODE } from './tool.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    planMode: PlanModeController
  }
}

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    'plan/mode': { active: boolean }
    /** The agent presented a plan, and nobody was there to judge it. The plan is then the turn's answer. */
    'plan/unreviewed': { plan: string }
  }
}

/** Whether a log ends in plan mode. */
export function foldPlanMode(events: readonly SessionEvent[]): boolean {
  return events.findLast((event) => event.type === 'plan/mode')?.data.active ?? false
}

/** `ctx.planMode`: while it is on, an agent and its subagents are held to the read-only sandbox. */
export class PlanModeController extends Service {
  static inject: string[] = ['sessions', 'tools', 'systemPrompt']

  /** The switches that were asked for during a turn and are not logged yet, by session id. */
  private readonly pending = new Map<string, boolean>()
  private readonly equip: (agent: Agent) => void

  constructor(ctx: Context) {
    super(ctx, 'planMode')
    const sessions = direct(ctx.sessions)
    const isPlanning = (sessionId: string): boolean => {
      const seen = new Set<string>()
      for (let session = sessions.get(sessionId); session && !seen.has(session.id);) {
        seen.add(session.id)
        if (this.pending.get(session.id) ?? session.latest('plan/mode')?.data.active) return true
        session = session.header.origin === 'subagent' ? sessions.get(session.header.parentSession ?? '') : undefined
      }
      return false
    }

    ctx.inject(['sandboxPolicy'], (scoped) => {
      scoped.effect(() => scoped.sandboxPolicy.holdReadOnly?.(isPlanning, NOT_YET) ?? (() => {}), 'plan mode')
    })

    // A session that never plans pays for no tool, listener or prompt text.
    const equipped = new WeakSet<Agent>()
    let isGuarding = false
    this.equip = (agent) => {
      if (equipped.has(agent)) return
      equipped.add(agent)
      if (!isGuarding) guardPlanning(ctx, isPlanning)
      isGuarding = true
      const remove = ctx.effect(() => equipForPlanning(ctx, agent, () => this.commit(agent)), 'plan mode')
      agent.ctx.effect(() => () => (this.pending.delete(agent.id), remove()), 'plan mode')
    }
    const resume = (agent: Agent): void => void (agent.session.latest('plan/mode') && this.equip(agent))
    ctx.on('agent/created', ({ agent }) => resume(agent))
    ctx.get('agents')?.list().forEach(resume)

    ctx.inject(['commands'], ({ commands }) => {
      commands.register({
        name: 'plan',
        description: 'Turn plan mode on or off: the agent changes nothing until you accept its plan',
        input: { hint: '[off | task]' },
        handler: async (invocation) => (await import('./command.ts')).planCommand(this, invocation),
      })
    })
  }

  /** `pending` is a switch that was asked for during a turn. It holds already, and is logged at the next step. */
  get(agent: Agent): { active: boolean; pending?: boolean } {
    const pending = this.pending.get(agent.id)
    return {
      active: agent.session.latest('plan/mode')?.data.active ?? false,
      ...(pending !== undefined && { pending }),
    }
  }

  /** `cancelled` means that this call took back a pending switch. */
  set(agent: Agent, active: boolean): 'committed' | 'queued' | 'cancelled' | 'noop' {
    const state = this.get(agent)
    if (active === (state.pending ?? state.active)) return 'noop'
    if (this.pending.delete(agent.id)) return 'cancelled'
    this.equip(agent)
    this.pending.set(agent.id, active)
    if (agent.session.openTurn !== undefined) return 'queued'
    this.commit(agent)
    return 'committed'
  }

  private commit({ id, session }: Agent): void {
    const active = this.pending.get(id)
    if (this.pending.delete(id)) session.append('plan/mode', { active: active! })
  }
}

export default PlanModeController
