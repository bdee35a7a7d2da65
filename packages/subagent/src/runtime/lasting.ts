import type { Context } from '@deepseek-ai/cordis'
import { outcomeSince, type Agent, type AgentHandle } from '@dsh-keel/dsh-agent'
import { boundText, errorMessage, onAbort } from '@dsh-keel/dsh-common'
import { createTextMessage, textOf, type UserMessage } from '@dsh-keel/dsh-llm'
import { MAX_REPORT_CHARS } from '../background.ts'
import { TurnHold } from '../turn-hold.ts'
import { resultOf } from './child.ts'
import type { SubagentResult } from './types.ts'

/** Tells listeners that a child has begun to work, and returns the function that tells them how it ended. */
export type Announce = (child: Agent) => (result: SubagentResult) => void

/**
 * Children that take one message after another. Such a child is an agent only while it has work: then its log is closed,
 * and the next message resumes it. So a team of any size costs nothing while it waits, and survives a restart.
 */
export class LastingChildren {
  readonly #ctx: Context
  readonly #announce: Announce
  readonly #working = new Map<string, Agent>()
  readonly #queues = new Map<string, Promise<unknown>>()
  readonly #holds = new WeakMap<Agent, TurnHold>()

  constructor(ctx: Context, announce: Announce) {
    this.#ctx = ctx
    this.#announce = announce
  }

  working(id: string): Agent | undefined {
    return this.#working.get(id)
  }

  /** Queues a turn for the child. `open` starts or resumes it if it is not at work. */
  deliver(parent: Agent, id: string, message: UserMessage, open: () => Promise<AgentHandle>): Promise<void> {
    if (!this.#holds.has(parent)) this.#holds.set(parent, new TurnHold(parent))
    const controller = new AbortController()
    const release = this.#holds.get(parent)!.add(controller)
    const delivery = this.#inOrder(id, async () => {
      const working = this.#working.get(id)
      if (working) {
        working.followup(message)
        return release()
      }
      const handle = await open()
      const warn = (error: unknown): void => this.#ctx.logger.warn('Subagent %s failed: %s', id, errorMessage(error))
      this.#work(parent, handle, message, controller.signal).catch(warn).finally(release)
    })
    delivery.catch(release)
    return delivery
  }

  async #work(
    parent: Agent,
    { agent, dispose }: AgentHandle,
    message: UserMessage,
    signal: AbortSignal,
  ): Promise<void> {
    const firstSeq = agent.session.seq
    this.#working.set(agent.id, agent)
    const announceEnd = this.#announce(agent)
    agent.followup(message)
    const unlink = onAbort(signal, () => agent.cancel({ kind: 'parent' }))
    const closeIfIdle = async (): Promise<SubagentResult | undefined> => {
      if (agent.status === 'running') return undefined
      unlink()
      this.#working.delete(agent.id)
      const result = resultOf(outcomeSince(agent.session, firstSeq))
      await dispose().finally(() => announceEnd(result))
      return result
    }
    let result: SubagentResult | undefined
    while (!result) result = await agent.whenIdle().then(() => this.#inOrder(agent.id, closeIfIdle))

    const summary = `Subagent ${agent.id} ${result.diagnostic ? `stopped (${result.diagnostic})` : 'finished'}.`
    const report = `${summary} It does nothing more until it gets a message. Its last words:\n${textOf(result.output) || '(none)'}`
    const text = await boundText(report, MAX_REPORT_CHARS, parent.id)
    if (signal.aborted || this.#ctx.get('agents')?.get(parent.id) !== parent) return
    const source = { kind: 'plugin', plugin: 'subagent', form: 'report', subagent: agent.id, summary } as const
    parent.steer(createTextMessage(text, source))
  }

  /** Opening, closing and delivering never overlap for one child, so no message falls between two of its agents. */
  #inOrder<T>(id: string, work: () => Promise<T>): Promise<T> {
    const result = (this.#queues.get(id) ?? Promise.resolve()).then(work)
    const forget = (): void => void (this.#queues.get(id) === tail && this.#queues.delete(id))
    const tail = result.then(forget, forget)
    this.#queues.set(id, tail)
    return result
  }
}
