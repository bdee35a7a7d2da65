import { Service, type Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { HarnessError, scopeOf, untilAborted, type Scope } from '@dsh-keel/dsh-common'
import { isSubagent } from './sessions.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    userQuestions: UserQuestionService
  }
}

export interface UserQuestion {
  id: string
  question: string
  /** A short label. */
  header?: string
  /** The person can always type an answer of their own instead. */
  options?: readonly { label: string; description?: string }[]
  multiSelect?: boolean
  /** Markdown that the question is about, such as a plan. Show it whole. */
  detail?: string
  /** The person may edit `detail`. The answer is then the first option, with the new text as `custom`. */
  editable?: boolean
}

export interface UserAnswer {
  id: string
  /** Labels of the chosen options. Empty, with no `custom`, for a question that was skipped. */
  selected: string[]
  custom?: string
}

export interface UserQuestionRequest {
  questions: readonly UserQuestion[]
  agent?: Agent
  /** Aborts when the answers are no longer wanted. */
  signal?: AbortSignal
}

/** A front end's way to reach its user. */
export interface UserQuestionProvider {
  ask(request: UserQuestionRequest): Promise<{ answers: readonly UserAnswer[] }>
}

export class UserQuestionError extends HarnessError {
  override name = 'UserQuestionError'
}

/** `ctx.userQuestions`: puts questions to the person, through whichever front end is there. */
export class UserQuestionService extends Service {
  private readonly providers = new Set<{ provider: UserQuestionProvider; scope: Scope | undefined }>()

  constructor(ctx: Context) {
    super(ctx, 'userQuestions')
  }

  /** The latest provider answers. One registered through `agent.ctx` serves that agent alone. */
  registerProvider(provider: UserQuestionProvider): () => void {
    const { providers } = this
    const entry = { provider, scope: scopeOf(this.ctx) }
    return this.ctx.effect(() => {
      providers.add(entry)
      return () => void providers.delete(entry)
    }, 'question provider')
  }

  /**
   * Resolves to one answer for each question, in their order.
   * @throws UserQuestionError `NO_PROVIDER` if nobody can be asked, or `INVALID_QUESTIONS`.
   */
  async ask(request: UserQuestionRequest): Promise<{ answers: UserAnswer[] }> {
    const { questions, agent, signal } = request
    if (questions.length === 0 || new Set(questions.map(({ id }) => id)).size < questions.length) {
      throw new UserQuestionError('Ask at least one question, and give each an id of its own.', 'INVALID_QUESTIONS')
    }
    if (agent && isSubagent(agent.session)) {
      throw new UserQuestionError('A subagent cannot ask the user. Put the question in your report.', 'NO_PROVIDER')
    }
    const entries = [...this.providers]
    const entry = entries.findLast(({ scope }) => scope === agent) ?? entries.findLast(({ scope }) => !scope)
    if (!entry) {
      throw new UserQuestionError(
        'Nobody is there to answer. Decide yourself, and say what you assumed.',
        'NO_PROVIDER',
      )
    }

    signal?.throwIfAborted()
    const reply = await untilAborted(entry.provider.ask(request), signal)
    return {
      answers: questions.map(({ id }) => {
        const { selected = [], custom } = reply.answers.find((answer) => answer.id === id) ?? {}
        return { id, selected: [...selected], ...(custom && { custom }) }
      }),
    }
  }
}

export default UserQuestionService
