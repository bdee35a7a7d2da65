import type { Context } from '@deepseek-ai/cordis'
import { HarnessError, placesOf, snapshotJson, untilAborted } from '@dsh-keel/dsh-common'
import { Session } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-session/persistence'
import type {} from '../default-model.ts'
import type { AgentFactory } from '../registry.ts'
import type { AgentHandle, AgentOptions, CreateAgentOptions, ResumeAgentOptions, StartSource } from '../types.ts'
import { LoopAgent } from './agent.ts'
import type { LoopServices } from './services.ts'

/** Upstream 0.1.0 does not await `agent/created`, so a listener written for it may wait for the agent's first turn. */
const CREATED_PATIENCE_MS = 5000

/** Starts agents and ends them, each in the order that keeps its log whole. */
export class LoopFactory implements AgentFactory {
  readonly #ctx: Context
  readonly #services: LoopServices
  readonly #handles = new Set<AgentHandle>()

  constructor(ctx: Context, services: LoopServices) {
    this.#ctx = ctx
    this.#services = services
  }

  async create(options: CreateAgentOptions): Promise<AgentHandle> {
    const { sessionId, seed, meta } = options
    const session = Session.create(sessionId, { seed, meta: { ...meta, cwd: meta?.cwd ?? placesOf(this.#ctx).cwd } })
    return this.#start(session, 'startup', options)
  }

  async resume(options: ResumeAgentOptions): Promise<AgentHandle> {
    const id = options.resumeSessionId
    const persistence = this.#ctx.get('sessionPersistence')
    if (!persistence) {
      const message =
        'Sessions are not stored, so none can be resumed. Add the row @deepseek-ai/dsh-session-persistence-jsonl.'
      throw new HarnessError(message, 'NO_PERSISTENCE')
    }
    if (this.#services.sessions.get(id)) throw new HarnessError(`Session ${id} is already open.`, 'SESSION_EXISTS')
    // Options that are not JSON must fail here: once `prepare` holds the lock, only an open session releases it.
    const agentOptions = snapshotJson(options.agentOptions ?? {})
    return this.#start(await persistence.prepare(id), 'resume', { ...options, agentOptions })
  }

  async disposeAll(): Promise<void> {
    const outcomes = await Promise.allSettled([...this.#handles].map((handle) => handle.dispose()))
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
  }

  async #start(session: Session, source: StartSource, options: CreateAgentOptions): Promise<AgentHandle> {
    const { events, sessions } = this.#services
    const agent = new LoopAgent(this.#ctx, this.#services, session, this.#withModel(session, options.agentOptions))
    let unpublish: (() => void) | undefined
    let disposal: Promise<void> | undefined
    const end = async (): Promise<void> => {
      try {
        await agent.stop()
        unpublish?.()
        if (unpublish) events.emit(agent, 'agent/disposed', { agent })
        // The agent's own plugins, its children among them, may still log as they unload.
        await agent.fiber.dispose()
        await sessions.close(session)
      } finally {
        this.#handles.delete(handle)
      }
    }
    const handle: AgentHandle = { agent, dispose: () => (disposal ??= end()) }
    this.#handles.add(handle)

    try {
      sessions.open(session, agent)
      if (source === 'resume') session.append('session/end-seed', {})
      await agent.fiber.await()
      await untilAborted(options.setup?.(agent.ctx, agent), options.signal)
      unpublish = this.#ctx.agents.publish(agent)
      const greeted = events.serialWithin(CREATED_PATIENCE_MS, agent, 'agent/created', { agent, source })
      await untilAborted(greeted, options.signal)
      events.emit(agent, 'agent/session-start', { agent, source })
      return handle
    } catch (error) {
      // The first error is the one that explains the failure.
      await handle.dispose().catch(() => {})
      throw error
    }
  }

  #withModel(session: Session, options: AgentOptions = {}): AgentOptions {
    if (options.provider && options.model) return options
    const fallback = this.#ctx.get('agentDefaultModel')?.currentSelection(session)
    return { ...fallback, ...snapshotJson(options) }
  }
}
