import { AsyncLocalStorage } from 'node:async_hooks'
import { Service, type Context } from '@deepseek-ai/cordis'
import { HarnessError, scopeOf, startTimer } from '@dsh-keel/dsh-common'
import type { Agent, AgentHandle, CreateAgentOptions, ResumeAgentOptions } from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    agents: AgentRegistry
  }
}

/** What a loop plugin gives the registry. */
export interface AgentFactory {
  create(options: CreateAgentOptions): Promise<AgentHandle>
  resume(options: ResumeAgentOptions): Promise<AgentHandle>
}

/** A plugin that injects only `agents` may ask for an agent while the loop is still loading. */
const FACTORY_WAIT_MS = 5000

/** `ctx.agents`: the live agents. Running them is the job of a loop plugin, which can be replaced. */
export class AgentRegistry extends Service {
  private readonly live = new Map<string, Agent>()
  private readonly initiator = new AsyncLocalStorage<Agent | undefined>()
  private readonly loop: { factory?: AgentFactory; waiting: Set<(factory: AgentFactory) => void> } = {
    waiting: new Set(),
  }

  constructor(ctx: Context) {
    super(ctx, 'agents')
    ctx.accessor('agent', {
      get() {
        return scopeOf(this)
      },
    })
  }

  /** Starts an agent on a new session. It ends, at the latest, when the calling plugin unloads. */
  create(options: CreateAgentOptions = {}): Promise<AgentHandle> {
    return this.start((factory) => factory.create(options))
  }

  /** Starts an agent on a stored session. */
  resume(options: ResumeAgentOptions): Promise<AgentHandle> {
    return this.start((factory) => factory.resume(options))
  }

  get(id: string): Agent | undefined {
    return this.live.get(id)
  }

  list(): Agent[] {
    return [...this.live.values()]
  }

  /** The agents that no other agent started. */
  roots(): Agent[] {
    return this.list().filter(({ session }) => session.header.origin !== 'subagent')
  }

  /** The agent whose turn led to the running code, for callbacks that are given none. */
  currentInitiator(): Agent | undefined {
    return this.initiator.getStore()
  }

  requireInitiator(): Agent {
    const agent = this.currentInitiator()
    if (agent) return agent
    throw new HarnessError("This must be called during an agent's turn.", 'NO_INITIATOR')
  }

  withInitiator<T>(agent: Agent, work: () => T): T {
    return this.initiator.run(agent, work)
  }

  /** For work that outlives the turn that starts it, such as a shared timer. */
  withoutInitiator<T>(work: () => T): T {
    return this.initiator.run(undefined, work)
  }

  /** For a loop plugin: makes it the one that runs agents. */
  setFactory(factory: AgentFactory): () => void {
    const { loop } = this
    if (loop.factory) throw new HarnessError('Two agent loops are mounted. Disable one of the rows.', 'DUPLICATE_LOOP')
    return this.ctx.effect(() => {
      loop.factory = factory
      for (const resolve of loop.waiting) resolve(factory)
      return () => void delete loop.factory
    }, 'agent loop')
  }

  /** For a loop plugin: lists an agent until the returned function is called. */
  publish(agent: Agent): () => void {
    const { live } = this
    live.set(agent.id, agent)
    return () => void live.delete(agent.id)
  }

  private async start(launch: (factory: AgentFactory) => Promise<AgentHandle>): Promise<AgentHandle> {
    const owner = this.ctx
    const handle = await launch(this.loop.factory ?? (await this.awaitFactory()))
    try {
      const disown = owner.effect(() => () => handle.dispose(), 'agent')
      // Both calls wait for the same disposal. `disown` also removes the clean-up that the calling plugin would run.
      return { agent: handle.agent, dispose: async () => void (await Promise.all([disown(), handle.dispose()])) }
    } catch (error) {
      await handle.dispose()
      throw error
    }
  }

  private awaitFactory(): Promise<AgentFactory> {
    const { waiting } = this.loop
    return new Promise((resolve, reject) => {
      const stopTimer = startTimer(FACTORY_WAIT_MS, () => {
        waiting.delete(arrived)
        reject(new HarnessError('No agent loop is running. Add the row @deepseek-ai/dsh-agent-loop.', 'NO_AGENT_LOOP'))
      })
      const arrived = (factory: AgentFactory): void => {
        waiting.delete(arrived)
        stopTimer()
        resolve(factory)
      }
      waiting.add(arrived)
    })
  }
}
