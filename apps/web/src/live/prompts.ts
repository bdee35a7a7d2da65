import type { Context } from '@deepseek-ai/cordis'
import { HarnessError, onAbort } from '@dsh-keel/dsh-common'
import { answerPrompts, checkAnswer, type Prompt, type PromptAnswer } from '@dsh-keel/dsh-conversation'

/** The approvals and questions that wait for a person. They are kept here, so every tab sees them and a reload loses none. */
export class Prompts {
  onChange: () => void = () => {}
  readonly #pending = new Map<string, { prompt: Prompt; settle(answer?: PromptAnswer): void }>()

  constructor(ctx: Context) {
    answerPrompts(
      ctx,
      (prompt, signal) =>
        new Promise((resolve) => {
          const settle = (answer?: PromptAnswer): void => {
            stopListening()
            this.#pending.delete(prompt.id)
            this.onChange()
            resolve(answer)
          }
          const stopListening = onAbort(signal, () => settle())
          this.#pending.set(prompt.id, { prompt, settle })
          this.onChange()
        }),
    )
  }

  /** A question that belongs to no agent is shown in every session. */
  of(sessionId: string): Prompt[] {
    return [...this.#pending.values()].flatMap(({ prompt }) =>
      (prompt.sessionId ?? sessionId) === sessionId ? prompt : [],
    )
  }

  /** @throws HarnessError `PROMPT_GONE` or `INVALID_ANSWER` */
  answer(id: string, answer: PromptAnswer): void {
    const pending = this.#pending.get(id)
    if (!pending) throw new HarnessError('That request has already been answered or withdrawn.', 'PROMPT_GONE')
    checkAnswer(pending.prompt, answer)
    pending.settle(answer)
  }
}
