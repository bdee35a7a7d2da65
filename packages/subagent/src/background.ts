import type { Agent } from '@dsh-keel/dsh-agent'
import { boundText, errorMessage } from '@dsh-keel/dsh-common'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import { startChild, type ChildRequest } from './child.ts'

const MAX_REPORT_CHARS = 50_000

/**
 * One agent's background children. Each reports into its parent's next step, and the parent's turn
 * stays open until all have. If the turn ends some other way, they are cancelled.
 */
export class BackgroundChildren {
  readonly #parent: Agent
  readonly #running = new Set<AbortController>()
  #wake: (() => void) | undefined

  constructor(parent: Agent) {
    this.#parent = parent
    parent.ctx.on('session/event', (_session, event) => event.type === 'turn/end' && this.cancelAll())
    // A report, or the user's steering, gives the parent something to do.
    parent.ctx.on('agent/inbox/inserted', () => this.#wake?.())
    parent.ctx.on('agent/turn-stopping', async () => {
      while (this.#running.size > 0 && parent.inbox.nextStep.length === 0)
        await new Promise<void>((wake) => (this.#wake = wake))
    })
  }

  get size(): number {
    return this.#running.size
  }

  /** Resolves to the child's id once it has started. */
  async start(request: ChildRequest, label: string): Promise<string> {
    const controller = new AbortController()
    this.#running.add(controller)
    const end = (): void => {
      this.#running.delete(controller)
      this.#wake?.()
    }
    try {
      const { id, answer } = await startChild(this.#parent, request, controller.signal)
      // Reporting fails only when the parent is gone, and then there is nobody to tell.
      this.#report(`Subagent ${id} (${label})`, answer, controller.signal).then(end, end)
      return id
    } catch (error) {
      end()
      throw error
    }
  }

  cancelAll(): void {
    for (const controller of this.#running) controller.abort()
  }

  async #report(who: string, answer: Promise<string>, signal: AbortSignal): Promise<void> {
    const report = await answer.then(
      (text) => `${who} finished. Its answer:\n${text}`,
      (error: unknown) => `${who} failed: ${errorMessage(error)}`,
    )
    const text = await boundText(report, MAX_REPORT_CHARS, this.#parent.id)
    if (!signal.aborted)
      this.#parent.inject(createTextMessage(text, { kind: 'plugin', plugin: 'subagent', form: 'report' }))
  }
}
