import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-approval'
import type {} from '@dsh-keel/dsh-approval/questions'
import { HarnessError, onAbort, untilAborted } from '@dsh-keel/dsh-common'
import type { Prompt, PromptAnswer, PromptHandler } from './types.ts'

/**
 * Sends approvals and questions to `handler` until `ctx` unloads. With an agent's context it gets that
 * agent's prompts, and with a front end's context those of every agent.
 */
export function answerPrompts(ctx: Context, handler: PromptHandler): void {
  const unloaded = new AbortController()
  ctx.effect(() => () => unloaded.abort(), 'open prompts')

  const ask = async (prompt: Prompt, wanted: AbortSignal | undefined): Promise<PromptAnswer | undefined> => {
    const open = new AbortController()
    const stops = [wanted, unloaded.signal].map((signal) => onAbort(signal, () => open.abort()))
    try {
      const answer = open.signal.aborted ? undefined : await untilAborted(handler(prompt, open.signal), open.signal)
      if (answer) checkAnswer(prompt, answer)
      return answer
    } catch (error) {
      if (open.signal.aborted) return undefined
      throw error
    } finally {
      for (const stop of stops) stop()
    }
  }

  ctx.on('approval/prompt', async (request) => {
    const { describeApproval } = await import('./approval.ts')
    const answer = await ask(await describeApproval(ctx, request), request.signal)
    if (!answer) return request.signal.aborted || unloaded.signal.aborted ? 'cancelled' : 'unavailable'
    return answer.decision === 'refuse' ? request.refuse(answer.reason) : request.allow(answer.decision!)
  })
  ctx.inject(['userQuestions'], ({ userQuestions }) => {
    userQuestions.registerProvider({
      async ask({ questions, agent, signal }) {
        const answer = await ask({ kind: 'questions', id: randomUUID(), sessionId: agent?.id, questions }, signal)
        if (answer) return { answers: answer.answers ?? [] }
        throw new HarnessError('Nobody answered. Decide yourself, and say what you assumed.', 'NO_PROVIDER')
      },
    })
  })
}

/** @throws HarnessError `INVALID_ANSWER` if an approval is answered with something that it did not offer. */
export function checkAnswer(prompt: Prompt, { decision }: PromptAnswer): void {
  if (prompt.kind !== 'approval') return
  const offered = [...prompt.choices.map(({ id }) => id), 'refuse']
  if (offered.includes(decision!)) return
  throw new HarnessError(`This approval needs a "decision", one of: ${offered.join(', ')}.`, 'INVALID_ANSWER')
}
