import type { Agent, AgentRegistry } from '@dsh-keel/dsh-agent'
import { startTimer } from '@dsh-keel/dsh-common'
import type { LimitReached } from '@dsh-keel/dsh-session'
import { Ledger, type Limits } from './ledger.ts'

/** Which ledger each agent spends from: the run's if there is one, else that of its root agent's task. */
export class Accounts {
  readonly #agents: AgentRegistry
  readonly #limits: Limits
  readonly #byRoot = new WeakMap<Agent, Ledger>()
  readonly #clocks = new Map<Ledger, () => void>()
  #run: Ledger | undefined

  constructor(agents: AgentRegistry, limits: Limits) {
    this.#agents = agents
    this.#limits = limits
  }

  /** From now on, every agent of this host spends from one ledger. */
  beginRun(onTimeout: (limit: LimitReached) => void): Ledger {
    return (this.#run ??= this.#open(onTimeout))
  }

  /** A root agent has woken up, or gone idle. Outside a run, each such stretch of work is one task. */
  noteStatus(agent: Agent): void {
    if (this.#run || this.#rootOf(agent) !== agent) return
    if (agent.status === 'running') this.#byRoot.set(agent, this.#open())
    else this.#stopClock(this.#byRoot.get(agent))
  }

  ledgerOf(agent: Agent | undefined): Ledger | undefined {
    return this.#run ?? (agent && this.#byRoot.get(this.#rootOf(agent)))
  }

  /** Closes the turn of every agent that spends from the ledger. What they had queued is kept for later. */
  halt(ledger: Ledger, limit: LimitReached): void {
    // Children first, or they would log that their parent cancelled them.
    for (const agent of this.#agents.list().reverse()) {
      if (this.ledgerOf(agent) === ledger) agent.cancel(limit, { keepInbox: true })
    }
  }

  dispose(): void {
    for (const ledger of this.#clocks.keys()) this.#stopClock(ledger)
  }

  #open(onTimeout?: (limit: LimitReached) => void): Ledger {
    const ledger = new Ledger(this.#limits)
    const expire = (): void => {
      ledger.timedOut = true
      const limit = ledger.limitOnRequests()!
      this.halt(ledger, limit)
      onTimeout?.(limit)
    }
    if (this.#limits.timeoutMs > 0) this.#clocks.set(ledger, startTimer(this.#limits.timeoutMs, expire))
    return ledger
  }

  #stopClock(ledger: Ledger | undefined): void {
    if (!ledger) return
    this.#clocks.get(ledger)?.()
    this.#clocks.delete(ledger)
  }

  #rootOf(agent: Agent): Agent {
    const { origin, parentSession } = agent.session.header
    const parent = origin === 'subagent' && parentSession ? this.#agents.get(parentSession) : undefined
    return parent ? this.#rootOf(parent) : agent
  }
}
