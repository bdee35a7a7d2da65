import type { Agent } from '@dsh-keel/dsh-agent'
import { boundText, errorMessage, isRecord } from '@dsh-keel/dsh-common'
import type { JobOutcome } from '@dsh-keel/dsh-jobs'
import { createTextMessage, type UserMessage } from '@dsh-keel/dsh-llm'
import type { Session } from '@dsh-keel/dsh-session'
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
      this.#listAsJob(label, answer, controller)
      // Reporting fails only when the parent is gone, and then there is nobody to tell.
      this.#report(id, label, answer, controller.signal).then(end, end)
      return id
    } catch (error) {
      end()
      throw error
    }
  }

  cancelAll(): void {
    for (const controller of this.#running) controller.abort()
  }

  /** Lets the parent and plugins see the child among the jobs, and stop it there. */
  #listAsJob(label: string, answer: Promise<string>, controller: AbortController): void {
    const owner = this.#parent
    const done = answer.then(
      (output): JobOutcome => ({ status: 'completed', output }),
      (error: unknown): JobOutcome =>
        controller.signal.aborted ? { status: 'killed' } : { status: 'failed', detail: errorMessage(error) },
    )
    const hooks = { done, cancel: () => controller.abort() }
    try {
      owner.ctx.get('jobs')?.start({ kind: 'subagent', label, owner, reportsItself: true, run: () => hooks })
    } catch (error) {
      controller.abort()
      throw error
    }
  }

  async #report(id: string, label: string, answer: Promise<string>, signal: AbortSignal): Promise<void> {
    const who = `Subagent ${id} (${label})`
    const report = await answer.then(
      (text) => `${who} finished. Its answer:\n${text}`,
      (error: unknown) => `${who} failed: ${errorMessage(error)}`,
    )
    const text = await boundText(report, MAX_REPORT_CHARS, this.#parent.id)
    if (!signal.aborted) this.#parent.inject(reportOf(id, text))
  }
}

/**
 * Reports for the background children that a limit, a cancel or a crash stopped with the last turn.
 * Without them the model would wait for answers that never come. `incoming` is the new turn's input.
 */
export function missingReports(session: Session, incoming: readonly UserMessage[]): UserMessage[] {
  const ending = session.latest('turn/end')?.data.reason.kind ?? 'completed'
  if (ending === 'completed' || session.header.origin === 'subagent') return []

  const waiting = new Set<string>()
  const settle = ({ source }: UserMessage): unknown => source.kind === 'plugin' && waiting.delete(`${source.subagent}`)
  for (const event of session.eventsOfType('tool/result', 'tool/ptc-dispatch', 'user/message')) {
    if (event.type === 'user/message') settle(event.data)
    else if (typeof event.surfaceOp !== 'object' && isRecord(event.data.meta) && event.data.meta.backgroundSubagent)
      waiting.add(`${event.data.meta.backgroundSubagent}`)
  }
  incoming.forEach(settle)
  const advice = 'It will not report, and its work may be partly done. Delegate again if you still need it.'
  return [...waiting].map((id) => reportOf(id, `Subagent ${id} was stopped when the last turn ended. ${advice}`))
}

function reportOf(subagent: string, text: string): UserMessage {
  return createTextMessage(text, { kind: 'plugin', plugin: 'subagent', form: 'report', subagent })
}
