import type { Agent } from '@dsh-keel/dsh-agent'
import { boundText, errorMessage, isRecord } from '@dsh-keel/dsh-common'
import type { JobOutcome } from '@dsh-keel/dsh-jobs'
import { createTextMessage, type UserMessage } from '@dsh-keel/dsh-llm'
import type { Session } from '@dsh-keel/dsh-session'
import { TurnHold } from './turn-hold.ts'

export const MAX_REPORT_CHARS = 50_000

export interface Child {
  readonly id: string
  /** Its answer, once its log is closed. It rejects if the child did not finish its task. */
  readonly answer: Promise<string>
}

/** One agent's background children. Each reports into its parent's next step, and holds the turn open until then. */
export class BackgroundChildren extends TurnHold {
  readonly #parent: Agent

  constructor(parent: Agent) {
    super(parent)
    this.#parent = parent
  }

  /** Resolves to the child's id once it has started. */
  async start(label: string, startChild: (signal: AbortSignal) => Promise<Child>): Promise<string> {
    const controller = new AbortController()
    const end = this.add(controller)
    try {
      const { id, answer } = await startChild(controller.signal)
      this.#listAsJob(label, answer, controller)
      // Reporting fails only when the parent is gone, and then there is nobody to tell.
      this.#report(id, label, answer, controller.signal).then(end, end)
      return id
    } catch (error) {
      end()
      throw error
    }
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
