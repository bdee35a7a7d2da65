import type { Agent } from '@dsh-keel/dsh-agent'

/** Keeps a parent's turn open while children work for it. If the turn ends some other way, they are cancelled. */
export class TurnHold {
  readonly #running = new Set<AbortController>()
  #wake: (() => void) | undefined

  constructor(parent: Agent) {
    parent.ctx.on('session/event', (_session, event) => event.type === 'turn/end' && this.cancelAll())
    // A report, or the user's steering, gives the parent something to do.
    parent.ctx.on('agent/inbox/inserted', () => this.#wake?.())
    const waitForReport = async (): Promise<void> => {
      while (this.#running.size > 0 && parent.inbox.nextStep.length === 0)
        await new Promise<void>((wake) => (this.#wake = wake))
    }
    // First, so that listeners which check the final answer do not take "I am waiting" for it.
    parent.ctx.on('agent/turn-stopping', waitForReport, { prepend: true })
  }

  get size(): number {
    return this.#running.size
  }

  /** Holds the turn for one child, which `controller` cancels, until the returned function is called. */
  add(controller: AbortController): () => void {
    this.#running.add(controller)
    return () => {
      this.#running.delete(controller)
      this.#wake?.()
    }
  }

  cancelAll(): void {
    for (const controller of this.#running) controller.abort()
  }
}
