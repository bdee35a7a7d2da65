import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { ApprovalOutcome, PendingApproval } from '@dsh-keel/dsh-approval'
import type { UserAnswer, UserQuestionRequest } from '@dsh-keel/dsh-approval/questions'
import { HarnessError, isRecord, onAbort, printable } from '@dsh-keel/dsh-common'
import { revealHidden, withReplacedText } from '@dsh-keel/dsh-conversation'
import { cardOf } from '@dsh-keel/dsh-session-view'
import type { ApprovalPrompt, Prompt, PromptAnswer } from '../protocol.ts'

interface Pending {
  /** A question that belongs to no agent is shown in every session. */
  sessionId: string | undefined
  prompt: Prompt
  /** Without an answer, it was withdrawn. */
  settle(answer?: PromptAnswer): void
}

/** The approvals and questions that wait for a person. They are kept here, so they outlive any one page. */
export class Prompts {
  onChange: () => void = () => {}
  readonly #ctx: Context
  readonly #pending = new Map<string, Pending>()
  readonly #unloaded = new AbortController()

  constructor(ctx: Context) {
    this.#ctx = ctx
    ctx.on('approval/prompt', (request) => this.#approve(request))
    ctx.inject(['userQuestions'], (scoped) => {
      scoped.userQuestions.registerProvider({ ask: (request) => this.#ask(request) })
    })
    ctx.effect(() => () => this.#unloaded.abort(), 'open prompts')
  }

  of(sessionId: string): Prompt[] {
    return [...this.#pending.values()].flatMap((open) =>
      (open.sessionId ?? sessionId) === sessionId ? open.prompt : [],
    )
  }

  /** @throws HarnessError `PROMPT_GONE` or `INVALID_BODY` */
  answer(id: string, answer: PromptAnswer): void {
    const pending = this.#pending.get(id)
    if (!pending) throw new HarnessError('That request has already been answered or withdrawn.', 'PROMPT_GONE')
    if (pending.prompt.kind === 'approval' && !answer.decision) {
      throw new HarnessError('An approval needs a "decision": once, session or refuse.', 'INVALID_BODY')
    }
    pending.settle(answer)
  }

  async #approve(request: PendingApproval): Promise<ApprovalOutcome> {
    const answer = await this.#wait(request.agent.id, await this.#describe(request), request.signal)
    if (!answer) return 'cancelled'
    if (answer.decision === 'once') return 'allowed-once'
    return answer.decision === 'session'
      ? request.allowForSession()
      : request.refuse(answer.reason?.trim() || undefined)
  }

  async #ask({ questions, agent, signal }: UserQuestionRequest): Promise<{ answers: UserAnswer[] }> {
    const answer = await this.#wait(agent?.id, { kind: 'questions', id: randomUUID(), questions }, signal)
    if (!answer) throw new HarnessError('The question was withdrawn before anyone answered it.', 'NO_PROVIDER')
    return { answers: answer.answers ?? [] }
  }

  #wait(
    sessionId: string | undefined,
    prompt: Prompt,
    signal: AbortSignal | undefined,
  ): Promise<PromptAnswer | undefined> {
    let stopListening: () => void
    return new Promise<PromptAnswer | undefined>((resolve) => {
      const settle = (answer?: PromptAnswer): void => {
        this.#pending.delete(prompt.id)
        this.onChange()
        resolve(answer)
      }
      this.#pending.set(prompt.id, { sessionId, prompt, settle })
      this.onChange()
      const withdrawn = AbortSignal.any([this.#unloaded.signal, ...(signal ? [signal] : [])])
      stopListening = onAbort(withdrawn, () => settle())
    }).finally(() => stopListening())
  }

  async #describe(request: PendingApproval): Promise<ApprovalPrompt> {
    const { id, agent, toolName, reason, escalation, sessionScope, arguments: args = {} } = request
    const tool = this.#ctx.get('tools')?.get(toolName, agent)
    const { command, diffs } = cardOf({ name: toolName, arguments: JSON.stringify(args) }, tool)
    const rest = command === undefined ? args : besideCommand(args, command, escalation)
    const shown = {
      toolName,
      reason,
      escalation,
      sessionScope,
      command,
      diffs: await Promise.all(diffs.map((diff) => withReplacedText(this.#ctx, request, diff))),
      arguments: JSON.stringify(rest, null, 2),
    }
    const spelt = JSON.stringify(shown, (_key, value: unknown) =>
      typeof value === 'string' ? printable(revealHidden(value)) : value,
    )
    return { kind: 'approval', id, ...(JSON.parse(spelt) as typeof shown) }
  }
}

/** A command's other arguments, less those that the prompt shows anyway or that change nothing. */
function besideCommand(args: unknown, command: string, escalation: string | undefined): unknown {
  if (!isRecord(args) || args.command !== command) return args
  const known = ['command', 'description', ...(escalation ? ['sandbox_permissions', 'justification'] : [])]
  return Object.fromEntries(Object.entries(args).filter(([key]) => !known.includes(key)))
}
